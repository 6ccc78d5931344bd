"""Addresses that a crawl must leave alone, and those that it need not download."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from urllib.parse import unquote

from wakeful.fetch.urls import path_of

_SIGN_OUT = r"(?:log|sign)[-_]?(?:out|off)"
_ACTS = re.compile(
    rf"/(?:wp-admin|wp-login\.php|xmlrpc\.php|cdn-cgi|unsubscribe|{_SIGN_OUT}(?:\.(?:php|aspx?|jsp|do))?)(?:[/?;]|$)"
    r"|[?&](?:replytocom|add[-_]to[-_](?:cart|wishlist)|remove_item|_wpnonce)="
    rf"|[?&](?:(?:action|do|act|op|mode|task)=(?:{_SIGN_OUT}|delete|remove)|{_SIGN_OUT})(?:[=&]|$)",
    re.IGNORECASE,
)
_FILE = re.compile(
    r"[^?]*\.(?:pdf|zip|gz|tgz|bz2|xz|7z|dmg|exe|msi|iso|epub|docx?|xlsx?|pptx?|csv"
    r"|png|jpe?g|gif|webp|avif|svg|mp[34]|mov|webm|wav)(?:\?|$)",
    re.IGNORECASE,
)


def acts(url: str) -> bool:
    """Whether fetching `url` could change something, or flood the site with uncached work."""
    return _ACTS.search(unquote(path_of(url))) is not None


def is_excluded(url: str, exclude: Collection[str]) -> bool:
    return any(
        fnmatchcase(unquote(path_of(url)), "/" + _literal_marks(unquote(pattern).lstrip("/")) + "*")
        for pattern in exclude
    )


def is_file(url: str) -> bool:
    """Whether the address names a download or a picture, rather than a page."""
    return _FILE.match(path_of(url)) is not None


def _literal_marks(pattern: str) -> str:
    """In an address, `?` and `[` stand for themselves."""
    return re.sub(r"[?\[]", r"[\g<0>]", pattern)
