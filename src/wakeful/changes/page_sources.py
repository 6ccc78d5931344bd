"""Which source file makes which page, as the common site generators lay them out."""

import re
from collections import Counter
from collections.abc import Collection
from unicodedata import normalize
from urllib.parse import unquote

ORIGIN = re.compile(r"https?://[^/]*")
_PAGES = re.compile(r"\.(md|mdx|markdown|html?|astro|njk|liquid|[jt]sx?|vue|svelte|php|rst|adoc)$")
_WRITTEN = re.compile(r"\.(md|mdx|markdown|rst|adoc)$")
_CODE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_DATE = re.compile(r"^\d{4}-\d\d-\d\d-")


def sources_of(address: str, files: Collection[str]) -> list[str]:
    """The files that a page is likeliest made from."""
    wanted = _names_of_page(address)

    def fit(file: str) -> tuple[int, bool, int]:
        names = _names(file)
        return len({*names} & {*wanted}), bool(_WRITTEN.search(file)), -len(names)

    # The last name is the page's own. The others, such as a language, may stand anywhere in a file's path.
    pages = [file for file in files if _PAGES.search(file)]
    fitting = [
        file
        for file in pages
        if ({*wanted[-1:]} <= {*_names(file, last=True)} if wanted else _is_index(file))
    ]
    best = max(map(fit, fitting), default=None)
    return [file for file in fitting if fit(file) == best]


def meant_file(given: str, files: Collection[str]) -> str:
    """The path that a model means by a page's address, or by a path that lacks its first folders."""
    top, slash, _ = given.partition("/")
    if ORIGIN.match(given) or (given.startswith("/") and given.endswith("/")):
        meant = set(sources_of(given, files))
    elif given in files or not (top and slash) or any(file.startswith(f"{top}/") for file in files):
        return given
    else:
        folder = f"/{given.rpartition('/')[0]}"
        folders = {file.rpartition("/")[0] for file in files if _WRITTEN.search(file)}
        meant = {f"{one.removesuffix(folder)}/{given}" for one in folders if one.endswith(folder)}
    return meant.pop() if len(meant) == 1 else given


def translated_path(source: str, language: str, files: Collection[str]) -> str | None:
    """Where a Markdown file's translation belongs, as most of the others in that language are placed."""
    written = {file for file in files if _WRITTEN.search(file)}
    votes = Counter(
        way for file in written for way, path in _placings(file, language).items() if path in written
    )
    own = _placings(source, language) if source in written else {}
    return next(
        (own[way] for way, _ in sorted(votes.items(), key=lambda v: (-v[1], v[0])) if way in own), None
    )


def _placings(file: str, language: str) -> dict[str, str]:
    """By the way of it: a suffix or a folder, added or in place of the original's."""
    *folders, name = file.split("/")
    stem, _, ending = name.rpartition(".")
    bare, _, suffix = stem.rpartition(".")
    ways = {"suffix": "/".join([*folders, f"{stem}.{language}.{ending}"])}
    if bare and _CODE.fullmatch(suffix):
        ways[f"suffix for {suffix}"] = "/".join([*folders, f"{bare}.{language}.{ending}"])
    for depth in range(len(folders) + 1):
        above, below = folders[:depth], folders[depth:]
        ways[f"folder in {'/'.join(above)}"] = "/".join([*above, language, *below, name])
        if below and _CODE.fullmatch(below[0]):
            ways[f"folder for {'/'.join(folders[: depth + 1])}"] = "/".join(
                [*above, language, *below[1:], name]
            )
    return {way: path for way, path in ways.items() if path != file}


def page_of(file: str, pages: Collection[str]) -> str | None:
    """The page that a file is likeliest to make. For a new translation, it is the original."""
    if not _PAGES.search(file):
        return None
    names, last = {*_names(file)}, {*_names(file, last=True)}
    is_home = _is_index(file) and file.count("/") <= 1
    fits = [
        (-len(names & {*wanted}), len(wanted), page)
        for page, wanted in zip(pages, map(_names_of_page, pages), strict=True)
        if (wanted[-1] in last if wanted else is_home)
    ]
    return min(fits)[-1] if fits else None


def _names_of_page(address: str) -> list[str]:
    return _names(re.split("[?#]", unquote(ORIGIN.sub("", address, count=1)))[0])


def _names(path: str, *, last: bool = False) -> list[str]:
    """`last` leaves out all folders but the one that an index file stands for."""
    *folders, file = normalize("NFC", _PAGES.sub("", path)).casefold().replace(" ", "-").strip("/").split("/")
    if last:
        folders = folders[-1:] if _is_index(path) else []
    names = (_DATE.sub("", name) for name in (*folders, *file.split(".")))
    return [name for name in names if name not in ("", "index", "_index")]


def _is_index(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0] in ("index", "_index", "page", "+page")
