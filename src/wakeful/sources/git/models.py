"""The files that define a site's content types."""

import json
import re
from collections.abc import Callable
from itertools import pairwise

from wakeful.sources.git.values import read_fields

Definitions = dict[str, str]
"""Each content type's definition. The name is empty for what belongs to no one type."""

_SCRIPT = r"\.[cm]?[jt]sx?"
_STARTS = re.compile(
    # Astro and Keystatic
    r"""(?<![\w-])["']?([\w-]{1,100})["']? ?[=:] ?(?:defineCollection|collection|singleton)\("""
    # Contentlayer and Sanity
    r"""|\bdefine(?:Document)?Type\((?:\(\) ?=> ?\()? ?\{[^{}]{0,200}?\bname: ?["']([\w.-]+)["']"""
    # Tina
    r"""|\{[^{}]{0,200}?\bname: ?["']([\w-]+)["'](?=[^{}]{0,200}\bpath:)"""
)
_EXPORTED = re.compile(r"\bcollections ?= ?\{([^{}()]*)\}")


def definitions_in(path: str, text: str) -> Definitions:
    found = ((reader, named) for pattern, reader in _MODELS if (named := pattern.search(path)))
    reader, named = next(found)
    return reader(named.groupdict().get("name") or "", text)


def is_model(path: str) -> bool:
    return _HINT.search(path) is not None and any(pattern.search(path) for pattern, _ in _MODELS)


def _whole(name: str, text: str) -> Definitions:
    return {"" if name == "default" else name: _squeezed(text)}


def _sanity(name: str, text: str) -> Definitions:
    if not re.search(r"""\bdefineType\(|\btype: ?["']document["']""", text):
        return {}
    named = re.search(r"""\bname: ?["']([\w.-]+)["']""", text)
    return _whole(named[1] if named else name, text)


def _listed(_: str, text: str) -> Definitions:
    """Decap's `collections`, and Pages CMS's `content`."""
    settings = read_fields(text, "yaml")
    listed = settings.get("collections") or settings.get("content")
    return {
        str(one.get("name", "")): json.dumps(one, sort_keys=True)
        for one in (listed if isinstance(listed, list) else [])
        if isinstance(one, dict)
    }


def _scripted(_: str, text: str) -> Definitions:
    """The script is not run. Each definition is known by how it starts, and ends with its bracket."""
    text = _squeezed(text)
    starts = list(_STARTS.finditer(text))
    exported = _EXPORTED.search(text)
    pairs = re.findall(r"""([\w-]{1,100})["']? ?: ?(\w+)""", exported[1]) if exported else []
    names = {variable: name for name, variable in pairs}
    cuts = [*(start.start() for start in starts), len(text)]
    definitions, rest = {}, [text[: cuts[0]]]
    for start, (begin, stop) in zip(starts, pairwise(cuts), strict=True):
        part = text[begin:stop]
        name, end = "".join(start.groups("")), _end_of_brackets(part)
        definitions[names.get(name, name)] = part[:end]
        rest.append(part[end:])
    return definitions | {"": " ".join(rest)}


def _end_of_brackets(part: str) -> int:
    depth = 0
    for bracket in re.finditer(r"[(){}]", part):
        depth += 1 if bracket[0] in "({" else -1
        if depth == 0:
            return bracket.end()
    return len(part)


def _squeezed(text: str) -> str:
    return " ".join(text.split())


_READERS: dict[str, Callable[[str, str], Definitions]] = {
    rf"(?:content|contentlayer|keystatic)\.config{_SCRIPT}": _scripted,
    rf"(?:src/content/config|\.?tina/config|\.?tina/schema){_SCRIPT}": _scripted,
    r"(?:admin/config|\.pages)\.ya?ml": _listed,
    r"content-types/(?P<name>[^/]+)/schema\.json": _whole,
    r"archetypes/(?P<name>[^/.]+)(?:/_?index)?\.\w+": _whole,
    rf"(?:schemas|schemaTypes)/(?:[^/]+/){{0,3}}(?P<name>[^/.]+){_SCRIPT}": _sanity,
}
_MODELS = [(re.compile(rf"(?:^|/){pattern}$"), reader) for pattern, reader in _READERS.items()]
_HINT = re.compile(r"config|schema|archetypes|\.pages")
