"""Web addresses, read as a browser reads them.

Every URL that leaves this module is absolute and normalised, so its parts can be cut out as plain text.
"""

import re

import ada_url

from wakeful.errors import Invalid
from wakeful.prose import clipped

_WEB = ("http://", "https://")
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_HOST = re.compile(r"(?:\[[0-9a-f:]+\]|[\w-]{1,63}(?:\.[\w-]{1,63})*\.?)(?::[1-9]\d*)?")
_USERINFO = re.compile(r"^(https?://)[^/]*@")


def site_url(text: str) -> str:
    """The address of a site as a person typed it, made whole. A bare `example.com` gets `https://`."""
    typed = text.strip()
    if re.match(r"(?:\w+:/+)?[^/?#]*@", typed):
        raise Invalid(
            "A site's address cannot hold a user name or password. Write it like https://example.com."
        )
    whole = typed if _OTHER_SCHEME.match(typed) else f"https://{typed}"
    try:
        url = ada_url.normalize_url(whole).partition("#")[0]
    except ValueError:
        url = ""
    if typed.startswith(("/", ".")) or not url.startswith(_WEB) or not _HOST.fullmatch(host_of(url)):
        raise Invalid(f"{clipped(typed, 200)!r} is not a web address. Write it like https://example.com.")
    return url


def site_url_as_typed(text: str) -> str:
    """Like `site_url`, but an address that lacks only the slash after its host is kept as it was given."""
    url = site_url(text)
    return text if url == text + "/" else url


def resolve(base: str, reference: str) -> str | None:
    """Where a link on the page `base` leads, without its fragment or any password.

    None if it leads off the web, as `mailto:` does. Raises `ValueError` if no browser could follow it.
    """
    url = ada_url.join_url(base, reference).partition("#")[0]
    if not url.startswith(_WEB):
        return None
    return _USERINFO.sub(r"\1", url) if "@" in url else url


def resolve_if_valid(base: str, reference: str) -> str | None:
    """Like `resolve`, for places where a malformed reference is as good as none."""
    try:
        return resolve(base, reference)
    except ValueError:
        return None


def host_of(url: str) -> str:
    """`host`, or `host:port` where the port is not the usual one: the allow-list entry for `url`."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def path_of(url: str) -> str:
    """The path with its query."""
    return url[len(origin_of(url)) :]


def folder_of(url: str) -> str:
    """`url` up to the last slash of its path."""
    return url.partition("?")[0].rpartition("/")[0] + "/"
