"""The lists of like objects in JSON, and the paths to the values in it."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from wakeful.fetch.responses import Response
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.reading.documents.forms import unzipped
from wakeful.watcher.reading.documents.json_data import parse
from wakeful.watcher.reading.documents.json_lines import as_text
from wakeful.watcher.reading.readings import Unreadable

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_LONGEST_PATH = 300


def data_of(response: Response) -> Any:
    """Raises `Unreadable`."""
    return parse(unzipped(response).text)


def linked_data(page: Outline) -> list[Any]:
    """What `$` is on a web page."""
    blocks = []
    for script in page.tree.css('script[type*="ld+json" i]'):
        with suppress(Unreadable):
            blocks.append(parse(script.text()))
    return blocks


def collections(data: Any) -> dict[str, list[dict[str, Any]]]:
    """The objects in each array, or object of like objects, by the path that finds them all."""
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def walk(path: str, value: Any) -> None:
        if isinstance(value, list) or _is_table(value):
            items = value if isinstance(value, list) else value.values()
            for item in items:
                if isinstance(item, dict):
                    found[f"{path}[*]"].append(item)
                walk(f"{path}[*]", item)
        elif isinstance(value, dict) and len(path) < _LONGEST_PATH:
            for name, child in value.items():
                walk(step(path, name), child)

    walk("$", data)
    return found


def leaves(value: Any, path: str = "$") -> Iterator[tuple[str, str]]:
    """Each plain value, or array of them, with its path and as `extract` gives it."""
    if len(path) > _LONGEST_PATH:
        return
    if isinstance(value, dict):
        for name, child in value.items():
            yield from leaves(child, step(path, name))
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for place, item in enumerate(value):
            yield from leaves(item, f"{path}[{place}]")
    elif text := as_text(value, ordered=False):
        yield path, " ".join(text.split())


def branches(data: Any, is_known: Callable[[str], bool]) -> list[tuple[str, int, int]]:
    """Each object and array, inner ones first: its path, how many values it has, and how many are known."""
    found = []

    def walk(path: str, value: Any) -> tuple[int, int]:
        if not isinstance(value, dict | list) or len(path) > _LONGEST_PATH:
            return 1, is_known(as_text(value, ordered=True) or "")
        if isinstance(value, dict):
            counts = [walk(step(path, name), child) for name, child in value.items()]
        else:
            counts = [walk(f"{path}[{place}]", child) for place, child in enumerate(value)]
        totals = sum(count for count, _ in counts), sum(known for _, known in counts)
        found.append((path, *totals))
        return totals

    walk("$", data)
    return found


def step(path: str, name: str) -> str:
    return f"{path}.{name}" if _NAME.fullmatch(name) else f"{path}[{json.dumps(name, ensure_ascii=False)}]"


def _is_table(value: Any) -> bool:
    if (
        not isinstance(value, dict)
        or len(value) < 2
        or not all(isinstance(one, dict) for one in value.values())
    ):
        return False
    first, *others = value.values()
    return all(2 * len(first.keys() & other.keys()) > len(first) for other in others)
