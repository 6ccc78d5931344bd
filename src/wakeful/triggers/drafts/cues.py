"""The words that count as evidence for each part of a draft. They are compared by their stems."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wakeful.triggers.drafts.draft import Op

Phrases = tuple[str, ...]


def _phrases(text: str) -> Phrases:
    return tuple(phrase.replace("_", " ") for phrase in text.split())


class KindCues(NamedTuple):
    subjects: Phrases
    verbs: Phrases
    others: Phrases
    """Words that suit the kind, and prove nothing."""


def _kind(subjects: str, verbs: str, others: str = "") -> KindCues:
    return KindCues(_phrases(subjects), _phrases(verbs), _phrases(others))


_EDIT = "update edit modify revise rewrite rewritten rewrote amend alter tweak adjust"
_CHANGE = f"{_EDIT} change touch save happen"
_ADD = "create creation add addition upload new"
_REMOVE = "delete deletion remove removal erase trash"
_FAIL = "fail failure break broke broken crash error wrong not_succeed not_work"
_SITE = "site website homepage"
_DEPLOY = "publish deploy deployment build release ship"
_WATCHED = "page site website"

CHANGES = _phrases(_CHANGE)
KINDS: Mapping[str, KindCues] = {
    "site.published": _kind(
        f"{_SITE} {_DEPLOY}", f"{_DEPLOY} live succeed", "successful successfully finish"
    ),
    "site.publish_failed": _kind(_DEPLOY, _FAIL, f"{_SITE} code"),
    "site.down": _kind(
        f"{_SITE} outage downtime", "down offline unreachable outage downtime not_respond crash"
    ),
    "site.up": _kind(_SITE, "up online back recover reachable", "come came again"),
    "domain.added": _kind("domain hostname", f"{_ADD} connect attach", "custom"),
    "domain.removed": _kind("domain hostname", f"{_REMOVE} disconnect detach", "custom"),
    "content.changed": _kind("content entry", _CHANGE, "page item version language locale field cms"),
    "asset.changed": _kind("asset file media upload", _CHANGE, "library"),
    "form.submitted": _kind(
        "form submission",
        "submit submission send sent fill fill_in fill_out complete response reply come_in arrive receive",
        "new answer through via visitor user customer",
    ),
    "schema.changed": _kind("schema content_type content_model", _CHANGE),
    "form.changed": _kind("form", _CHANGE),
    "locale.changed": _kind("language locale", _CHANGE, _SITE),
    "code.changed": _kind(
        "code commit repo repository push",
        f"{_CHANGE} commit push",
        "file folder directory under inside match",
    ),
    "branch.merged": _kind("branch merge", "merge", "match pull_request pr"),
    "routine.finished": _kind("routine", "finish end done complete", "another"),
    "external.changed": _kind("watch", _CHANGE, f"{_WATCHED} line"),
    "external.broken": _kind("watch", f"{_FAIL} unreadable unreachable not_be_read", _WATCHED),
}

VALUES: Mapping[str, Mapping[str, Phrases]] = {
    "action": {
        "created": _phrases(_ADD),
        "updated": _phrases(_EDIT),
        "deleted": _phrases(f"{_REMOVE} rid"),
        "published": _phrases("publish live"),
        "unpublished": _phrases("unpublish take_down taken_down"),
    },
    "outcome": {
        "quiet": _phrases("quiet quietly"),
        "reported": _phrases("report"),
        "decision": _phrases("decision need_a_decision needs_a_decision"),
        "failed": _phrases(_FAIL),
    },
    "mimeType": {
        "image/*": _phrases("image photo picture"),
        "video/*": _phrases("video"),
        "audio/*": _phrases("audio"),
        "application/pdf": _phrases("pdf"),
    },
}

KEY_LISTS: Mapping[str, Phrases] = {
    "changedValues": CHANGES,
    "increasedValues": _phrases("up rise rose raise increase climb hike more_expensive"),
    "decreasedValues": _phrases("down drop fall fell lower decrease reduce cut cheaper"),
    "addedValues": _phrases(f"{_ADD} launch introduce appear"),
    "removedValues": _phrases(f"{_REMOVE} discontinue disappear"),
}

BEFORE_A_VALUE: Mapping[Op, Phrases] = {
    "over": _phrases("over above more_than greater_than higher_than exceed past after >"),
    "at_least": _phrases("at_least >="),
    "under": _phrases("under below less_than fewer_than lower_than before <"),
    "at_most": _phrases("at_most up_to <="),
    "contains": _phrases("contain include"),
    "starts_with": _phrases("start_with starts_with starting_with begins_with"),
    "ends_with": _phrases("ends_with ending_with ends_in ending_in"),
}
AFTER_A_VALUE: Mapping[Op, Phrases] = {
    "at_least": _phrases("or_more or_higher or_over or_above and_up"),
    "at_most": _phrases("or_less or_fewer or_lower or_under or_below"),
}
OPPOSITES: Mapping[Op, Op] = {
    "is": "is_not", "over": "at_most", "at_least": "under", "under": "at_least", "at_most": "over"
}  # fmt: skip
MOVES = _phrases("drop fall fell rise rose increase decrease climb dip hit reach become set")
"""With a bound, these compare a value with it. Without one, they compare it with its old self."""

OPENERS = _phrases("when whenever if after once")
NEGATIONS = _phrases("not no non except excluding unless without other_than apart_from lack miss")
AUXILIARIES = _phrases("is are was were gets get got goes has have been")
TOPICS = _phrases(
    "mention about contain include say talk discuss announce refer concern regarding ask describe"
)
"""What follows one of these is the matter of a question, not something that happened."""

FILLERS = OPENERS + AUXILIARIES + _phrases(
    """, = a an the any each every all some one of our my your its their it they we i you me us this that
    these which who whose where there to in on at for from with as and but so be being do does did can
    could would will should go went gone make made someone somebody anyone anybody something anything
    people time soon just only ever either please thanks thank hey hi run wake runs trigger fire let know
    tell notify alert want like need"""
)  # fmt: skip
ASKING = _phrases(
    """by text message post article submission sound seem look appear read word written write relate specific
    topic subject suggest indicate express show"""
)
"""A question may use these, whatever the sentence said."""

BEYOND_ONE_EVENT = re.compile(
    r"""\b(?:twice|\w+\ times|in\ a\ row|then|nobody|no\ one|both|almost|than\ (?:before|it\ was|last)
    |(?:for|in|within|after)\ (?:\w+\ ){1,3}(?:second|minute|hour|day|week|month|year)s?
    |\d{1,2}\ ?[ap]m|\d{1,2}:\d\d|(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?
    |weekends?|overnight|at\ night|traffic|rankings?|competitors?|before(?!\ \d{4}-)
    |between|(?:only|just)\ (?:the|its))\b""",
    re.VERBOSE,
)
"""No draft stands for these. The judge reads one event of this site, so they make no question either."""

NOTHING_TO_READ = ("site.published", "site.up", "routine.finished", "schema.changed", "form.changed")
"""Their events hold no text that a question could be about."""
QUESTION_STARTS = _phrases("is are was were does do did has have can could would will should")

DAILY_LIMIT = re.compile(
    r"(?:at most|no more than|not more than|up to|max(?:imum)?(?: of)?|limit(?:ed)? to|only) "
    r"(?:(?P<word>once|twice)|(?P<count>\w+)(?: (?:times?|runs?))?) (?:(?:a|per|each) day|daily)",
    re.IGNORECASE,
)
