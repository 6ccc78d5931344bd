"""The words of the `hreflang` check."""

from wakeful.checks.causes import Rule
from wakeful.checks.findings import Severity


def _rule(severity: Severity, fault: str, fix: str = "") -> Rule:
    return Rule(severity, f"On {{page}}, {fault}.", f"On {{count}} pages, {fault}.", fix)


_CODES = "Use an ISO 639-1 language, with an ISO 3166-1 country if you need one."
_NAME_THE_PAGE = "Name the live, indexable, canonical address of that version."
RULES = {
    "invalid-code": _rule("error", 'the hreflang "{cause}" is not a valid code', _CODES),
    "unsupported-code": _rule("warning", 'the hreflang "{cause}" is not one that Google supports', _CODES),
    "underscore": _rule("error", "an hreflang is written with an underscore", "Write it with a hyphen."),
    "invalid-address": _rule("error", "an hreflang has no web address", "Give that version's full address."),
    "relative-address": _rule(
        "warning", "an hreflang has a relative address", "Begin it with https:// and the host."
    ),
    "outside-head": _rule(
        "warning",
        "an hreflang is outside the head, where it is ignored",
        "Move it up, before any element that does not belong in the head.",
    ),
    "conflict": _rule(
        "error", "one hreflang names two pages", "Give each code one address, wherever it is set."
    ),
    "missing-self": _rule(
        "warning", "the hreflang set leaves out the page itself", "List every version on every version."
    ),
    "missing-return": _rule(
        "error",
        "an hreflang names a page that does not link back",
        "List every version on every version. A link that is not returned is ignored.",
    ),
    "missing-x-default": _rule(
        "advice", "the hreflang set has no x-default", "Name the page for readers whose language you lack."
    ),
    "language-mismatch": _rule(
        "warning",
        "the page's own hreflang and its lang name different languages",
        "Correct the one that is wrong.",
    ),
    "target-broken": _rule("error", "an hreflang leads to an error", _NAME_THE_PAGE),
    "target-redirects": _rule("warning", "an hreflang leads to a redirect", _NAME_THE_PAGE),
    "target-not-indexable": _rule(
        "warning", "an hreflang names a page that cannot be listed", _NAME_THE_PAGE
    ),
}
DOUBTS = {"unverified-target": _rule("warning", "an hreflang's page or its return link could not be checked")}
