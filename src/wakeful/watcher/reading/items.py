"""Marking the lists of a page, so that a new order can be told from a change."""

import re

from selectolax.lexbor import LexborNode

from wakeful.fetch.text import BLOCKS, BREAK, END, ITEM, LIST

NEW_LIST, OPEN, CLOSE = (f"{BREAK}{mark}{BREAK}" for mark in (LIST, ITEM, END))
_LISTS = frozenset({"ul", "ol", "menu", "select", "optgroup", "tbody", "dl"})
_CARDS = frozenset({"div", "article", "section", "figure", "details", "blockquote", "form"})
_FIRST_IN_A_LINKED_CARD = frozenset({"div", "h2", "h3", "h4", "p", "article", "figure"})
_NO_WRAPPERS = BLOCKS | {"td", "th", "body"}
_GRID_CELL = re.compile(r"cell|col|value|label|line|\bt[dh]\b")


def mark_items(blocks: list[LexborNode]) -> None:
    """Put marks around the items among a page's blocks."""
    cards: dict[int, LexborNode] = {}
    for node in blocks:
        tag = node.tag
        if tag in _FIRST_IN_A_LINKED_CARD and (parent := node.parent) and parent.tag not in _NO_WRAPPERS:
            cards[parent.mem_id] = parent
        if tag in ("li", "option") or (tag == "tr" and not _is_heading_row(node)):
            _enclose(node, node)
        elif tag in _CARDS:
            cards[node.mem_id] = node
        elif tag in _LISTS:
            node.insert_before(NEW_LIST)
            node.insert_after(NEW_LIST)
            for first, last in _terms(node) if tag == "dl" else ():
                _enclose(first, last)
    for run in _runs(list(cards.values())):
        run[0].insert_before(NEW_LIST)
        run[-1].insert_after(NEW_LIST)
        for card in run:
            _enclose(card, card)


def _enclose(first: LexborNode, last: LexborNode) -> None:
    first.insert_before(OPEN)
    last.insert_after(CLOSE)


def _is_heading_row(row: LexborNode) -> bool:
    """Such a row parts a table into lists, and a move from one to another is a change."""
    cells = [cell for cell in row.iter() if cell.tag == "td"]
    return not cells or (len(cells) == 1 and "colspan" in cells[0].attrs)


def _terms(definitions: LexborNode) -> list[tuple[LexborNode, LexborNode]]:
    """The first and last element of each term with its definitions."""
    groups: list[tuple[LexborNode, LexborNode]] = []
    for child in definitions.iter():
        if child.tag == "dt" and (not groups or groups[-1][1].tag == "dd"):
            groups.append((child, child))
        elif child.tag in ("dt", "dd") and groups:
            groups[-1] = (groups[-1][0], child)
    return groups if len(groups) > 1 else []


def _runs(cards: list[LexborNode]) -> list[list[LexborNode]]:
    """Siblings that follow each other and are alike."""
    runs: list[list[LexborNode]] = []
    latest: dict[int, list[LexborNode]] = {}
    for card in cards:
        parent = card.parent.mem_id if card.parent else 0
        run = latest.get(parent)
        if run and _are_alike(run[-1], card):
            run.append(card)
        else:
            latest[parent] = [card]
            runs.append(latest[parent])
    return [run for run in runs if len(run) > 1]


def _are_alike(first: LexborNode, second: LexborNode) -> bool:
    if first.tag != second.tag:
        return False
    one, other = first.attrs.sget("class"), second.attrs.sget("class")
    if one == other and (first.tag != "div" or (one and not _GRID_CELL.search(one))):
        return True
    # A bare line, or a cell of a grid, means something only by its place.
    akin = one == other or not set(one.split()).isdisjoint(other.split())
    return akin and _has_parts(first) and _has_parts(second)


def _has_parts(card: LexborNode) -> bool:
    children = [child for child in card.iter() if child.is_element_node]
    return len(children) > 1 or any(child.tag in _CARDS or child.tag == "a" for child in children)
