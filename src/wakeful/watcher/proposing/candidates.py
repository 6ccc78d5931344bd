"""From a page and a person's words to the specs that they may mean."""

from collections.abc import Iterator
from heapq import nlargest

from wakeful.fetch.responses import Response
from wakeful.watcher.proposing.data_ideas import list_ideas, offer_ideas
from wakeful.watcher.proposing.page_ideas import (
    cards_idea,
    feed_ideas,
    is_aside,
    product_idea,
    section_ideas,
    table_ideas,
)
from wakeful.watcher.proposing.proposals import Candidate, Idea, candidates_from, preview, spec_for
from wakeful.watcher.proposing.structure.amounts import price_elements
from wakeful.watcher.proposing.structure.cards import card_groups, joined
from wakeful.watcher.proposing.structure.data_outline import data_of, linked_data
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.wishes import fit, name_for, site_and_title
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Form, Reading
from wakeful.watcher.reading.spec import Spec

_MOST_OTHERS = 5
_MOST_GROUPS = 8
_WHOLE: dict[Form, str] = {
    "html": "The page's main content",
    "json": "All of the JSON",
    "feed": "New entries in the feed",
    "sitemap": "New pages in the sitemap",
    "pdf": "The text of the PDF",
    "text": "All of the text",
}


def propose(response: Response, base: Spec, words: str) -> list[Candidate]:
    """Best first, and the whole is always one of them. Raises `Unreadable` as `read` does."""
    whole_spec = spec_for(Idea("whole", ""), base)
    reading = read(response, whole_spec)
    page = Outline(response, base) if reading.form == "html" else None
    site, title = site_and_title(page, response.url, words)
    whole = Idea("whole", _WHOLE[reading.form])

    ideas = sorted(_ideas(response, reading, page, words), key=lambda idea: -fit(idea, words))
    named = [(idea, name_for(idea, site, title)) for idea in ideas]
    others = candidates_from(named, response, base, _MOST_OTHERS)
    better = {idea.label for idea in ideas if fit(idea, words) >= fit(whole, words)}
    name = name_for(whole, site, title or reading.title)
    place = sum(one.label in better for one in others)
    others.insert(place, Candidate(spec=whole_spec, label=whole.label, name=name, **preview(reading)))
    return others


def _ideas(response: Response, reading: Reading, page: Outline | None, words: str) -> Iterator[Idea]:
    if page:
        yield from filter(None, _priced_ideas(page))
        yield from offer_ideas(linked_data(page))
        yield from table_ideas(page, words)
        yield from section_ideas(page, words)
        yield from feed_ideas(page)
    elif reading.form == "json":
        yield from list_ideas(data_of(response))


def _priced_ideas(page: Outline) -> Iterator[Idea | None]:
    prices = price_elements(page)
    groups = list(card_groups(page, prices))
    central = [cards for cards in groups if not is_aside(cards.elements[0])]
    for cards in nlargest(
        _MOST_GROUPS, [*groups, *joined(page, central)], key=lambda cards: len(cards.elements)
    ):
        yield cards_idea(page, cards)
    in_cards = {card for cards in groups for card in cards.elements}
    yield product_idea(page, [price for price in prices if in_cards.isdisjoint(price.lineage())])
