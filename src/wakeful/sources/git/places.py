"""What a Markdown file's path says: its collection, its entry and its language."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wakeful.sources.git.languages import guess_languages, is_language
from wakeful.sources.git.sites import Site, is_foreign
from wakeful.triggers.locales import normal_locale

MARKDOWN = frozenset({"md", "mdx", "markdown", "mdown", "mdoc"})
PAGES = "pages"
"""The content type of what lies in no collection."""

_ABOUT_THE_CODE = {"changelog", "license", "licence", "contributing", "code_of_conduct", "security", "agents"}
_CONTENT = re.compile(r"(?P<before>(?:[^/]+/)*?)content(?:\.(?P<locale>[\w-]+))?/")
_DOCUSAURUS = re.compile(
    r"i18n/(?P<locale>[^/]+)/docusaurus-plugin-content-(?:docs-)?(?P<type>[^/]+)/(?:current/)?"
    r"|versioned_(?P<versioned>docs)/|src/(?P<pages>pages)/"
)
_NO_CONTENT = {"_includes", "_layouts", "_site", "_data", "_sass", "_plugins", "layouts", "public", "dist"}


@dataclass(frozen=True, slots=True)
class Place:
    content_type: str
    entry_id: str
    locale: str | None
    """If the path says it."""
    default_locale: str | None
    is_draft: bool
    needs_front_matter: bool


class _Content(NamedTuple):
    parts: tuple[str, ...]
    """The folders below the content's own, and then the file's name with no extension."""
    locale: str | None = None
    is_loose: bool = False
    """Outside any folder that is meant for content."""
    has_bundles: bool = False


def extension(path: str) -> str:
    return path.rpartition(".")[2].lower()


def place_of(path: str, sites: Sequence[Site]) -> Place | None:
    """None if the file is no entry. The first of `sites` is the main one, and one is at the root."""
    site, content = _locate(path, sites)
    if content is None:
        return None
    *folders, name = content.parts
    locale = content.locale
    stem, _, suffix = name.rpartition(".")
    if stem and normal_locale(suffix) in site.languages:
        name, locale = stem, suffix
    marked = (at for at, folder in enumerate(folders[:2]) if normal_locale(folder) in site.languages)
    if (at := next(marked, None)) is not None and (not locale or folders[at] == locale):
        locale = folders.pop(at)
    # Jekyll takes the folders above its posts for their categories.
    if posts := next((one for one in folders if one in ("_posts", "_drafts")), None):
        folders = ["posts", *(one for one in folders if one != posts)]
    if name.lower() == "index" and len(folders) > (0 if content.has_bundles else 1):
        name = folders.pop()
    content_type = folders[0].removeprefix("_") if folders else PAGES
    # Two sites may each have a blog/hello.
    prefix = "" if site is sites[0] else site.root
    entry_id = prefix + "/".join([*folders[1:], name])
    return Place(content_type, entry_id, locale, site.default_language, posts == "_drafts", content.is_loose)


def with_languages(sites: Sequence[Site], paths: Iterable[str]) -> list[Site]:
    """Those that list no languages get the ones that their files show."""
    files: dict[int, list[tuple[str, ...]]] = {id(site): [] for site in sites if not site.languages}
    for path in paths if files else ():
        site, content = _locate(path, sites)
        if content and id(site) in files:
            files[id(site)].append(content.parts)
    return [
        site.model_copy(update={"languages": site.languages or _guessed(site, files[id(site)])})
        for site in sites
    ]


def _guessed(site: Site, files: list[tuple[str, ...]]) -> list[str]:
    return sorted(guess_languages(files) | set(map(normal_locale, filter(None, [site.default_language]))))


def _locate(path: str, sites: Sequence[Site]) -> tuple[Site, _Content | None]:
    if extension(path) not in MARKDOWN or "/." in f"/{path}" or "node_modules/" in path:
        return sites[-1], None
    site = max((one for one in sites if path.startswith(one.root)), key=lambda one: len(one.root))
    inside = path[len(site.root) :].rpartition(".")[0]
    folder, _, name = inside.rpartition("/")
    bare = name.partition(".")[0]
    if bare.lower() == "readme" or (bare.lower() in _ABOUT_THE_CODE and (bare.isupper() or not folder)):
        return site, None
    content = _content(inside, site)
    # Beside a site that is known, loose files are notes on the code.
    return site, None if content and content.is_loose and not site.generator and len(sites) > 1 else content


def _content(inside: str, site: Site) -> _Content | None:
    def below(prefix: str) -> tuple[str, ...]:
        return tuple(inside[len(prefix) :].split("/"))

    named = max((one for one in site.folders if inside.startswith(one)), key=len, default=None)
    if site.generator == "hugo" and named is not None:
        return _Content(below(named), site.folders[named], has_bundles=True)
    if site.generator in ("docusaurus", None) and (found := _DOCUSAURUS.match(inside)):
        collection = found["type"] or found["versioned"] or found["pages"]
        return _Content((collection, *below(found[0])), found["locale"])
    found = _CONTENT.match(inside)
    if found and not is_foreign(found["before"]) and (not site.generator or found["before"] in ("", "src/")):
        locale = found["locale"] if is_language(found["locale"] or "") else None
        is_hugos = site.generator in ("hugo", None) and not found["before"].endswith("src/")
        return _Content(below(found[0]), locale, has_bundles=is_hugos)
    if site.generator == "hugo" or is_foreign(inside.partition("_posts/")[0]):
        return None
    parts = below(named or ("src/" if inside.startswith("src/") else ""))
    if site.generator == "docusaurus" and parts[0] in ("docs", "blog"):
        # A name that starts with _ is a part of other pages.
        return None if any(part.startswith("_") for part in parts) else _Content(parts)
    if site.generator == "astro" and not inside.startswith("src/"):
        return None
    return _Content(parts, is_loose=True) if _NO_CONTENT.isdisjoint(parts[:-1]) else None
