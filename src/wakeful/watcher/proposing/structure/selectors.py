"""Short selectors for given elements. Each is tried on the page before it is given out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from wakeful.watcher.proposing.structure.elements import Element, squashed
from wakeful.watcher.proposing.structure.hooks import generated_hooks, hooks, identifier, lasting_hooks
from wakeful.watcher.proposing.structure.outline import Outline

SAMPLE = 40
"""How many rows a field's selector is tried on."""

_MOST_TRIES = 60
_MOST_EXAMPLES = 8
_MOST_ANCHORS = 4
_FARTHEST_SIBLING = 30

Merit = Callable[[Sequence[Element | None]], float]


def selector_for(page: Outline, targets: Sequence[Element], within: Element | None = None) -> str | None:
    """One that finds `targets` and nothing else."""
    scope = within or page.body
    return _first_exact(page, _all_options(page, targets, scope), targets, scope)


def lasting_selector(page: Outline, element: Element) -> str | None:
    """One that leans on neither position nor looks."""
    return _first_exact(page, _lasting_options([element], page.body), [element], page.body)


def named_part(page: Outline, element: Element) -> tuple[Element, str]:
    """The nearest element, from this one outwards, that has a lasting selector, and that selector."""
    marked = (one for one in element.lineage() if lasting_hooks(one) and one is not page.body)
    for one in islice(marked, _MOST_ANCHORS):
        if selector := lasting_selector(page, one):
            return one, selector
    return page.body, "body"


def best_field(
    page: Outline, rows: Sequence[Element], examples: Iterable[tuple[Element, Element]], merit: Merit
) -> str | None:
    """Of the selectors that find an example in its row, the one whose finds in all rows have most merit."""
    tried = islice(examples, _MOST_EXAMPLES)
    options = [one for row, example in tried for one in _all_options(page, [example], row)]
    merits = {one: merit([page.first(one, row) for row in rows]) for one in dict.fromkeys(options)}
    return max((one for one in merits if merits[one] > 0), key=merits.__getitem__, default=None)


def field_for(page: Outline, targets: Mapping[Element, Element]) -> str | None:
    """The selector that finds in each row what `targets` has for it, or does so in the most rows."""
    sample = dict(islice(targets.items(), SAMPLE))
    usual = _agreeing_field(page, sample)
    if usual is None:
        return None
    # A highlighted row may be built another way.
    left = {row: target for row, target in sample.items() if page.first(usual, row) is None}
    other = _agreeing_field(page, left)
    if other and all(
        page.first(f"{usual}, {other}", row) is page.first(usual, row) for row in sample if row not in left
    ):
        return f"{usual}, {other}"
    return usual


def _agreeing_field(page: Outline, targets: Mapping[Element, Element]) -> str | None:
    def agreement(finds: Sequence[Element | None]) -> float:
        return sum(
            _same_text(found, target) for found, target in zip(finds, targets.values(), strict=True) if found
        )

    return best_field(page, list(targets), targets.items(), agreement)


def _same_text(found: Element, target: Element) -> bool:
    if found is target or found.size > 2 * target.size + 20:
        return found is target
    return (found.holds(target) or target.holds(found)) and squashed(found.text) == squashed(target.text)


def position_of(page: Outline, element: Element) -> str | None:
    """The element among its siblings. `None` if no selector can find it quickly."""
    tag = identifier(element.tag)
    if element.position == 1:
        return f"{tag}:first-child"
    if not page.crowded:
        return f"{tag}:nth-child({element.position})"
    # For each element of the page, `:nth-child` counts all the siblings before it.
    return (
        f":first-child{'+*' * (element.position - 2)}+{tag}"
        if element.position <= _FARTHEST_SIBLING
        else None
    )


def _first_exact(
    page: Outline, options: Iterable[str], targets: Sequence[Element], scope: Element
) -> str | None:
    wanted = set(targets)
    return next((one for one in options if set(page.find(one, scope)) == wanted), None)


def _all_options(page: Outline, targets: Sequence[Element], scope: Element) -> Iterator[str]:
    yield from islice(_by_marks(targets, scope), _MOST_TRIES)
    yield from _by_position(page, targets, scope)
    yield from _shared(targets, generated_hooks)


def _by_marks(targets: Sequence[Element], scope: Element) -> Iterator[str]:
    yield from _lasting_options(targets, scope)
    first = targets[0]
    tag = identifier(first.tag)
    yield tag
    for anchor, hook in _anchors(targets, scope):
        yield f"{hook} {tag}"
        yield " > ".join([hook, *(identifier(one.tag) for one in _way_down(anchor, first))])
    inner = _shared(
        targets, lambda one: [hook for child in one.children[:5] for hook in lasting_hooks(child)]
    )
    yield from (f"{tag}:has(> {hook})" for hook in inner[:3])
    own = _shared(targets, hooks)
    yield from own
    if len(targets) == 1 and (before := first.previous):
        yield from (f"{hook} + {tag}" for hook in lasting_hooks(before)[:2])
    parents = [one.parent for one in targets if one.parent]
    yield from (f"{hook} > {tag}" for hook in _shared(parents, hooks))
    classes = [hook for hook in own if hook.startswith(".")]
    yield tag + "".join(classes[:3])
    if len(targets) > 1 or tag == "tr":
        # All but a header or a footnote, which has other cells, fewer of them, or only comes first.
        cells = _shared(targets, lambda one: [identifier(child.tag) for child in one.children[-1:]])
        yield from (f"{tag}:has(> {way})" for cell in cells for way in (cell, f"* + {cell}"))
        yield from (f"{hook} + {hook}" for hook in own[:3])


def _lasting_options(targets: Sequence[Element], scope: Element) -> Iterator[str]:
    own = _shared(targets, lasting_hooks)[:5]
    yield from own
    yield from (identifier(targets[0].tag) + hook for hook in own if hook[0] in ".[")
    yield from (f"{outer} {hook}" for _, outer in _anchors(targets, scope) for hook in own[:2])


def _by_position(page: Outline, targets: Sequence[Element], scope: Element) -> Iterator[str]:
    """From the shortest to the whole way down from `scope`."""
    first, alone = targets[0], len(targets) == 1
    steps: list[str] = []
    for one in reversed(_way_down(scope, first)):
        step = (
            position_of(page, one)
            if alone or (one is not first and one.holds(targets[-1]))
            else identifier(one.tag)
        )
        if step is None:
            return
        steps.insert(0, step)
        if len(steps) <= _MOST_ANCHORS or one.parent is scope:
            assert one.parent
            starts = [
                *lasting_hooks(one.parent)[:1],
                *([identifier(scope.tag)] if one.parent is scope else []),
            ]
            # Only within a row is a position alone telling enough.
            yield from [step] if len(steps) == 1 and scope is not page.body and alone else []
            yield from (" > ".join([start, *steps]) for start in starts)


def _anchors(targets: Sequence[Element], scope: Element) -> list[tuple[Element, str]]:
    """The nearest lasting hooks above the first target, as far as `scope`."""
    above = reversed([scope, *_way_down(scope, targets[0])][:-1])
    return list(islice(((one, hook) for one in above for hook in lasting_hooks(one)[:2]), _MOST_ANCHORS))


def _way_down(top: Element, element: Element) -> list[Element]:
    return [one for one in element.lineage() if one.depth > top.depth][::-1]


def _shared(elements: Sequence[Element], hooks_of: Callable[[Element], list[str]]) -> list[str]:
    each = [hooks_of(one) for one in elements[:SAMPLE]]
    return [hook for hook in each[0] if all(hook in others for others in each)] if each else []
