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
_DETOUR = re.compile(
    r"(?:wp-|user-|account-|service)?log[-_]?[io]n|sign[-_]?(?:in|on|up)|sso|saml2?|o?auth2?|authori[sz]e"
    r"|authenticate|password|anmelden|anmeldung|connexion|iniciar-sesion|inloggen|accedi|paywall"
    r"|(?:cookie|collect|privacy)?[-_]?consent|cookie[-_]?wall|age[-_]?(?:gate|check|verification)"
    r"|(?:errors?[-_]?)?(?:40[134]|410|50[03])(?:[-_]?(?:error|page|not[-_]?found))?|errors?(?:[-_]?page)?"
    r"|(?:page[-_]?)?not[-_]?found|unavailable|maintenance|suspendedpage\.cgi|access[-_]?denied"
)
_DETOUR_HOSTS = frozenset({"login", "signin", "sso", "auth", "accounts", "consent"})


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
    if _is_detour(end, start):
        return True
    if _is_home(start):
        return False
    return _is_home(end) or (bool(end.path) and start.path.startswith(f"{end.path}/"))


def _place(url: str) -> _Place:
    place, _, query = essence(url.partition("#")[0].lower()).partition("?")
    host, slash, path = place.partition("/")
    path = _FILE_ENDING.sub("", slash + path.lower(), count=1)
    if locale := _LOCALE.match(path):
        path = path[locale.end() :]
    parameters = (pair for pair in query.split("&") if pair and not _LANGUAGE_PARAMETER.match(pair))
    return _Place(host, path, frozenset(parameters))


def _is_home(place: _Place) -> bool:
    # `/?p=12` is a post, and `/?from=old` is the home page.
    names_a_page = any(re.match(r"(?:p|\w*id|page|title|feed)=", pair) for pair in place.query)
    return _HOME.fullmatch(place.path) is not None and not names_a_page


def _is_detour(place: _Place, other: _Place) -> bool:
    """By the words that `other` lacks, so that a manual's `/auth/` may move."""
    if place.host != other.host and place.host.partition(".")[0] in _DETOUR_HOSTS:
        return True
    words = set(place.path.split("/")) - set(other.path.split("/"))
    return any(map(_DETOUR.fullmatch, words))
