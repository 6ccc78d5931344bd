"""The extensions' tools."""

from collections.abc import Sequence

from wakeful.store.transactions import Reader, Row
from wakeful.tools.tool import Definition

BUILT_IN: Sequence[Definition] = ()


def added_by_the_owner(db: Reader, agent: Row) -> Sequence[Definition]:
    """In a fixed order. It reads only the database, since a person is waiting for the first word."""
    return ()
