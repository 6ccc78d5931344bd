"""CPU for a changed page: Wakeful, changedetection.io and urlwatch take turns on the same pages."""

import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from benchmarks.watcher.meters import spread
from benchmarks.watcher.pages import Folder, Page, line_of, mean_kb
from benchmarks.watcher.peers import CHANGEDETECTION, URLWATCH, Urls, changedetection, urlwatch
from benchmarks.watcher.sites import Sites, hosting
from benchmarks.watcher.watching import Watching, watching

BANDS_KB = (10, 30), (30, 100), (100, 300), (300, 1000)
SCHEDULED, BY_HAND = "Wakeful, scheduled", "Wakeful, by hand"
WHOLE = "10-1000"
GOALS = {CHANGEDETECTION: 1 / 10, URLWATCH: 1 / 3}

Costs = dict[str, dict[str, list[float]]]
"""Seconds of CPU for all the pages of a band: by tool, by band, by round."""


class Tool(Protocol):
    async def check(self, band: str, line: str) -> float:
        """The seconds of CPU to check a band's pages. Asserts that it found `line` on each."""


@dataclass(frozen=True)
class Wakeful:
    watching: Watching
    ids: Mapping[str, Sequence[str]]
    by_hand: bool

    async def check(self, band: str, line: str) -> float:
        began = self.watching.cpu_seconds
        if self.by_hand:
            for id in self.ids[band]:
                await self.watching.check(id, "content")
        else:
            self.watching.make_due(self.ids[band])
            await self.watching.none_due()
        spent = self.watching.cpu_seconds - began
        server, project = self.watching.server, self.watching.project
        events = await server.call("GET", f"{project}/events?limit={len(self.ids[band])}")
        told = {event["watchId"] for event in events["items"] if f"+ {line}" in event["diff"]}
        assert told == set(self.ids[band]), events
        return spent


@asynccontextmanager
async def wakeful(sites: Sites, urls: Urls, select: str, *, by_hand: bool) -> AsyncIterator[Wakeful]:
    async with watching(sites) as ours:
        ids = {band: [await ours.add({"url": url, "select": select}) for url in urls[band]] for band in urls}
        for band in urls:
            for id in ids[band]:
                await ours.check(id, "baseline")
        yield Wakeful(ours, ids, by_hand)


async def compare(folder: Folder, per_band: int, rounds: int, keep_alive: bool, all_roots: bool) -> None:
    bands = {f"{least}-{most}": folder.sample(per_band, least, most) for least, most in BANDS_KB}
    # The pages of the whole range as the folder has them, where most are small.
    bands[WHOLE] = [replace(page, name=f"any-{page.name}") for page in folder.sample(4 * per_band, 10, 1000)]
    async with AsyncExitStack() as stack:
        sites = stack.enter_context(hosting(keep_alive=keep_alive))
        if all_roots:
            sites.trust_the_usual_roots()
        for pages in bands.values():
            sites.publish(pages, 0)
        urls = {band: [sites.url(page.name) for page in pages] for band, pages in bands.items()}
        start = stack.enter_async_context
        tools: dict[str, Tool] = {
            SCHEDULED: await start(wakeful(sites, urls, folder.select, by_hand=False)),
            BY_HAND: await start(wakeful(sites, urls, folder.select, by_hand=True)),
            CHANGEDETECTION: await start(changedetection(urls, folder.select)),
            URLWATCH: await start(urlwatch(urls, folder.select, sites.authority)),
        }
        costs = await _measure(sites, bands, tools, rounds)
    print(f"CPU a changed page in ms, for the whole process tree: the median of {rounds} rounds, and range")
    for band, pages in bands.items():
        _report(f"{band} KB", pages, {name: by_band[band] for name, by_band in costs.items()})


async def _measure(sites: Sites, bands: dict[str, list[Page]], tools: dict[str, Tool], rounds: int) -> Costs:
    """The first change is not counted, since a tool may load code for it."""
    costs: Costs = {name: {band: [] for band in bands} for name in tools}
    for number in range(rounds + 1):
        print(f"Round {number}" if number else "Warming up", file=sys.stderr)
        for band, pages in bands.items():
            sites.publish(pages, number + 1)
            for name, tool in tools.items():
                spent = await tool.check(band, line_of(number + 1))
                if number:
                    costs[name][band].append(spent)
    return costs


def _report(title: str, pages: list[Page], costs: dict[str, list[float]]) -> None:
    print(f"\n{title}: {len(pages)} pages, {mean_kb(pages):.0f} KB on average")
    for name, spent in costs.items():
        row = f"  {name.replace('==', ' '):28}{spread(spent, 1000 / len(pages)):32}"
        if name in GOALS:
            ratios = [ours / theirs for ours, theirs in zip(costs[SCHEDULED], spent, strict=True)]
            row += f"scheduled ÷ this: {spread(ratios, 1, digits=3)}, goal {GOALS[name]:.3f}"
        print(row.rstrip())
