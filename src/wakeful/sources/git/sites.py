"""The sites in a repository, as their generators' settings describe them."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any, Literal

from wakeful.shapes import Shape
from wakeful.sources.git.values import read_fields
from wakeful.triggers.locales import normal_locale

Generator = Literal["hugo", "astro", "docusaurus", "eleventy", "jekyll"]

_DATA, _SCRIPT = r"\.(?:toml|ya?ml|json)", r"\.[cm]?[jt]s"
_SETTINGS = re.compile(
    rf"(?P<root>(?:[^/]+/)*?)(?:"
    rf"(?P<hugo>(?:hugo|config){_DATA}|config/_default/(?:hugo|config|languages|module){_DATA})"
    rf"|(?P<astro>astro\.config{_SCRIPT})|(?P<docusaurus>docusaurus\.config{_SCRIPT})"
    rf"|(?P<eleventy>(?:\.eleventy|eleventy\.config){_SCRIPT})|(?P<jekyll>_config{_DATA}))"
)
_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|themes|_?vendor|archetypes|\.[^/]+)/")
_QUOTED = r"""["'`]([\w./-]+)["'`]"""


class Site(Shape):
    root: str = ""
    """Like each folder here, it is empty or ends in a slash."""
    generator: Generator | None = None
    folders: dict[str, str | None] = {}
    """Those that its settings name for content, each with its language if it has one."""
    languages: list[str] = []
    default_language: str | None = None


def is_foreign(folder: str) -> bool:
    """Whether it holds others' work, or patterns, and none of the site's own content."""
    return _NOT_OURS.search(folder) is not None


def settings_at(path: str) -> tuple[str, Generator] | None:
    """The root and the generator of the site that this file would set up."""
    may_be = "config" in path or "hugo." in path or ".eleventy." in path
    found = may_be and _SETTINGS.fullmatch(path)
    if not found or is_foreign(found["root"]):
        return None
    generator: Any = found.lastgroup
    return found["root"], generator


def read_site(root: str, generator: Generator, texts: Mapping[str, str]) -> Site | None:
    """`texts` has its settings by path. None if a `config.toml` is some other program's."""
    if generator == "hugo":
        return _hugo(root, texts)
    if generator == "jekyll":
        return _jekyll(root, {key: one for path in texts for key, one in _data(path, texts[path]).items()})
    script = "\n".join(texts.values())
    default = re.search(rf"\bdefault(?:Locale|Language)\s{{0,9}}:\s{{0,9}}{_QUOTED}", script)
    locales = re.search(r"\blocales\s{0,9}:\s{0,9}\[([^\[\]{}]*)\]", script)
    source = re.search(rf"(?:\binput\s{{0,9}}:|setInputDirectory\()\s{{0,9}}{_QUOTED}", script)
    return Site(
        root=root,
        generator=generator,
        folders={_folder(source[1]): None} if source and generator == "eleventy" else {},
        languages=_codes(re.findall(_QUOTED, locales[1]) if locales else []),
        default_language=default[1] if default and default[1] != "root" else None,
    )


def _hugo(root: str, texts: Mapping[str, str]) -> Site | None:
    settings: dict[str, Any] = {}
    for path, text in sorted(texts.items()):
        part = posixpath.basename(path).partition(".")[0]
        settings |= {part: _data(path, text)} if part in ("languages", "module") else _data(path, text)
    is_named = any(posixpath.basename(path).startswith("hugo") for path in texts)
    if not is_named and not settings.keys() & {"baseurl", "contentdir", "languages", "languagecode", "theme"}:
        return None
    languages = {code: _lowered(one) for code, one in _lowered(settings.get("languages")).items()}
    shared = _folder(_text(settings, "contentdir") or "content")
    own = {code: _folder(folder) for code, one in languages.items() if (folder := _text(one, "contentdir"))}
    folders: dict[str, str | None] = {shared: None}
    folders |= {folder: code for code, folder in own.items() if folder != shared}
    mounts = _lowered(settings.get("module")).get("mounts")
    for mount in map(_lowered, mounts if isinstance(mounts, list) else []):
        if mount.get("target") == "content" and (source := _text(mount, "source")):
            folders[_folder(source)] = _text(mount, "lang")
    usual = "en" if "en" in languages else next(iter(languages), None)
    default = _text(settings, "defaultcontentlanguage") or usual or _text(settings, "languagecode", "locale")
    return Site(
        root=root, generator="hugo", folders=folders, languages=_codes([*languages]), default_language=default
    )


def _jekyll(root: str, settings: Mapping[str, Any]) -> Site:
    listed = settings.get("languages")
    languages = _codes(list(listed) if isinstance(listed, list | dict) else [])
    source = _text(settings, "collections_dir", "source")
    return Site(
        root=root,
        generator="jekyll",
        folders={_folder(source): None} if source else {},
        languages=languages,
        default_language=_text(settings, "default_lang", "lang", "locale"),
    )


def _data(path: str, text: str) -> dict[str, Any]:
    return _lowered(read_fields(text, path.rpartition(".")[2]))


def _lowered(table: object) -> dict[str, Any]:
    return {name.lower(): value for name, value in table.items()} if isinstance(table, dict) else {}


def _text(table: Mapping[str, Any], *names: str) -> str | None:
    return next((value for name in names if isinstance(value := table.get(name), str) and value), None)


def _codes(listed: list[Any]) -> list[str]:
    return sorted({normal_locale(code) for code in listed if isinstance(code, str)})


def _folder(written: str) -> str:
    return (posixpath.normpath(written.replace("\\", "/").strip("/")) + "/").removeprefix("./")
