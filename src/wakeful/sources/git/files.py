"""What one version of one file holds."""

import mimetypes
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from wakeful.sources.git.documents import has_front_matter, read_document, text_of
from wakeful.sources.git.forms import TEMPLATES, forms_in
from wakeful.sources.git.languages import is_language
from wakeful.sources.git.models import definitions_in, is_model
from wakeful.sources.git.places import Place, extension, place_of
from wakeful.sources.git.sites import Site
from wakeful.sources.git.values import Unreadable
from wakeful.triggers.locales import normal_locale

Thing = tuple[Literal["schema", "form", "domain", "locale"], str]
"""What several files may have a part in, and its name."""

_BUILT = re.compile(r"(?:^|/)(?:node_modules|_site|\.github|\.next|_gen)/")
_HOSTNAME = re.compile(r"^[ \t]*(?:https?://)?([\w-]{1,63}(?:\.[\w-]{1,63})+)[./]?[ \t]*$", re.M)
_NEWER_TYPES = {"webp": "image/webp", "m4a": "audio/mp4", "ogg": "audio/ogg", "flac": "audio/flac"}


@dataclass(frozen=True, slots=True)
class Entry:
    content_type: str
    entry_id: str
    locale: str | None
    is_draft: bool
    fields: dict[str, Any]

    @property
    def key(self) -> tuple[str, str, str]:
        return self.content_type, self.entry_id, normal_locale(self.locale or "")


@dataclass(slots=True)
class Contents:
    entry: Entry | None = None
    things: dict[Thing, str] = field(default_factory=dict)
    """Each with what this file says of it."""
    form_fields: dict[str, list[str]] = field(default_factory=dict)


def is_read(path: str) -> bool:
    return (extension(path) in TEMPLATES or _is_cname(path) or is_model(path)) and not _BUILT.search(path)


def media_type(path: str) -> str | None:
    found = _media_types().get(extension(path))
    return found if found and not _BUILT.search(path) else None


def read_file(path: str, data: bytes | None, sites: Sequence[Site]) -> Contents:
    """Raises `Unreadable` for a broken entry or content model."""
    place, contents = place_of(path, sites), Contents()
    if not place and is_model(path):
        definitions = definitions_in(path, text_of(data))
        return Contents(things={("schema", name): written for name, written in definitions.items()})
    try:
        text = text_of(data)
    except Unreadable:
        if place:
            raise
        return contents
    if _is_cname(path):
        return Contents(things={("domain", name.lower()): "" for name in _HOSTNAME.findall(text)})
    if place and (not place.needs_front_matter or has_front_matter(text)):
        contents.entry = _entry(place, read_document(text))
        if contents.entry.locale:
            contents.things["locale", normal_locale(contents.entry.locale)] = ""
    for form in forms_in(path, text):
        contents.things["form", form.name] = contents.things.get(("form", form.name), "") + form.markup
        contents.form_fields[form.name] = form.fields
    return contents


def _entry(place: Place, fields: dict[str, Any]) -> Entry:
    said = (fields.get(name) for name in ("lang", "locale", "language"))
    locale = place.locale or next((one for one in said if isinstance(one, str) and is_language(one)), None)
    # Hugo's link between translations whose files have different names.
    key = fields.get("translationKey")
    entry_id = str(key) if key and isinstance(key, str | int) else place.entry_id
    is_draft = (
        place.is_draft
        or str(fields.get("draft")).lower() in ("true", "yes")
        or str(fields.get("published")).lower() in ("false", "no")
    )
    return Entry(place.content_type, entry_id, locale or place.default_locale, is_draft, fields)


def _is_cname(path: str) -> bool:
    return path.rpartition("/")[2] == "CNAME"


@cache
def _media_types() -> dict[str, str]:
    """Python's own list, and not this machine's, which may take TypeScript for video."""
    return _NEWER_TYPES | {
        ending[1:]: name
        for ending, name in mimetypes.MimeTypes().types_map[True].items()
        if name.startswith(("image/", "video/", "audio/", "application/pdf"))
    }
