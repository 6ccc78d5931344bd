"""A page's JSON-LD and microdata, read into items of one shape."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from wakeful.checks.pages import Page
from wakeful.fetch.urls import resolve_if_valid

_SCHEMA = re.compile(r"^(?:https?://(?:www\.)?schema\.org/|schema:)")
_WRAPPER = re.compile(r"\A(?:/[/*] ?)?<!\[CDATA\[(?: ?\*/)?|(?:/[/*] ?)?\]\]>(?: ?\*/)?\Z")
_LOOSE = "[itemtype]:not([itemscope]), body [itemprop]:not(meta, link, [itemscope], [itemscope] *)"
_VALUE_IN = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("img", "audio", "video", "source", "iframe", "embed"), "src"),
    **{"time": "datetime", "data": "value", "meter": "value", "object": "data"},
}


class Fault(NamedTuple):
    rule: str
    cause: str = ""
    detail: str = ""


@dataclass(eq=False)
class Item:
    id: str = ""
    types: list[str] = field(default_factory=list)
    fields: dict[str, list["Item | str"]] = field(default_factory=dict)
    """Without blank values."""
    holders: list[tuple["Item", str]] = field(default_factory=list)
    """The items that have this one as a value, and in which field."""

    def add(self, name: str, value: "Item | str") -> None:
        if value:
            self.fields.setdefault(_SCHEMA.sub("", name), []).append(value)
        if isinstance(value, Item):
            value.holders.append((self, _SCHEMA.sub("", name)))

    def text(self, name: str) -> str:
        return next((value for value in self.fields.get(name, ()) if isinstance(value, str)), "")

    def items(self, name: str) -> list["Item"]:
        return [value for value in self.fields.get(name, ()) if isinstance(value, Item)]


class Markup:
    """Nodes that share an `@id` are one item, whichever blocks they are in."""

    def __init__(self, page: Page) -> None:
        self.items: list[Item] = []
        self.faults: list[Fault] = []
        self._page = page
        self._by_id: dict[str, Item] = {}
        self._scopes: dict[int, Item] = {}
        for number, script in enumerate(page.tree.css('script[type*="ld+json" i]'), 1):
            self._read_block(number, script.text())
        for scope in page.tree.css('[itemscope][itemtype*="schema.org"]'):
            self._scopes[scope.mem_id] = self._new_item(scope)
        # With itemref, an item may borrow properties from anywhere.
        if (node := page.tree.css_first(_LOOSE)) and not page.tree.css_first("[itemref]"):
            said = (
                f"<{node.tag} itemtype>"
                if "itemtype" in node.attributes
                else f'itemprop="{node.attrs.sget("itemprop")[:60]}"'
            )
            self.faults.append(Fault("itemscope-missing", "", f"{said} has no itemscope"))
        if self._scopes:
            self._read_microdata()

    def _read_block(self, number: int, source: str) -> None:
        if not (source := _WRAPPER.sub("", source.strip())).strip():
            return
        try:
            data = json.loads(source, strict=False, parse_int=str, parse_float=str, parse_constant=str)
            for node in data if isinstance(data, list) else [data]:
                self._read_top(node, f"block {number}")
        except json.JSONDecodeError as error:
            near = " ".join(source[max(error.pos - 40, 0) : error.pos + 20].split())
            place = f"block {number}, line {error.lineno}, column {error.colno}"
            self.faults.append(Fault("syntax", "", f"{place}: {error.msg.removesuffix(' at')}, near {near}"))
        except RecursionError:
            self.faults.append(Fault("syntax", "", f"block {number} is nested too deeply"))

    def _read_top(self, node: Any, place: str) -> None:
        if not isinstance(node, dict) or not node:
            return
        graph = [one for one in _many(node.get("@graph")) if isinstance(one, dict)]
        context = node.get("@context") or [one["@context"] for one in graph if "@context" in one]
        if not context and not str(node.get("@type")).startswith("http"):
            self.faults.append(Fault("context-missing", "", place))
        elif not context or "schema.org" in str(context).lower():
            for one in [node, *graph]:
                if one.keys().isdisjoint(("@type", "type", "@id", "@graph")):
                    self.faults.append(Fault("type-missing", "", place))
                self._value(one)

    def _value(self, node: Any) -> Item | str:
        if not isinstance(node, dict):
            return "" if node is None else str(node).strip()
        if "@value" in node:
            return self._value(node["@value"])
        id = self._absolute(str(node.get("@id") or ""))
        if (item := self._by_id.get(id)) is None:
            self.items.append(item := Item(id))
            if id:
                self._by_id[id] = item
        item.types += [_SCHEMA.sub("", str(name)) for name in _many(node.get("@type") or node.get("type"))]
        for name, values in node.items():
            for value in () if name.startswith("@") else _many(values):
                item.add(name, self._value(value))
        return item

    def _absolute(self, id: str) -> str:
        address, mark, fragment = id.partition("#")
        if not id or id.startswith("_:"):
            return id
        return (resolve_if_valid(self._page.base, address) or address) + mark + fragment

    def _new_item(self, scope: LexborNode) -> Item:
        types = [_SCHEMA.sub("", name).rstrip("/") for name in scope.attrs.sget("itemtype").split()]
        self.items.append(item := Item(types=types))
        return item

    def _read_microdata(self) -> None:
        tree = self._page.tree
        borrowers = {
            id: self._scopes[scope.mem_id]
            for scope in tree.css("[itemref]")
            if scope.mem_id in self._scopes
            for id in scope.attrs.sget("itemref").split()
        }
        left: list[tuple[LexborNode, Item | None]] = [(tree.root, None)] if tree.root else []
        while left:
            node, owner = left.pop()
            attributes = node.attributes
            inner = owner = borrowers.get(attributes.get("id") or "", owner)
            value: Item | None = None
            if "itemscope" in attributes:
                inner = value = self._scopes.get(node.mem_id) or self._new_item(node)
            for name in (attributes.get("itemprop") or "").split():
                if owner:
                    owner.add(name, value or _microdata_value(node))
            left += [(child, inner) for child in node.iter() if child.is_element_node][::-1]


def _microdata_value(node: LexborNode) -> str:
    written = node.attrs.sget("content") or node.attrs.sget(_VALUE_IN.get(node.tag or "", "content"))
    return " ".join((written or node.text()).split())[:300]


def _many(value: Any) -> list[Any]:
    if isinstance(value, dict) and "@list" in value:
        value = value["@list"]
    return value if isinstance(value, list) else [] if value is None else [value]
