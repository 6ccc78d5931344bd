"""What an address says about which edition of a page it is: its language, or its place in a long list."""

import re

from wakeful.fetch.urls import origin_of, path_of

_LOCALE = re.compile(r"/[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=/)")
_PAGE_NUMBER = re.compile(r"(?<=/)page[/-]?\d+(?:/|\.html)?$|[?&](?:page|paged|pg|offset)=\d+")


def locale_folder(url: str) -> str:
    """The first folder that is named like a language, as in `/pt-BR`."""
    return folder[0] if (folder := _LOCALE.search(path_of(url))) else ""


def without_locale(url: str) -> str:
    return origin_of(url) + _LOCALE.sub("", path_of(url), count=1)


def is_continuation(url: str) -> bool:
    """Whether it is a numbered page of a list."""
    return _PAGE_NUMBER.search(url) is not None
