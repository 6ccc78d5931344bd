"""Which names of folders and files stand for a language."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from wakeful.triggers.locales import language_name, normal_locale

_CODE = re.compile(r"([a-z]{2}|fil)(?:[-_](?:han[st]|latn|cyrl))?(?:[-_](?:[a-z]{2}|[0-9]{3}))?", re.I)
_PLAINLY = {"da", "de", "en", "es", "fi", "fr", "ja", "ko", "nb", "nl", "pt", "ru", "sv", "tr", "zh"}
"""Others, such as `it`, `hr` and `ml`, are as often a topic."""
_NEVER = {"io", "os", "sh", "ts"}


@lru_cache(maxsize=4096)
def is_language(name: str) -> bool:
    """Whether it can be one. `go`, `ai` and `my-go` cannot."""
    code = _CODE.fullmatch(name)
    if not code or (language := code[1].lower()) in _NEVER or language_name(language) == language:
        return False
    # A part that names no place or script comes back as it is.
    return not re.search(r"[( ][A-Z0-9]+[,)]", language_name(name))


def guess_languages(files: Collection[Sequence[str]]) -> set[str]:
    """For a site that lists none. Each file is its folders below the content's, and then its bare name.

    A doubtful name counts where it stands beside a sure one, or marks a file that is also there without it.
    """
    beside = defaultdict[Sequence[str] | None, set[str]](set)
    sure, known = set(), set(files)
    for parts in known:
        *folders, name = parts
        stem, _, suffix = name.rpartition(".")
        marks: list[tuple[str, Sequence[str] | None, Sequence[str]]] = [
            (folder, parts[:at], (*parts[:at], *parts[at + 1 :]))
            for at, folder in enumerate(folders[:2])
            if is_language(folder)
        ]
        if stem and is_language(suffix):
            marks.append((suffix, None, (*folders, stem)))
        for mark, place, twin in marks:
            code = normal_locale(mark)
            beside[place].add(code)
            is_translation = twin in known and (place is None or not name.endswith("index"))
            if code.partition("-")[0] in _PLAINLY or "-" in code or is_translation:
                sure.add(code)
    return {code for codes in beside.values() if codes & sure for code in codes}
