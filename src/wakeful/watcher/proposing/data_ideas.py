"""The ways to watch JSON, and the offers in a page's JSON-LD."""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from typing import Any

from wakeful.prose import clipped, counted, listed
from wakeful.watcher.proposing.proposals import Idea
from wakeful.watcher.proposing.structure.data_outline import collections, leaves
from wakeful.watcher.proposing.structure.tables import field_name
from wakeful.watcher.reading.documents.json_paths import find
from wakeful.watcher.reading.spec import Rows

_SAMPLE = 40
_MOST_FIELDS = 8
_NAMING = ("name", "title", "label", "slug", "sku", "key", "code", "id")
_WORTH_WATCHING = re.compile(r"price|amount|cost|stock|availab|status|version")
_RESTLESS = re.compile(r"(?:^|_)(?:updated|fetched|generated|timestamp|etag)")
_PRODUCTS = "$..[?@.offers && @.name]"
_OFFERS = "$..[?@['@type'] == 'Offer' && @.{key}]"
_IN_AN_OFFER = {
    "price": ("price", "lowPrice"),
    "currency": ("priceCurrency",),
    "availability": ("availability",),
}


def list_ideas(data: Any) -> Iterator[Idea]:
    for path, items in nlargest(20, collections(data).items(), key=lambda pair: len(pair[1])):
        fields = _fields(items[:_SAMPLE])
        if len(fields) > 1:
            name = field_name("".join(re.findall(r"\w+", path)[-1:])) or "items"
            label = f"{counted(len(items), 'item')} in {clipped(path.removesuffix('[*]'), 60)}"
            priced = any("price" in field for field in fields)
            yield Idea(
                "products" if priced else "table",
                label,
                path.partition("[*]")[0] if path.partition("[*]")[0] != "$" else None,
                {name: Rows(each=path, fields=fields)},
                about=" ".join([name, *fields]),
                weight=1 - path.count("[*]") / 5,
            )


def offer_ideas(blocks: list[Any]) -> Iterator[Idea]:
    """Several products, or several offers of one, as rows; or else the one offer."""
    for noun, each, key in [
        ("product", _PRODUCTS, "name"),
        *(("offer", _OFFERS, key) for key in ("name", "sku")),
    ]:
        each = each.format(key=key)
        items = find(each, blocks)
        if len(items) > 1 and (fields := _offer_fields(items[:_SAMPLE], "$..")):
            rows = Rows(each=each, fields={key: f"$.{key}", **fields})
            label = f"{counted(len(items), noun)} in the page's structured data"
            yield Idea("offers", label, extract={f"{noun}s": rows}, about=" ".join(fields))
            return
    if fields := _offer_fields([blocks], "$..offers.."):
        label = f"The {listed(list(fields))} in the page's structured data"
        yield Idea(
            "offers",
            label,
            extract=fields,
            about=" ".join(fields),
            weight=1 if "availability" in fields else 0,
        )


def _offer_fields(items: list[Any], prefix: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, properties in _IN_AN_OFFER.items():
        paths = (prefix + one for one in properties if any(find(prefix + one, item) for item in items))
        if path := next(paths, None):
            fields[name] = path
    return fields if "price" in fields else {}


def _fields(items: list[dict[str, Any]]) -> dict[str, str]:
    """The naming one first, and none if there is no such."""
    counts = Counter(path for item in items for path, text in islice(leaves(item), 100) if len(text) <= 200)
    named = {
        field_name(path): path for path, count in counts.items() if 2 * count > len(items) and "[" not in path
    }
    naming = (name for word in _NAMING for name in sorted(named, key=len) if name.endswith(word))
    key = next((name for name in naming if named[name].count(".") <= 2), None)
    if key is None:
        return {}
    others = sorted(
        (name for name in named if name and not _RESTLESS.search(name)),
        key=lambda name: not _WORTH_WATCHING.search(name),
    )
    return {name: named[name] for name in [key, *others][:_MOST_FIELDS]}
