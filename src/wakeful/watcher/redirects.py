"""Whether a redirect led to the page that was asked for."""

import re
from typing import NamedTuple

from wakeful.watcher.addresses import essence

# Not any two letters, since `/tv` and `/go` are sections.
_LANGUAGES = (
    "ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|ms|nb|nl|no|pl|pt|ro|ru|sk|sl"
    "|sr|sv|th|tr|uk|vi|zh"
)
_COUNTRIES = "at|au|be|br|ch|cn|cz|dk|eu|gb|ie|in|jp|kr|mx|nz|se|sg|tw|us|za"
_LOCALE = re.compile(
    rf"(?:/intl)?(?:/(?:(?:{_LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]|\d{{3}}))?"
    rf"|(?:{_COUNTRIES})(?:[-_](?:{_LANGUAGES}))?)(?=/|$)){{1,2}}"
)
_LANGUAGE_PARAMETER = re.compile(r"(?:hl|lang|language|locale)=")
_FILE_ENDING = re.compile(r"(?:/index|/default(?=\.))?(?:\.(?:s?html?|php|aspx?|jsp))?$")
_HOME = re.compile(r"(?:/(?:home|homepage|start|startseite|accueil|inicio|welcome))?")
_DETOURS = re.compile(
    r"(?P<login>(?:wp-|user-|account-|service)?log[-_]?[io]n|sign[-_]?(?:in|on|up)|sso|saml2?|o?auth2?"
    r"|authori[sz]e|authenticate|password|anmelden|anmeldung|connexion|iniciar-sesion|inloggen|accedi|paywall)"
    r"|(?P<consent>(?:cookie|collect|privacy)?[-_]?consent|cookie[-_]?wall|age[-_]?(?:gate|check))"
    r"|(?P<error>(?:errors?[-_]?)?(?:40[134]|410|50[03])(?:[-_]?(?:error|page|not[-_]?found))?"
    r"|errors?(?:[-_]?page)?|(?:page[-_]?)?not[-_]?found|unavailable|maintenance|suspendedpage\.cgi"
    r"|access[-_]?denied)"
)
_NUMBERS = re.compile(r"\d+(?:[._-]\d+)*")
_DETOUR_HOSTS = {"login", "signin", "sso", "auth", "accounts", "consent"}


class _Place(NamedTuple):
    host: str
    path: str
    query: frozenset[str]


def is_same_page(asked: str, landed: str) -> bool:
    """Whether the two addresses are ways to write the same one."""
    return _place(asked) == _place(landed)


def is_a_way_out(asked: str, landed: str) -> bool:
    """Whether `landed` is where sites send a visitor whom they will not show the page."""
    start, end = _place(asked), _place(landed)
    return _is_detour(end, start) or (_is_home(end) and not _is_home(start))


def is_a_section_above(asked: str, landed: str) -> bool:
    """A page that is gone often leads to its section. But a page may also move up."""
    start = _place(asked)
    return not _is_home(start) and _is_above(_place(landed), start)


def is_the_next_edition(asked: str, earlier: str, landed: str) -> bool:
    """Whether an address such as `/releases/latest` has moved on from one of its pages to another."""
    was, now = _place(earlier), _place(landed)
    is_beside = _NUMBERS.sub("0", was.path) == _NUMBERS.sub("0", now.path)
    return not is_same_page(asked, earlier) and was.host == now.host and is_beside


def _place(url: str) -> _Place:
    place, _, query = essence(url.partition("#")[0].lower()).partition("?")
    host, slash, path = place.partition("/")
    path = _FILE_ENDING.sub("", slash + path.lower(), count=1)
    if locale := _LOCALE.match(path):
        path = path[locale.end() :]
    parameters = (pair for pair in query.split("&") if pair and not _LANGUAGE_PARAMETER.match(pair))
    return _Place(host, path, frozenset(parameters))


def _is_home(place: _Place) -> bool:
    return _HOME.fullmatch(place.path) is not None and not _names_a_page(place)


def _names_a_page(place: _Place) -> bool:
    """`/?p=12` is a post, and `/?from=old` is the home page."""
    return any(re.match(r"(?:p|\w*id|title|feed)=", pair) for pair in place.query)


def _is_above(place: _Place, other: _Place) -> bool:
    if place.path == other.path:
        return _names_a_page(other) and not _names_a_page(place)
    return other.path.startswith(f"{place.path}/") and not _names_a_page(place)


def _is_detour(end: _Place, start: _Place) -> bool:
    if end.host != start.host and end.host.partition(".")[0] in _DETOUR_HOSTS:
        return True
    keeps_its_name = end.path.rpartition("/")[2] == start.path.rpartition("/")[2]
    return not keeps_its_name and bool(_detours(end) - _detours(start))


def _detours(place: _Place) -> set[str | None]:
    return {found.lastgroup for step in place.path.split("/") if (found := _DETOURS.fullmatch(step))}
