"""Reads a skill's folder, as agentskills.io lays it out and as people really save it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from wakeful.errors import Invalid, TooLarge
from wakeful.prose import hyphenated

MAIN = "SKILL.md"
MAX_FILES = 200
NAME_CHARACTERS = 64
DESCRIPTION_CHARACTERS = 1024
PATH_BYTES = 250

_LITTER = {".git", ".DS_Store", "__MACOSX", "__pycache__", "Thumbs.db"}
_FRONT_MATTER = re.compile(r"\s*+---[^\S\n]*\n(.*?)^---[^\S\n]*$", re.DOTALL | re.MULTILINE)
_EXAMPLE = "Begin it with a line of ---, a `name:` line, a `description:` line, and another line of ---."


@dataclass(frozen=True)
class SkillFolder:
    name: str
    description: str
    files: dict[str, str]
    """By path from the folder of `SKILL.md`."""


def read_folder(given: Mapping[str, str]) -> SkillFolder:
    files = {path: text for typed, text in given.items() if not _LITTER & {*(path := _path(typed)).parts}}
    if len(files) > MAX_FILES:
        raise TooLarge(f"A skill may have {MAX_FILES} files, and this one has {len(files):,}.")
    main = _main_file(files)
    folders = {folder for path in files for folder in path.parents}
    inside = {}
    for path, text in sorted(files.items()):
        if not path.is_relative_to(main.parent):
            raise Invalid(f"{path} is outside the folder of {main}. Move it in, or leave it out.")
        if path in folders:
            raise Invalid(f"{path} is both a file and a folder. Rename one of them.")
        inside[MAIN if path == main else str(path.relative_to(main.parent))] = _text(path, text)
    front = _FRONT_MATTER.match(inside[MAIN])
    if front is None:
        raise Invalid(f"{MAIN} has no front matter. {_EXAMPLE}")
    name = hyphenated(_field(front[1], "name").partition(" #")[0] or main.parent.name)
    description = _field(front[1], "description")
    _check_length("name", name, NAME_CHARACTERS)
    _check_length("description", description, DESCRIPTION_CHARACTERS)
    return SkillFolder(name, description, inside)


def body_of(main_text: str) -> str:
    return _FRONT_MATTER.sub("", main_text, count=1).strip()


def _path(typed: str) -> PurePosixPath:
    path = PurePosixPath(typed.replace("\\", "/"))
    if not (path.parts and typed.isprintable() and len(typed.encode()) <= PATH_BYTES):
        raise Invalid(f"{typed[:80]!r} is not a path of 1 to {PATH_BYTES} plain characters. Rename the file.")
    if path.is_absolute() or ".." in path.parts or path.parts[0].endswith(":"):
        raise Invalid(f"{typed!r} leads outside the skill's folder. Write it like references/notes.md.")
    return path


def _main_file(files: Mapping[PurePosixPath, str]) -> PurePosixPath:
    """The one nearest the top. Notepad adds `.txt`."""
    found = [path for path in files if path.name.lower() in ("skill.md", "skill.md.txt")]
    if not found:
        raise Invalid(f"There is no {MAIN}. Choose the folder that holds it.")
    first, *others = sorted(found, key=lambda path: len(path.parts))
    if others and len(others[0].parts) == len(first.parts):
        raise Invalid(f"{first} and {others[0]} are two skills. Add one at a time.")
    return first


def _text(path: PurePosixPath, text: str) -> str:
    # A browser puts U+FFFD for each byte of another encoding.
    if re.search("[\x00\ud800-\udfff\ufffd]", text):
        raise Invalid(f"{path} is not UTF-8 text. Save it as that, or leave it out.")
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))


def _field(front_matter: str, key: str) -> str:
    """An unquoted value is taken as written: YAML would refuse it at a `: `, and cut it short at a ` #`."""
    import yaml

    entry = re.search(rf"^{key} *:(.*(?:\n(?:[^\S\n].*|$))*)", front_matter, re.MULTILINE | re.IGNORECASE)
    value = entry[1].strip() if entry else ""
    # What is far too long is refused anyway, and PyYAML is slow.
    if value.startswith(("'", '"', "|", ">")) and len(value) < 10 * DESCRIPTION_CHARACTERS:
        with suppress(yaml.YAMLError):
            value = yaml.safe_load(f"key: {value.expandtabs(2)}")["key"]
    return " ".join(value.split())


def _check_length(key: str, value: str, most: int) -> None:
    if not value:
        raise Invalid(f"{MAIN} has no {key}. {_EXAMPLE}")
    if len(value) > most:
        raise Invalid(f"The {key} in {MAIN} has {len(value):,} characters. Shorten it to {most:,}.")
