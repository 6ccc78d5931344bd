"""A person clicks the part to watch in a copy of the page."""

from collections.abc import Iterator

from wakeful.fetch.responses import Response
from wakeful.prose import clipped
from wakeful.watcher.proposing.page_ideas import cards_idea, table_idea, value_name
from wakeful.watcher.proposing.previews import harmless_document
from wakeful.watcher.proposing.proposals import Candidate, Idea, candidates_from
from wakeful.watcher.proposing.structure.amounts import price_elements
from wakeful.watcher.proposing.structure.cards import card_groups, ignores_for_old_prices
from wakeful.watcher.proposing.structure.elements import SHORT, Element, around
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import named_part, selector_for
from wakeful.watcher.proposing.structure.tables import table_around
from wakeful.watcher.proposing.wishes import name_for, site_and_title
from wakeful.watcher.reading.documents.forms import kind_of
from wakeful.watcher.reading.readings import Missing, Unreadable
from wakeful.watcher.reading.selectors import is_css
from wakeful.watcher.reading.spec import Spec

_MOST_CANDIDATES = 5


def preview_html(response: Response) -> str:
    """A document that runs, loads and submits nothing. Raises `Unreadable` if it is not a web page."""
    return harmless_document(_outline(response, Spec(url=response.url)))


def pick(response: Response, base: Spec, selector: str) -> list[Candidate]:
    """What a click on the element may mean, best first. Raises `Missing` or `Unreadable`."""
    page = _outline(response, base)
    clicked = page.first(selector, page.body) if is_css(selector) else None
    if clicked is None or not clicked.size:
        raise Missing(
            f"`{clipped(selector, 200)}` finds no text on the page. Load the preview again, and pick again."
        )
    site, title = site_and_title(page, response.url, "")
    named = ((idea, name_for(idea, site, title)) for idea in _ideas(page, clicked) if idea)
    return candidates_from(named, response, base, _MOST_CANDIDATES)


def _outline(response: Response, spec: Spec) -> Outline:
    if kind_of(response) != "html":
        raise Unreadable("Only a web page has parts to click. Watch all of this, or write a `select`.")
    return Outline(response, spec)


def _ideas(page: Outline, clicked: Element) -> Iterator[Idea | None]:
    prices = price_elements(page)
    for cards in card_groups(page, prices):
        whole = around(cards.elements)
        if any(card.holds(clicked) for card in cards.elements) or (
            clicked.holds(whole) and clicked.size < 2 * whole.size
        ):
            yield cards_idea(page, cards)
    if table := table_around(clicked):
        yield table_idea(page, table)
    # A click on the `$` means the whole price.
    element = next((price for price in prices if price.holds(clicked)), clicked)
    if select := selector_for(page, [element]):
        shown = clipped(element.text, 40)
        if (
            element.size <= SHORT and sum(bool(child.size) for child in element.children) < 2
        ) or element in prices:
            ignore = ignores_for_old_prices(page, [element], element)
            yield Idea("value", f"This one value: {shown}", select, {value_name(element): select}, ignore)
        yield Idea("value", f"This text: {shown}", select)
    if wider := next((one for one in element.lineage() if one.size > element.size), None):
        part, select = named_part(page, wider)
        yield Idea("value", f"The part around it: {clipped(part.text, 40)}", select)
