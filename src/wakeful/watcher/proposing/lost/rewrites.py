"""The specs that might read a redesigned page as the old one was read. None has been tried yet."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from wakeful.fetch.responses import Response
from wakeful.watcher.proposing.lost.likeness import is_one_value, table_of
from wakeful.watcher.proposing.lost.part import likeliest_parts, part_around, part_selector, renamed_ignore
from wakeful.watcher.proposing.lost.paths import moved_part, moved_rows, moved_value
from wakeful.watcher.proposing.lost.rows import FoundRows, find_rows
from wakeful.watcher.proposing.lost.values import FoundValue, find_value
from wakeful.watcher.proposing.structure.amounts import is_price
from wakeful.watcher.proposing.structure.cards import each_selector, ignores_for_old_prices
from wakeful.watcher.proposing.structure.data_outline import data_of, linked_data
from wakeful.watcher.proposing.structure.elements import SHORT, Element
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import SAMPLE, selector_for
from wakeful.watcher.reading.documents.forms import kind_of, unzipped
from wakeful.watcher.reading.readings import Reading
from wakeful.watcher.reading.selectors import is_css, is_path, target_of
from wakeful.watcher.reading.spec import Rows, Spec

_MOST_REWRITES = 8


class Rewrite(NamedTuple):
    select: str | None
    extract: dict[str, str | Rows]
    ignore: list[str]
    sure: bool
    """Whether its single values were found beyond doubt. Rows and text are judged by what is read."""


class _Ready(NamedTuple):
    """A value's selectors, where they do not depend on the part that is selected."""

    wanted: str | Rows
    sure: bool = True


_Found = _Ready | FoundRows | FoundValue


def rewrites(response: Response, spec: Spec, baseline: Reading) -> Iterator[Rewrite]:
    kind = kind_of(unzipped(response))
    if kind == baseline.form == "json":
        yield from islice(_for_json(data_of(response), spec, baseline), _MOST_REWRITES)
    elif kind == baseline.form == "html":
        page = Outline(response, spec)
        found = _for_values(page, spec, baseline) if spec.extract else _for_text(page, spec, baseline)
        yield from islice(found, _MOST_REWRITES)


def _for_json(data: Any, spec: Spec, baseline: Reading) -> Iterator[Rewrite]:
    options = [_in_data(data, name, wanted, baseline) for name, wanted in spec.extract.items()]
    select = moved_part(data, baseline) if spec.select else None
    for found in product(*options):
        extract = {name: one.wanted for name, one in zip(spec.extract, found, strict=True)}
        yield Rewrite(select, extract, spec.ignore, all(one.sure for one in found))


def _in_data(data: Any, name: str, wanted: str | Rows, baseline: Reading) -> list[_Ready]:
    if isinstance(wanted, Rows):
        found = [_Ready(rows) for rows in moved_rows(data, wanted, table_of(baseline.values, name))]
    else:
        found = [_Ready(*one) for one in moved_value(data, name, baseline.values.get(name, ""), wanted)]
    return found or [_Ready(wanted)]


def _for_text(page: Outline, spec: Spec, baseline: Reading) -> Iterator[Rewrite]:
    if is_one_value(baseline):
        found = find_value(page, "", baseline.lines[0], spec.select or "", baseline)
        parts = [(one.place.element, one.sure) for one in found]
    else:
        parts = [(part, True) for part in likeliest_parts(page, baseline)]
    for part, sure in parts:
        if selected := part_selector(page, part):
            yield Rewrite(selected[1], {}, _ignores(page, spec, part, baseline), sure)


def _for_values(page: Outline, spec: Spec, baseline: Reading) -> Iterator[Rewrite]:
    options = [_on_page(page, name, wanted, baseline) for name, wanted in spec.extract.items()]
    for found in islice(product(*options), 2 * _MOST_REWRITES):
        if selected := _part(page, found, spec, baseline):
            part, select = selected
            extract = {
                name: _wanted(page, one, spec.extract[name], part)
                for name, one in zip(spec.extract, found, strict=True)
            }
            prices = [price for one in found for price in _prices_of(page, one)]
            ignore = [*_ignores(page, spec, part, baseline), *ignores_for_old_prices(page, prices, part)]
            badges = [badge for one in found if isinstance(one, FoundRows) for badge in one.badges]
            ignore += filter(None, [selector_for(page, badges)] if badges else [])
            sure = all(isinstance(one, FoundRows) or one.sure for one in found)
            yield Rewrite(select, extract, list(dict.fromkeys(ignore)), sure)


def _on_page(page: Outline, name: str, wanted: str | Rows, baseline: Reading) -> list[_Found]:
    found: list[_Found] = []
    if is_path(wanted.each if isinstance(wanted, Rows) else wanted):
        found += _in_data(linked_data(page), name, wanted, baseline)
    elif isinstance(wanted, Rows):
        found += find_rows(page, wanted, table_of(baseline.values, name))
    elif name in baseline.values and not _still_works(page, wanted, baseline.values[name]):
        found += find_value(page, name, baseline.values[name], wanted, baseline)
    return found or [_Ready(wanted)]


def _still_works(page: Outline, selector: str, old: str) -> bool:
    css, attribute = target_of(selector)
    if not css or not is_css(css):
        return False
    if attribute:
        return any(attribute in node.attrs for node in page.tree.css(css))
    found = page.find(css)
    # If the page still has the old text elsewhere, the selector has come to mean something else.
    return len(found) == 1 and (
        found[0].text == old or (not page.saying(old) and is_price(found[0].text) == is_price(old))
    )


def _part(
    page: Outline, found: tuple[_Found, ...], spec: Spec, baseline: Reading
) -> tuple[Element, str | None] | None:
    if spec.select is None:
        return page.body, None
    # A single value may be outside the selected part, but rows may not.
    inside = [row for one in found if isinstance(one, FoundRows) for row in one.elements]
    inside = inside or [
        one.place.element
        for one in found
        if isinstance(one, FoundValue) and one.place.element.text in baseline.text
    ]
    former = page.find(spec.select) if is_css(spec.select) else []
    if len(former) == 1 and all(map(former[0].holds, inside)):
        return former[0], spec.select
    parts = [part_around(inside, baseline)] if inside else likeliest_parts(page, baseline)
    return part_selector(page, parts[0]) if parts else None


def _wanted(page: Outline, found: _Found, former: str | Rows, part: Element) -> str | Rows:
    if isinstance(found, _Ready):
        return found.wanted
    if isinstance(found, FoundValue):
        element = found.place.element
        css = selector_for(page, [element], part if part.holds(element) else None)
        return found.place.selector(css) if css else former
    assert isinstance(former, Rows)
    same = page.find(former.each, part) == found.elements
    each = former.each if same else each_selector(page, found.elements, part, found.fields.values())
    return former.model_copy(update={"each": each or former.each, "fields": found.fields})


def _prices_of(page: Outline, found: _Found) -> list[Element]:
    if isinstance(found, _Ready):
        return []
    if isinstance(found, FoundValue):
        elements: list[Element | None] = [found.place.element]
    else:
        selectors = [one for one in found.fields.values() if is_css(one)]
        elements = [page.first(one, row) for row in found.elements[:SAMPLE] for one in selectors]
    return [one for one in elements if one and one.size <= SHORT and is_price(one.text)]


def _ignores(page: Outline, spec: Spec, part: Element, baseline: Reading) -> list[str]:
    """The old ones stay, since what they were for may only be away today."""
    broken = [entry for entry in spec.ignore if is_css(entry) and not page.tree.css_matches(entry)]
    return [*spec.ignore, *filter(None, (renamed_ignore(page, entry, part, baseline) for entry in broken))]
