"""Whose work a commit, a merge or a publish is."""

from collections.abc import Mapping, Sequence

from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.events import Actor, Event


class Authors:
    """What a project's agents have proposed, to know it again however it was merged."""

    def of(self, commit: str, message: str, blobs: Mapping[str, str | None] | None = None) -> Actor | None:
        """None for a person's commit. `blobs` has each changed path's new blob id, or None if it went."""
        return None


def load_authors(db: Reader, project_id: str) -> Authors:
    return Authors()


def attributed(tx: Transaction, project_id: str, arrived: Sequence[Event]) -> list[Event]:
    """The events, with a routine as the actor of those that tell of its work."""
    return list(arrived)
