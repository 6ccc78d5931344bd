"""What is left of an address without the parts that differ from one visit to the next."""

import re
from urllib.parse import unquote

_TRACKING = re.compile(
    r"(?:(?:utm|mtm|pk|hsa|_hs|mc|ns|at|wt|oly|vero|__cf_chl)[_.][\w.]*|_hs(?:enc|mi)|__hs\w+|_ga|_gl|_kx"
    r"|(?:g|d|fb|ms|tw|tt|y)cli?k?id|msclkid|[gw]braid|gad_\w+|srsltid|igshid|mkt_tok|xtor|ito|ref|ref_src"
    r"|cmp|cmpid|ncid|ocid|icid|smid|source=rss.*|from=rss"
    r"|phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|cfid|cftoken|sid=[0-9a-z]{20,})(?:=.*)?",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)


def essence(url: str) -> str:
    """`host/path?query#fragment` without the scheme, `www.`, a last slash, tracking or a session."""
    rest, _, fragment = url.partition("#")
    place, _, query = rest.partition("?")
    place = _SESSION_IN_PATH.sub("", place.split("://", 1)[-1]).removeprefix("www.").rstrip("/")
    return unquote(place) + _untracked("?", query) + _untracked("#", fragment)


def _untracked(mark: str, parameters: str) -> str:
    kept = sorted(unquote(pair) for pair in parameters.split("&") if pair and not _TRACKING.fullmatch(pair))
    return mark + "&".join(kept) if kept else ""
