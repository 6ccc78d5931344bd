"""Telling that a page is the same as last time, without reading it."""

import hashlib
from email.utils import parsedate_tz
from typing import NamedTuple

from wakeful.fetch.responses import Response


class Validator(NamedTuple):
    etag: str | None
    modified: str | None
    digest: str

    @property
    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in headers.items() if value}


Validators = dict[str, Validator]
"""By the address that answered."""


def validator_of(response: Response) -> Validator:
    etag, modified = (_repeatable(response.headers.get(name)) for name in ("ETag", "Last-Modified"))
    if modified and parsedate_tz(modified) == parsedate_tz(response.headers.get("Date", "")):
        # The page could change again within that same second, and the server would then say 304.
        modified = None
    digest = hashlib.sha256(response.body)
    digest.update(response.headers.get("Content-Type", "").encode(errors="replace"))
    return Validator(etag, modified, digest.hexdigest()[:32])


def _repeatable(value: str | None) -> str | None:
    return value if value and len(value) <= 500 and value.isascii() and value.isprintable() else None
