"""The ways to watch a web page."""

from collections.abc import Iterator, Sequence
from itertools import islice

from wakeful.fetch.urls import resolve_if_valid
from wakeful.prose import clipped, counted
from wakeful.watcher.proposing.proposals import Idea
from wakeful.watcher.proposing.structure.amounts import is_price, is_recurring, likeliest_price, stock_element
from wakeful.watcher.proposing.structure.cards import Cards, each_selector, ignores_for_old_prices
from wakeful.watcher.proposing.structure.elements import HEADINGS, SHORT, Element, around
from wakeful.watcher.proposing.structure.hooks import hook_words
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import named_part, selector_for
from wakeful.watcher.proposing.structure.tables import field_name, table_around, table_rows
from wakeful.watcher.proposing.wishes import terms
from wakeful.watcher.reading.spec import Rows

_MOST_OF_A_KIND = 8
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_FEED_ENDINGS = ("/feed", "/feed/", "/rss", "/rss/", ".rss", ".atom", "/rss.xml", "/feed.xml", "/atom.xml")
_PLAN_WORDS = frozenset({"plan", "pricing", "tier"})
_SIDE_WORDS = frozenset(
    {"related", "recommended", "recommendation", "upsell", "similar", "cart", "addon", "menu"}
)


def cards_idea(page: Outline, cards: Cards) -> Idea | None:
    whole = around(cards.elements)
    if _is_price_matrix(page, cards.elements[0]):
        return None
    part, select = named_part(page, whole)
    if part is page.body and whole is not page.body and (own := selector_for(page, [whole])):
        part, select = whole, own
    each = each_selector(page, cards.elements, part, cards.fields.values())
    if each is None:
        return None
    heading, count = heading_over(page, cards.elements[0]), len(cards.elements)
    called = hook_words(cards.elements[0]) | hook_words(part) | terms(heading) & _PLAN_WORDS
    recurring = any(is_recurring(price.text) for price in cards.prices[:10])
    noun = "plan" if recurring or called & _PLAN_WORDS else "product"
    names = [name.text for card in cards.elements[:30] if (name := page.first(cards.fields["name"], card))]
    return Idea(
        "plans" if noun == "plan" else "products",
        _under(f"{counted(count, noun)} with prices", heading),
        select,
        {f"{noun}s": Rows(each=each, fields=cards.fields)},
        ignores_for_old_prices(page, cards.prices, part),
        about=" ".join([heading, *names, *cards.fields]),
        weight=-1 if is_aside(whole) else min(count, 10) / 20,
    )


def product_idea(page: Outline, prices: Sequence[Element]) -> Idea | None:
    """`prices` are those that are in no card."""
    title = page.first("h1", page.body) or page.body
    prices = [one for one in prices[:50] if not is_aside(one) and not _in_listing(page, one)]
    nearest = max((around([title, one]).depth for one in prices), default=0)
    price = likeliest_price(one for one in prices if around([title, one]).depth == nearest)
    if price is None:
        return None
    part, select = named_part(page, around([title, price]))
    shown = {"price": price, "availability": stock_element(page, part)}
    found = {name: selector_for(page, [one], part) for name, one in shown.items() if one}
    extract = {name: selector for name, selector in found.items() if selector}
    is_product = "availability" in extract or "product" in hook_words(part)
    return Idea(
        "product",
        f"The {' and '.join(extract)}: {clipped(price.text, 40)}",
        None if part is page.body else select,
        extract,
        ignores_for_old_prices(page, [price], part),
        about=" ".join([*extract, title.text if title.size <= SHORT else ""]),
        weight=1 if is_product else -1,
    )


def table_ideas(page: Outline, words: str) -> Iterator[Idea]:
    wanted = terms(words)
    tables = page.find("table")[:200]
    tables.sort(key=lambda table: -len(wanted & terms(_caption(page, table))))
    yield from filter(None, (table_idea(page, table) for table in tables[:_MOST_OF_A_KIND]))


def table_idea(page: Outline, table: Element) -> Idea | None:
    if (found := table_rows(page, table)) is None or (select := selector_for(page, [table])) is None:
        return None
    rows, body = found
    caption = _caption(page, table)
    cells = [cell for row in page.find("tr", table)[:6] for cell in row.children if cell.size <= SHORT]
    priced = any(is_price(one.text) for one in cells)
    return Idea(
        "table",
        _under(f"A table of {counted(len(body), 'row')}", caption),
        select,
        {"rows": rows},
        about=" ".join([caption, *(cell.text for cell in cells), "price" * priced]),
        weight=1 if priced else 0,
    )


def section_ideas(page: Outline, words: str) -> Iterator[Idea]:
    """The sections whose headings the words mention."""
    wanted = terms(words)
    headings = (one for one in page.elements if one.tag in HEADINGS - {"h1"} and 0 < one.size <= SHORT)
    mentioned = (one for one in headings if 2 * len(terms(one.text) & wanted) > len(terms(one.text)))
    for heading in islice(mentioned, 3):
        section = next((one for one in heading.lineage() if one.size > heading.size), page.body)
        leads = section.start == heading.start and page.find(heading.tag, section) == [heading]
        if leads and (select := selector_for(page, [section])):
            yield Idea("section", f"The section “{clipped(heading.text, 60)}”", select, about=heading.text)


def feed_ideas(page: Outline) -> Iterator[Idea]:
    titles: dict[str, str] = {}
    for link in page.tree.css("link[rel~=alternate i][href], a[href]"):
        address, kind = link.attrs.get("href") or "", link.attrs.get("type") or ""
        is_feed = kind.lower() in _FEED_TYPES or address.endswith(_FEED_ENDINGS)
        if is_feed and (feed := resolve_if_valid(page.base, address)):
            titles.setdefault(feed, " ".join((link.attrs.get("title") or "").split()))
    for place, (feed, title) in enumerate(islice(titles.items(), 3)):
        label = f"New entries in the feed {f'“{clipped(title, 60)}”' if title else clipped(feed, 80)}"
        yield Idea(
            "feed", label, url=feed, about=title, weight=-1 if "comment" in feed.lower() else -place / 10
        )


def heading_over(page: Outline, element: Element) -> str:
    before = reversed(page.elements[max(0, element.index - 40) : element.index])
    return next((one.text for one in before if one.tag in HEADINGS and 0 < one.size <= SHORT), "")


def value_name(element: Element) -> str:
    return "price" if is_price(element.text) else field_name(min(hook_words(element), default="value"))


def _caption(page: Outline, table: Element) -> str:
    captions = (one.text for one in table.children[:1] if one.tag == "caption" and one.size <= SHORT)
    return next(captions, "") or heading_over(page, table)


def _under(label: str, heading: str) -> str:
    return f"{label}, under “{clipped(heading, 60)}”" if heading else label


def _is_price_matrix(page: Outline, card: Element) -> bool:
    """With a price in several columns, it is better watched as a table."""
    priced = [cell for cell in card.children if cell.size <= SHORT and is_price(cell.text)]
    return card.tag == "tr" and len(priced) > 1 and _in_listing(page, card)


def _in_listing(page: Outline, element: Element) -> bool:
    table = table_around(element)
    return table is not None and table_rows(page, table) is not None


def is_aside(element: Element) -> bool:
    around_it = [one for one in element.lineage() if one.parent]
    return any(one.tag in ("nav", "aside", "footer") or hook_words(one) & _SIDE_WORDS for one in around_it)
