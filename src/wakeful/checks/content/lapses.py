"""What a page presents as current, and the day after which it no longer is."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from wakeful.checks.content.days import DATE, MONTH, latest_reading
from wakeful.checks.content.declared import Declared, is_a, iso_day
from wakeful.checks.content.sentences import sentence_at
from wakeful.checks.pages import Page
from wakeful.prose import clipped

_YEAR = re.compile(r"20\d\d(?!\d|[-/.]\d)(?<![\w/.$€£#-]20\d\d)")
_ANY_YEAR = re.compile(r"20\d\d")
_EVERGREEN = re.compile(
    r"\b(?:best|top \d+|guide|how to|tips|trends|pricing|prices|checklist|alternatives|latest"
    r"|cheapest|updated"
    r"|meilleure?s?|comparatif|besten?|ratgeber|mejor(?:es)?|guía|miglior[ei]|guida|melhor(?:es)?)\b",
    re.IGNORECASE,
)
# The year is looked back on, is part of a date, or names a product.
_NOT_THE_PRESENT = re.compile(
    r"(?:\b(?:of|since|from|until|before|after|depuis|seit|desde|copyright|office|server|studio|excel|word"
    rf"|outlook|autocad|windows|sql|iso|act)|©|\(c\)|\d,|\d\.? {MONTH}|\d ?[-\u2013]) ?$",
    re.IGNORECASE,
)
_PRESENT = re.compile(
    r"\b(?:this year(?:,| is| in)?|the current year(?:,| is)?|(?:now|currently|today),? in"
    r"|updated for|new for"
    r"|coming (?:soon )?in|will (?:be )?(?:launch|open|ship|arrive|start|begin|release|available)\w{0,2} in)"
    r" \(?(?:early |late |spring |summer |autumn |fall )?$",
    re.IGNORECASE,
)
_DATED = re.compile(
    r"\b(?:as of(?: \w{3,9}){0,2}"
    r"|(?:best|latest|current|prices|pricing|rates)(?: \w{1,20}){0,3} (?:for|in)) $",
    re.IGNORECASE,
)
_PRESENT_TENSE = re.compile(r"\b(?:is|are|has|have|costs?|starts?|offers?)\b", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)[^©\n]{0,60}", re.IGNORECASE)
_OPEN_ENDED = re.compile(r"\d ?[-\u2013] ?(?:present|now|today|$)|since", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|had|ended|expired|ran|said|wrote|war|était)\b", re.IGNORECASE)
_DEADLINE = re.compile(
    r"\b(?:ends?|expires?|until|till|through|thru|by|before|deadline(?: is)?|closes?|bis(?: zum)?|endet am"
    rf"|jusqu.au|hasta(?: el)?|fino al|até|tot(?: en met)?):? (?:on )?(?:\w{{3,6}}day,? )?(?:the )?{DATE}",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"\b(?:offer|sale|discount|coupon|voucher|promo\w*|deal|early.bird|free shipping|giveaway|save [$€£]?\d+"
    r"|register|registration|apply by|applications|order by|book by|angebot|rabatt|aktion|gutschein"
    r"|offre|soldes"
    r"|réduction|oferta|descuento|offerta|sconto|desconto|aanbieding|korting)\b|% off\b",
    re.IGNORECASE,
)
_ENDS = ("priceValidUntil", "validThrough", "availabilityEnds")


class Lapse(NamedTuple):
    rule: str
    last_day: date
    quote: str


def years_in_headlines(headlines: Sequence[str]) -> Iterator[Lapse]:
    """As in "The best kettles in 2023"."""
    for line in headlines:
        years = [
            found for found in _YEAR.finditer(line) if not _NOT_THE_PRESENT.search(line[: found.start()])
        ]
        if years and _EVERGREEN.search(line) and not _PAST.search(line):
            yield Lapse("past-year", _end_of_last_year_in(line), f'"{clipped(line, 200)}"')


def lapses_in_prose(prose: str) -> Iterator[Lapse]:
    for year in _ANY_YEAR.finditer(prose):
        start, end = year.span()
        near = max(start - 60, 0)
        if _PRESENT.search(prose, near, start) and _YEAR.match(prose, start):
            if not _PAST.search(sentence := sentence_at(prose, start, end)):
                yield Lapse("past-year", _end_of_last_year_in(sentence), f'"{sentence}"')
        elif _DATED.search(prose, near, start) and _YEAR.match(prose, start):
            sentence = sentence_at(prose, start, end)
            if _PRESENT_TENSE.search(sentence) and not _PAST.search(sentence):
                yield Lapse("dated-fact", _end_of_last_year_in(sentence, grace=1), f'"{sentence}"')
        elif deadline := _DEADLINE.search(prose, near, end + 6):
            sentence, day = sentence_at(prose, *deadline.span()), latest_reading(deadline["date"])
            # "20% off everything. Ends 1 May 2024."
            lead = prose[max(deadline.start() - 120, 0) : deadline.start()].rpartition("\n")[2]
            if day and _OFFER.search(f"{lead} {sentence}") and not _PAST.search(sentence):
                yield Lapse("expired-offer", day, f'"{sentence}"')


def copyright_year(page: Page) -> Iterator[Lapse]:
    footers = page.tree.css("footer, [role=contentinfo], .footer, #footer")[-3:]
    lines = [" ".join(node.text(separator=" ").split()) for node in footers]
    lines += [block.prose for block in page.blocks[-1:] if _COPYRIGHT.match(block.prose)]
    notices = " ".join(found[0] for line in lines for found in _COPYRIGHT.finditer(line))
    if _ANY_YEAR.search(notices) and not (
        _OPEN_ENDED.search(notices) or b"getFullYear" in page.response.body
    ):
        yield Lapse("old-copyright", _end_of_last_year_in(notices, grace=1), f'"{clipped(notices, 100)}"')


def offers_in_markup(declared: Declared) -> Iterator[Lapse]:
    for item in declared.items:
        if is_a(item, "Offer", "PriceSpecification", "JobPosting"):
            for field in _ENDS:
                if day := iso_day(item.text(field)):
                    yield Lapse("expired-offer", day, f"has {field} {day} in its markup")


def _end_of_last_year_in(text: str, grace: int = 0) -> date:
    return date(max(map(int, _ANY_YEAR.findall(text))) + grace, 12, 31)
