"""The project's own names, under every spelling by which a sentence may call them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from wakeful.triggers.grammar.lexicon import FUNCTION_WORDS
from wakeful.triggers.grammar.sites import WatchNames, name_key, watch_names
from wakeful.triggers.grammar.words import plural, singular, squashed
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.locales import language_name, normal_locale
from wakeful.triggers.wording import spoken

_LETTERS = re.compile(r"[^\W_]+")
_OWN_NOUNS = {"FORM": "form", "ROUTINE": "routine"}
_MERE_UNITS = ("listing", "posting", "opening", "item", "entry", "article")
"""A job listing is also called a job."""
_HOLD_BLOG_POSTS = ("blog", "post")
"""What site generators call the folder, and WordPress the type."""
_OTHER_LANGUAGE_NAMES = {"nb": "norwegian", "nn": "norwegian", "zh": "mandarin", "fa": "farsi"}

_Titles = tuple[tuple[str, str], ...]


class Name(NamedTuple):
    token: str
    value: str
    doubt: int = 0


@dataclass(frozen=True)
class Names:
    by_spelling: dict[str, list[Name]]
    words: frozenset[str]
    """The spellings, and the single words that the names are made of."""
    by_initial: dict[str, list[str]]
    """The same by their first letter, so that a typo is compared with few of them."""
    watches: WatchNames


def names_in(inventory: Inventory) -> Names:
    """Kept from call to call, since the page compiles at each key press."""
    return _index(
        tuple(inventory.content_types),
        tuple(chain(*inventory.content_types.values(), *inventory.forms.values())),
        tuple(inventory.forms),
        tuple(inventory.locales),
        tuple(inventory.routines.items()),
        watch_names(inventory),
    )


def words_of(name: str) -> list[str]:
    return _LETTERS.findall(spoken(name).casefold())


@lru_cache(maxsize=16)
def _index(
    types: tuple[str, ...],
    fields: tuple[str, ...],
    forms: tuple[str, ...],
    locales: tuple[str, ...],
    routines: _Titles,
    watches: WatchNames,
) -> Names:
    titled = [
        *(("TYPE", name, name) for name in types),
        *(("FIELD", name, name) for name in dict.fromkeys(fields)),
        *(("FORM", name, name) for name in forms),
        *(("ROUTINE", key, title) for key, title in routines),
    ]
    taken = {(token, name_key(title)) for token, _, title in titled}
    by_spelling: dict[str, list[Name]] = {}
    for spelling, name in chain(*(_spellings(*one, taken) for one in titled), _locale_spellings(locales)):
        if spelling and name not in by_spelling.setdefault(spelling, []):
            by_spelling[spelling].append(name)
    words = {*by_spelling, *watches.words, *(word for _, _, title in titled for word in words_of(title))}
    by_initial = {initial: list(alike) for initial, alike in groupby(sorted(words), key=itemgetter(0))}
    return Names(by_spelling, frozenset(words), by_initial, watches)


def _spellings(token: str, value: str, title: str, taken: set[tuple[str, str]]) -> Iterator[tuple[str, Name]]:
    whole, words = name_key(title), words_of(title)
    yield whole, Name(token, value)
    if token in ("TYPE", "FIELD", "FORM"):
        other = singular(whole) if singular(whole) != whole else plural(whole)
        if (token, other) not in taken:  # Of `tag` and `tags`, the one that was typed is meant.
            yield other, Name(token, value)
    if token == "TYPE" and singular(whole) in _HOLD_BLOG_POSTS:
        yield from ((spelling, Name(token, value, 2)) for spelling in ("blogpost", "blogposts"))
    if len(words) < 2:
        return
    if token == "TYPE" and words[-1] not in FUNCTION_WORDS and words[-1].isalpha():
        head = singular(words[-1])
        yield from ((spelling, Name(token, value, 2)) for spelling in (head, plural(head)))
    if (
        token == "TYPE"
        and len(words) == 2
        and singular(words[1]) in _MERE_UNITS
        and words[0] not in FUNCTION_WORDS
    ):
        yield from ((spelling, Name(token, value, 2)) for spelling in (words[0], plural(words[0])))
    if words[-1] == _OWN_NOUNS.get(token):
        yield whole.removesuffix(words[-1]), Name(token, value, 1)
    if words[0] in ("the", "our", "my"):
        yield whole.removeprefix(words[0]), Name(token, value, 1)


def _locale_spellings(locales: Iterable[str]) -> Iterator[tuple[str, Name]]:
    spelled = {}
    for locale in locales:
        language = normal_locale(locale).partition("-")[0]
        spelled[squashed(language_name(language))] = language
        spelled[_OTHER_LANGUAGE_NAMES.get(language, language)] = spelled[language] = language
        if language != normal_locale(locale):
            words = words_of(language_name(locale))
            spelled |= dict.fromkeys([squashed(locale), "".join(words), "".join(reversed(words))], locale)
    for spelling, locale in (_languages() | spelled).items():
        if spelling not in FUNCTION_WORDS:  # "no" and "it" are codes of languages too.
            yield spelling, Name("LOCALE", locale)


@cache
def _languages() -> dict[str, str]:
    """Also those that the project lacks, which may be added, or must be refused by name."""
    from babel import Locale

    return {
        squashed(name): code.replace("_", "-")
        for code, name in Locale("en").languages.items()
        if len(code.partition("_")[0]) == 2
    }
