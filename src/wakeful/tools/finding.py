"""The routine or the watch that a model means, by its id or by its name."""

from collections.abc import Mapping

import sqlalchemy as sa

from wakeful.errors import Invalid
from wakeful.prose import clipped, listed, nearest
from wakeful.routines.inventory import watch_name
from wakeful.store.tables import pages, routines, watches
from wakeful.store.transactions import Reader
from wakeful.watcher.addresses import essence

_OFFERED = 8


def find_routine(db: Reader, agent_id: str, wanted: str) -> str:
    """An agent has only its own routines."""
    rows = db.all(sa.select(routines.c.id, routines.c.name).where(routines.c.agent_id == agent_id))
    return the_one("routine", wanted, {row.id: row.name for row in rows})


def find_watch(db: Reader, project_id: str, wanted: str) -> str:
    """Also by its address."""
    query = sa.select(*watches.c["id", "name", "url"], pages.c.title).join_from(watches, pages)
    rows = db.all(query.where(watches.c.project_id == project_id))
    at_address = [row for row in rows if essence(row.url) == essence(wanted.strip())]
    names = {row.id: watch_name(row.name, row.title, row.url) for row in rows}
    return _only("watch", wanted, [row.id for row in at_address], names) or the_one("watch", wanted, names)


def the_one(noun: str, wanted: str, names: Mapping[str, str]) -> str:
    """The id of what has this id, this name, or these words in its name. `names` is by id."""
    words = " ".join(wanted.casefold().split()).strip("\"'“”")
    if words in names:
        return words
    whole = [id for id, name in names.items() if name.casefold() == words]
    partly = [id for id, name in names.items() if words and words in name.casefold()]
    if found := _only(noun, wanted, whole or partly, names):
        return found
    others = nearest(wanted, names.values()) or list(names.values())[:_OFFERED]
    hint = f"Use {listed([repr(name) for name in others], 'or')}." if others else "There are none."
    raise Invalid(f"There is no {noun} {clipped(wanted, 80)!r}. {hint}")


def require_exactly(wanted: str, id: str, name: str, *others: str) -> None:
    """What a person approved by a part of its name might by now be something else."""
    if wanted.strip().casefold() not in (one.casefold() for one in (id, name, *others)):
        raise Invalid(
            f"To delete something, give its whole name. If you mean {name!r}, call this again with that."
        )


def _only(noun: str, wanted: str, ids: list[str], names: Mapping[str, str]) -> str | None:
    if len(ids) > 1:
        choices = listed([f"{id} ({names[id]})" for id in ids[:_OFFERED]], "or")
        raise Invalid(f"{clipped(wanted, 80)!r} fits more than one {noun}. Give the id: {choices}.")
    return next(iter(ids), None)
