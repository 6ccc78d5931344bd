"""What is stored of a watch, unpacked for a person to see."""

from typing import Literal

from pydantic import Field

from wakeful.shapes import Shape
from wakeful.store.database import Database
from wakeful.store.tables import sightings, watches
from wakeful.store.transactions import Reader
from wakeful.watcher.apart import Apart
from wakeful.watcher.history import Series, Sighting, series_of, sighting_of, whole_history
from wakeful.watcher.pages import load_packed
from wakeful.watcher.reading.readings import Form
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.unpacking import LINES_SHOWN, VALUES_SHOWN, diff_of, glance_at


class Current(Shape):
    form: Form | None = Field(None, description="Null until the watch has a baseline.")
    values: dict[str, str] = Field({}, description=f"The first {VALUES_SHOWN:,}.")
    value_count: int = 0
    lines: list[str] = Field([], description=f"The first {LINES_SHOWN:,}.")
    line_count: int = 0


class Piece(Shape):
    kind: Literal["same", "added", "removed"]
    text: str


class SightingWithDiff(Sighting):
    hunks: list[list[list[Piece]]] = Field([], description="Each hunk is rows, and each row is pieces.")
    lines_left_out: int = 0


async def current(db: Database, apart: Apart, watch_id: str) -> Current:
    packed = await db.read(lambda db: load_packed(db, db.get(watches, watch_id).reading_id))
    return Current(**await apart(glance_at, packed)) if packed else Current()


async def series(db: Database, apart: Apart, watch_id: str) -> list[Series]:
    values = (await current(db, apart, watch_id)).values
    return await db.read(lambda db: series_of(whole_history(db, watch_id), values))


async def sighting_with_diff(db: Database, apart: Apart, sighting_id: str) -> SightingWithDiff:
    sighting, spec, before, after = await db.read(_load, sighting_id)
    if not (before and after):
        return SightingWithDiff(**dict(sighting))
    diff = await apart(diff_of, before, after, spec)
    hunks = [[[Piece.of(piece) for piece in row] for row in hunk] for hunk in diff.hunks]
    return SightingWithDiff(**dict(sighting), hunks=hunks, lines_left_out=diff.left_out)


def _load(db: Reader, sighting_id: str) -> tuple[Sighting, Spec, bytes | None, bytes | None]:
    row = db.get(sightings, sighting_id)
    spec = Spec.stored(db.get(watches, row.watch_id).spec)
    return sighting_of(row), spec, load_packed(db, row.before_id), load_packed(db, row.after_id)
