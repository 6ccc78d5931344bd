"""Putting ids in place of the words by which a sentence calls watches."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from wakeful.prose import listed
from wakeful.triggers.grammar.parser import Part
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.operators import MAX_VALUES
from wakeful.triggers.refusals import Refused
from wakeful.triggers.wording import quoted

_Found = TypeVar("_Found")

_MOST_OFFERED = 5
_PUBLISHES = re.compile(
    r"(?<![a-z])(?:blogs?|feeds?|rss|atom|opml|xml|news\w*|posts?|articles?|press|changelog|releases|updates"
    r"|journal|stories|substack)(?![a-z])",
    re.I,
)


def watch_ids(mention: Part, inventory: Inventory, *, for_posts: bool = False) -> list[str]:
    """A site stands for all of its watches, or for those on which a post can appear."""
    pages, site = watches_in(mention)
    if for_posts and (site or pages[1:]):
        if not (found := narrowed(mention, inventory, lambda key: _publishes(key, inventory))):
            raise not_watched("blog or feed", mention, inventory)
        return list(found)
    return list(narrowed(mention, inventory, lambda _: True))


def watches_in(mention: Part) -> tuple[list[str], list[str]]:
    return [*map(str, mention.values_of("pages"))], [*map(str, mention.values_of("site"))]


def narrowed(mention: Part, inventory: Inventory, find: Callable[[str], _Found]) -> Mapping[str, _Found]:
    """The mentioned watches in which something is found. The words must leave no choice among them."""
    for keys, most in zip(watches_in(mention), (1, MAX_VALUES), strict=True):
        if found := {key: result for key in keys if (result := find(key))}:
            if len(found) > most:
                raise which_watch(str(mention.values[0]), list(found), inventory)
            return found
    return {}


def _publishes(key: str, inventory: Inventory) -> bool:
    url, title = inventory.watched[key][:2] if key in inventory.watched else ("", "")
    return _PUBLISHES.search(f"{inventory.watches[key]} {title} {url}") is not None


def with_ids(said: Part, inventory: Inventory) -> Part:
    """Also inside an exception."""

    def replaced(part: Part) -> Part:
        if part.slot == "not":
            return with_ids(part, inventory)
        if part.slot != "watchId" or not part.parts():
            return part
        for_posts = "posts" in said.values
        ids = (key for one in part.parts() for key in watch_ids(one, inventory, for_posts=for_posts))
        return Part("watchId", tuple(ids))

    return Part(said.slot, tuple(replaced(one) if isinstance(one, Part) else one for one in said.items))


def which_watch(words: str, keys: Sequence[str], inventory: Inventory) -> Refused:
    names = [inventory.watches[key] for key in keys[:_MOST_OFFERED]]
    shown = (
        f"{quoted(name)} at {quoted(inventory.watched[key].url)}"
        if names.count(name) > 1 and key in inventory.watched
        else quoted(name)
        for key, name in zip(keys, names, strict=False)
    )
    return Refused(
        "routine_trigger_unknown_name",
        f"{quoted(words)} fits more than one watch. Name the one that you mean, or give its address: "
        f"{some_of(shown, len(keys), 'or')}.",
    )


def not_watched(page: str, mention: Part, inventory: Inventory) -> Refused:
    return Refused(
        "routine_trigger_needs_watch",
        f"No {page} of {quoted(mention.values[0])} is watched, only {names_of(mention, inventory)}. "
        "Add a watch for the page, then name the watch here.",
    )


def names_of(mention: Part, inventory: Inventory) -> str:
    pages, site = watches_in(mention)
    return some_of((quoted(inventory.watches[key]) for key in site or pages), len(site or pages), "and")


def some_of(names: Iterable[str], count: int, last: str) -> str:
    shown = [name for name, _ in zip(names, range(_MOST_OFFERED), strict=False)]
    return listed([*shown, *([f"{count - len(shown):,} more"] if count > len(shown) else [])], last)
