"""Pages that their address or title marks as something other than an ordinary text."""

import re

from wakeful.checks.content.markers import markers_in, plain
from wakeful.fetch.urls import path_of


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE)


_SERVICE = _any_of(
    "contact[os]?|contatt[io]|contato|kontakt|get.in.touch|imprint|impressum|mentions.l[eé]gales|legal|privacy|"
    "datenschutz|terms|cookies?|log.?in|sign.?(?:in|up)|register|account|cart|basket|checkout|search|sitemap|"
    r"thanks|thank.you|subscribe|404|tags?|categor(?:y|ies)|authors?|archives?|gallery|page/\d+|お問い?合わ?せ|联系我们"
)
_HISTORY = _any_of(
    r"change.?logs?|changes|release.?notes|releases?|what.?s.?new|history|timeline|archives?|news|press|minutes|"
    r"annual.report|recap|retrospective|in.review|look(?:ing)?.back|winners|awards"
)


def is_home(url: str) -> bool:
    """Of the site or of one of its languages."""
    forms = {url, *(marker.bare for marker in markers_in(url) if len(marker.locale.partition("-")[0]) == 2)}
    return any(path_of(plain(form)) == "" for form in forms)


def is_service(url: str, title: str) -> bool:
    """A page that is there to do a job, such as a contact page, and is not read for its text."""
    return bool(_SERVICE.search(path_of(url)) or _SERVICE.match(title))


def is_history(url: str, title: str) -> bool:
    """A record of the past, which is meant to stay as it is."""
    return bool(_HISTORY.search(f"{path_of(url)} {title}"))
