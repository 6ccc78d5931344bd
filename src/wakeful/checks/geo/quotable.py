"""The sentences that make an article hard to quote. The cues are English, and so must the text be."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wakeful.checks.blocks import HEADINGS, Block
from wakeful.checks.content.sentences import sentence_at

_LEAST_OPENING = 8
_LEAST_CLAIM = 3
_WARMING_UP = re.compile(
    r"in today.s |in (?:the|this|our) (?:\w+[ -]){0,3}(?:world|age|era|landscape)\b|have you ever"
    r"|ever wondered"
    r"|in this (?:\w+ )?(?:article|post|guide|tutorial),? (?:we|i|you)\b|this (?:article|post) will"
    r"|welcome (?:back|to)"
    r"|before we (?:dive|begin|start|get)|let.s (?:face it|dive|talk|be honest|take a)|imagine |picture this"
    r"|(?:as )?we all know|it.s no secret|since the dawn|are you (?:tired|looking|struggling)|once upon"
    r"|when it comes to|(?:hi|hello|hey),? (?:there|everyone|folks)|nowadays|you (?:may|might) be wondering",
    re.IGNORECASE,
)
_LEANING = re.compile(
    r"as (?:\w+ ){0,3}(?:above|earlier|before|previously)\b|as (?:we|you)(?: have"
    r"|.ve)? (?:just )?(?:saw|seen)\b"
    r"|as (?:already |previously )?(?:mentioned|noted|discussed),|(?:this|that)(?: is"
    r"|.s) (?:also )?(?:why|because)\b"
    r"|(?:this|that|it) (?:also|means)\b|they |these are |the (?:former|latter|above)\b|see above"
    r"|(?:however|therefore|furthermore|moreover|additionally|that said|on the other hand|because of this),",
    re.IGNORECASE,
)
_SHARE = r"(?<![\w.,])(?!100 ?%|0 ?%)\d[\d.,]{0,12} ?"
_STUDIES = (
    r"\b(?:studies|research|surveys|statistics) (?:shows?|suggests?|proves?|ha(?:ve|s) (?:shown|found))\b"
)
_FIGURE = re.compile(
    rf"{_STUDIES}|{_SHARE}(?:%(?! (?:off|discount|vat|apr|fee|deposit))|per ?cent\b"
    r"|(?:million|billion|trillion)\b|out of (?:\d+|ten|five) (?:people|\w+(?:ers|ents|ts))\b)",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r"(?i:according to|sources?:|\b(?:our|my) (?:\w+ ){0,2}(?:survey|study|data|tests?|research"
    r"|analysis|customers"
    r"|benchmarks?|measurements)|\b(?:we|i) (?:measured|surveyed|tested|found|analy[sz]ed|counted))"
    r"|\[\d{1,3}\]"
    r"|\([A-Z][^()]{1,60}(?:19|20)\d\d\)|\b(?:by|from) (?:the )?[A-Z]\w+"
    r"|\b(?!Stud|Research\b|Survey|Statistics\b|It\b)[A-Z]\w{1,30} (?:reports?|reported|found"
    r"|estimates?|says|survey|study)\b"
)
_NO_CLAIM = re.compile(
    r"\b(?:if|suppose|for example|set|save|discount|width|height|opacity|zoom|battery)\b", re.IGNORECASE
)


class Cues(NamedTuple):
    warming_up: re.Pattern[str]
    leaning: re.Pattern[str]
    figure: re.Pattern[str]


IN_AN_ARTICLE = Cues(_WARMING_UP, _LEANING, _FIGURE)
ON_ANY_PAGE = Cues(
    re.compile(
        r"in today.s (?:[\w,]+[ -]){0,4}(?:world|age|landscape)"
        r"|have you ever wondered|since the dawn",
        re.IGNORECASE,
    ),
    re.compile(r"as (?:mentioned|noted|discussed|we saw) (?:above|earlier)|see above", re.IGNORECASE),
    re.compile(
        rf"{_SHARE}(?:%|per ?cent) of (?:all )?(?:\w+ )?(?:people|adults|companies|businesses|households"
        rf"|teams|\w{{2,20}}(?:ers|ents|ors|ees|ans))\b|{_STUDIES}",
        re.IGNORECASE,
    ),
)
"""A shop may welcome its reader, and a manual gives figures of its own."""


def slow_opening(blocks: Sequence[Block], cues: Cues) -> Iterator[str]:
    paragraphs = (block.prose for block in blocks if block.tag in ("p", "div"))
    opening = next((text for text in paragraphs if _is_a_passage(text)), "")
    only_asks = cues is IN_AN_ARTICLE and opening.endswith("?") and ". " not in opening
    if only_asks or cues.warming_up.match(opening):
        yield sentence_at(opening, 0, 1)


def leaning_sections(blocks: Sequence[Block], cues: Cues) -> Iterator[str]:
    """The first sentence of each section that needs the one before it."""
    for heading, block in pairwise(blocks):
        if heading.tag in ("h2", "h3") and block.tag == "p" and cues.leaning.match(block.prose):
            yield sentence_at(block.prose, 0, 1)


def unsourced_figures(
    blocks: Sequence[Block], cues: Cues, citations: Callable[[], Collection[str]]
) -> Iterator[str]:
    """`citations` gives the texts of the page's outside links and footnote marks."""
    for place, block in enumerate(blocks):
        if block.tag in ("p", "li", "div") and (found := cues.figure.search(block.prose)):
            sentence = sentence_at(block.prose, *found.span())
            near = " ".join(b.text for b in blocks[max(place - 1, 0) : place + 2] if b.tag not in HEADINGS)
            is_sourced = _ATTRIBUTION.search(near) or any(text in near for text in citations())
            if sentence.count(" ") >= _LEAST_CLAIM and not (is_sourced or _NO_CLAIM.search(sentence)):
                yield sentence


def _is_a_passage(text: str) -> bool:
    """As against a byline or a date."""
    return text.endswith(("?", "!")) or (text.count(" ") + 1 >= _LEAST_OPENING and text.endswith((".", ":")))
