"""Finds a snapshot's rows in a redesigned page, by their keys."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

from wakeful.watcher.proposing.lost.likeness import SAME, Table
from wakeful.watcher.proposing.lost.values import places_of, worth
from wakeful.watcher.proposing.structure.cards import with_lookalikes
from wakeful.watcher.proposing.structure.elements import SHORT, Element, Place
from wakeful.watcher.proposing.structure.hooks import generated_hooks, hooks
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.proposing.structure.selectors import SAMPLE, best_field, field_for
from wakeful.watcher.reading.selectors import ITSELF, target_of
from wakeful.watcher.reading.spec import Rows

_MOST_PLACES = 5000
_MOST_GROUPS = 8
_MOST_INSIDE = 300

_Keyed = dict[Element, tuple[str, Place]]
"""By each row, its key and where that is written."""


@dataclass(frozen=True)
class FoundRows:
    elements: list[Element]
    fields: dict[str, str]
    badges: list[Element]
    """What has been put inside a row's name, and would change its key."""


def find_rows(page: Outline, rows: Rows, old: Table) -> Iterator[FoundRows]:
    """Each group of like elements that has the old keys. Some will be a menu or a list of questions."""
    key_selector = rows.fields[rows.key_field]
    places = islice(
        (
            (key, place)
            for key in old
            for inner in places_of(page, key, key_selector)
            for place in _with_wrappers(inner)
        ),
        _MOST_PLACES,
    )
    in_order = sorted(places, key=lambda one: one[1].element.index)
    groups = {frozenset(group): group for group in _groups(page, in_order, old)}

    def promise(group: _Keyed) -> tuple[float, int]:
        sample = islice(group.items(), 5)
        return sum(_holds_values(page, row, old[key]) for row, (key, _) in sample), len(group)

    for group in nlargest(_MOST_GROUPS, groups.values(), key=promise):
        found = _described(page, group, rows, old)
        if found and not _leaves_a_row_out(page, found.elements, group, in_order, old):
            yield found


def _leaves_a_row_out(
    page: Outline, rows: list[Element], group: _Keyed, places: Sequence[tuple[str, Place]], old: Table
) -> bool:
    """Such as a featured plan, which has its key and its value in a box of its own."""
    keys, inside = {key for key, _ in group.values()}, set(rows)
    above = {outer for row in rows for outer in row.lineage()}
    strays = (one for one in places if one[0] not in keys and inside.isdisjoint(one[1].element.lineage()))
    return any(
        _holds_values(page, box, old[key])
        for key, place in islice(strays, SAMPLE)
        for box in islice(place.element.lineage(), 4)
        if box not in above
    )


def _with_wrappers(place: Place) -> list[Place]:
    """A key may be the whole of a link in one row, and be beside a link in the next."""
    outer = [] if place.attribute else islice(place.element.lineage(), 1, 3)
    return [place, *(Place(one) for one in outer if one.size == place.element.size)]


def _groups(page: Outline, places: Sequence[tuple[str, Place]], old: Table) -> Iterator[_Keyed]:
    alike = defaultdict(list)
    for key, place in places:
        for hook in [*hooks(place.element)[:6], *generated_hooks(place.element)[:1]]:
            # One row may name another further in, and a highlighted row may have its own name further in.
            for depth in (place.element.depth, None):
                alike[hook, place.attribute, depth].append((key, place))
    for named in alike.values():
        siblings: dict[Element | None, _Keyed] = defaultdict(dict)
        for row, one in zip(_rows_apart([place.element for _, place in named]), named, strict=True):
            siblings[row.parent][row] = one
        several = [group for group in siblings.values() if len(group) > 1]
        yield from several
        keys = [key for group in several for key, _ in group.values()]
        if len(several) > 1 and len(set(keys)) == len(keys):
            yield {row: one for group in several for row, one in group.items()}
    if len(old) <= 2:
        # With one row left there is no neighbour to show where it ends.
        for key, place in places[:SAMPLE]:
            outwards = islice(place.element.lineage(), 5)
            if lone := next(
                (one for one in outwards if one.parent and _holds_values(page, one, old[key])), None
            ):
                yield {lone: (key, place)}


def _rows_apart(names: list[Element]) -> Iterator[Element]:
    """For each name, the largest element that holds no other."""
    for at, name in enumerate(names):
        neighbours = [one for one in names[max(at - 1, 0) : at + 2] if one is not name]
        own = [outer for outer in name.lineage() if not any(map(outer.holds, neighbours))]
        yield own[-1] if own else name


def _holds_values(page: Outline, row: Element, values: Mapping[str, str]) -> bool:
    options = [Place(one) for one in _short_inside(page, row)] + _attributes_in(page, row)
    return any(worth(page, field, value, one) >= 0.3 for field, value in values.items() for one in options)


def _described(page: Outline, group: _Keyed, rows: Rows, old: Table) -> FoundRows | None:
    sample = dict(islice(group.items(), SAMPLE))
    key = _selector(page, {row: place for row, (_, place) in sample.items()}, rows.fields[rows.key_field])
    if key is None:
        return None
    fields = {**rows.fields, rows.key_field: key}
    for field in (field for field in rows.fields if field != rows.key_field):
        values = {row: old[label][field] for row, (label, _) in sample.items() if field in old[label]}
        places = _field_places(page, values, field, rows.fields[field])
        fields[field] = _selector(page, places, rows.fields[field]) or rows.fields[field]
    css = target_of(key).css or "*"
    elements = with_lookalikes(page, list(group), css)
    names = (page.first(css, row) for row in elements if row not in group)
    return FoundRows(elements, fields, [badge for name in names if name for badge in _badges(name, old)])


def _badges(name: Element, old: Table) -> list[Element]:
    if name.size > SHORT or name.text in old:
        return []
    return [one for one in name.children if one.size and name.text.replace(one.text, "", 1).strip() in old]


def _field_places(
    page: Outline, values: Mapping[Element, str], field: str, former: str
) -> dict[Element, Place]:
    """In each row, where its value is now. The rows vote, since any one value may have changed."""
    best: dict[Element, list[Place]] = {}
    for row, value in values.items():
        options = [Place(one) for one in _short_inside(page, row)]
        options += _attributes_in(page, row) if target_of(former).attribute else []
        worths = {one: worth(page, field, value, one, former) for one in options}
        if ranked := nlargest(2, (one for one in options if worths[one] >= 0.25), key=worths.__getitem__):
            best[row] = ranked
    if not best:
        return {}
    [(attribute, _)] = Counter(ranked[0].attribute for ranked in best.values()).most_common(1)
    firsts = {row: ranked[0] for row, ranked in best.items() if ranked[0].attribute == attribute}
    if attribute:
        return firsts

    def merit_in(row: Element, found: Element | None) -> float:
        return worth(page, field, values[row], Place(found), former) if found else 0

    examples = [(row, one.element) for row, ranked in best.items() for one in ranked]
    examples.sort(key=lambda example: merit_in(*example) < SAME)
    voted = best_field(page, list(values), examples, lambda finds: sum(map(merit_in, values, finds)))
    finds = {row: page.first(voted, row) for row in values} if voted else {}
    return firsts | {row: Place(found) for row, found in finds.items() if found and merit_in(row, found) > 0}


def _selector(page: Outline, places: Mapping[Element, Place], former: str) -> str | None:
    """The former one if it still does."""
    if not places:
        return None
    css, attribute = target_of(former)
    if all(
        Place(page.first(css, row) or page.body if css else row, attribute) == one
        for row, one in places.items()
    ):
        return former
    row, example = next(iter(places.items()))
    if example.element is row:
        return f"@{example.attribute}" if example.attribute else ITSELF
    found = field_for(page, {row: one.element for row, one in places.items()})
    return found and example.selector(found)


def _short_inside(page: Outline, row: Element) -> list[Element]:
    return [one for one in page.inside(row)[:_MOST_INSIDE] if 0 < one.size <= 5 * SHORT]


def _attributes_in(page: Outline, row: Element) -> list[Place]:
    return [place for one in [row, *page.inside(row)[:_MOST_INSIDE]] for place in Place.attributes_of(one)]
