"""The prompt: first the part that never changes, so that a provider's prefix cache can hold it."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from secrets import token_hex
from string import Template
from typing import get_args

from rapidfuzz import fuzz, utils

from wakeful.models.fences import fenced
from wakeful.triggers.catalog import KINDS, Kind, field_paths
from wakeful.triggers.drafts.draft import Op
from wakeful.triggers.drafts.watches import watches_near
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.wording import one_line, spoken

MOST_NAMES = 12
"""Of each sort, and of the fields of each name."""
MOST_DETAILED = 3
MOST_KEYS = 8

# Sentences hardly ever name these, and a small model fills in any field that it is shown.
_RARELY_MEANT = ("url", "commit", "entryId", "reason", "kind", "diff", "values.<key>.before")


@cache
def instructions() -> str:
    template = Template((files("wakeful.triggers.drafts") / "prompt.md").read_text(encoding="utf-8"))
    return template.substitute(
        kinds="\n".join(map(_kind_line, KINDS.values())),
        actions=", ".join(KINDS["content.changed"].fields["action"].choices),
        outcomes=", ".join(KINDS["routine.finished"].fields["outcome"].choices),
        ops=", ".join(get_args(Op)),
    )


def _kind_line(kind: Kind) -> str:
    fields = " ".join(path for path in field_paths(kind) if path not in _RARELY_MEANT)
    return f"{kind.name} ({kind.subject} {kind.happens}) {fields}".rstrip()


def message_for(text: str, inventory: Inventory) -> str:
    def with_fields(fields_by_name: dict[str, list[str]]) -> list[str]:
        return [
            f"{name} ({' '.join(_nearest(fields, text))})" if (fields := fields_by_name[name]) else name
            for name in _nearest(fields_by_name, text)
        ]

    known = {
        "contentType": with_fields(inventory.content_types),
        "formId": with_fields(inventory.forms),
        "locale": _nearest(inventory.locales, text),
        "routineId": _nearest(inventory.routines.values(), text),
        "watchId": _watches(text, inventory),
    }
    # Names are learned from events, which anyone may have written, so they are inside the fence too.
    lines = [f"{field}: {one_line(', '.join(names), 2000)}" for field, names in known.items() if names]
    return fenced("\n".join([*lines, "", f"Sentence: {text}"]), token_hex(4))


def _watches(text: str, inventory: Inventory) -> list[str]:
    """The likeliest few come with their site and the keys of their values."""
    shown: list[str] = []
    for key in watches_near(text, inventory)[:MOST_NAMES]:
        name, page = one_line(inventory.watches[key]), inventory.watched.get(key)
        if page and len(shown) < MOST_DETAILED:
            keys = (one_line(one, 60) for one in _nearest(page.keys or page.fields, text)[:MOST_KEYS])
            name += f" ({'; '.join([one_line(page.url, 60), *keys])})"
        shown.append(name)
    return shown


def _nearest(names: Iterable[str], text: str) -> list[str]:
    def likeness(name: str) -> float:
        return fuzz.partial_ratio(spoken(name), text, processor=utils.default_process)

    return sorted(names, key=likeness, reverse=True)[:MOST_NAMES]
