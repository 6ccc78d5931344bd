"""What the main branch holds: counted whole at first, and then followed from change to change."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence

from wakeful.projects.repository.mirrors import Mirror
from wakeful.shapes import Shape
from wakeful.sources.git.files import Contents
from wakeful.sources.git.history import Change, File, list_files
from wakeful.sources.git.ledger import Broken, Ledger, News
from wakeful.sources.git.progress import Stage
from wakeful.sources.git.sites import Site, settings_at
from wakeful.sources.git.steps import Work
from wakeful.sources.git.survey import find_sites, read_files
from wakeful.triggers.events import Actor

FILES_AT_ONCE = 500


class Stock(Shape):
    sites: list[Site] = []
    faults: dict[str, str] = {}
    """Of the sites' settings, by path."""
    counts: dict[str, int] = {}
    broken: dict[str, Broken] = {}


async def take_stock(mirror: Mirror, head: str, before: Stock) -> tuple[Stock, list[News]]:
    """With what stands, as if it had all just been made."""
    standing: list[News] = []

    async def keep(some: list[News]) -> None:
        standing.extend(some)

    return await take_stock_in_shares(mirror, head, before, keep), standing


async def take_stock_in_shares(
    mirror: Mirror, head: str, before: Stock, keep: Callable[[list[News]], Awaitable[None]]
) -> Stock:
    files = await list_files(mirror, head)
    sites, faults = await find_sites(mirror, files, before.sites)
    ledger = Ledger({}, {})
    for start in range(0, len(files), FILES_AT_ONCE):
        if readings := await read_files(mirror, files[start : start + FILES_AT_ONCE], sites):
            made = [Change(None, file) for file in readings]
            standing = await asyncio.to_thread(ledger.take, made, {}, readings, Work(Actor(), {}))
            await keep([*standing, *_form_fields(readings.values())])
    return Stock(sites=sites, faults=faults, counts=+ledger.counts, broken=ledger.broken)


async def follow(
    mirror: Mirror, head: str, before: Stock, stages: Sequence[Stage]
) -> tuple[Stock, list[News], list[News]]:
    """With what the inventory has yet to learn, and the news."""
    changes = [change for stage in stages for change in stage.changes]
    sites, faults = before.sites, before.faults
    if not sites or any(map(_may_change_sites, changes)):
        sites, faults = await find_sites(mirror, await list_files(mirror, head), before.sites)
    last_good = [File(*one.last_good) for one in before.broken.values() if one.last_good]
    new_files = [change.new for change in changes if change.new]
    new = await read_files(mirror, new_files, sites)
    old = await read_files(mirror, [*(change.old for change in changes if change.old), *last_good], sites)
    if before.sites and sites != before.sites:
        # What went is known by the name that it had: its language may have gone with it.
        staying = {file.path for file in new_files}
        old |= await read_files(mirror, [file for file in old if file.path not in staying], before.sites)
    ledger, news = Ledger(before.counts, before.broken), []
    for stage in stages:
        news += stage.news
        news += await asyncio.to_thread(ledger.take, stage.changes, old, new, stage.work)
    if before.sites and sites != before.sites:
        # Files that did not change may now be other entries.
        stock, standing = await take_stock(mirror, head, before)
        return stock.model_copy(update={"broken": _still(stock, ledger)}), standing, news
    stock = Stock(sites=sites, faults=faults, counts=+ledger.counts, broken=ledger.broken)
    return stock, _form_fields(new.values()), news


def _may_change_sites(change: Change) -> bool:
    """A site is known by its settings, and by the names of its files."""
    old, new = change
    return not old or not new or old.path != new.path or settings_at(new.path) is not None


def _still(stock: Stock, ledger: Ledger) -> dict[str, Broken]:
    return {path: ledger.broken.get(path, broken) for path, broken in stock.broken.items()}


def _form_fields(readings: Iterable[Contents | str]) -> list[News]:
    """The inventory learns a form's fields from its answers."""
    return [
        News("form.submitted", {"formId": name, "answers": dict.fromkeys(fields, "")})
        for contents in readings
        if isinstance(contents, Contents)
        for name, fields in contents.form_fields.items()
    ]
