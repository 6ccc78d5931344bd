"""Many watches that are all due at once, while a client keeps calling the API."""

import asyncio
import random
import statistics
import time
from collections import Counter
from collections.abc import Sequence

from benchmarks.engine import flood
from benchmarks.watcher.meters import tree_megabytes
from benchmarks.watcher.pages import Folder, mean_kb
from benchmarks.watcher.sites import hosting
from benchmarks.watcher.watching import Watching, watching

REQUESTS_A_SECOND = 20
WAVES = {"baseline": 0, "content": 1, "unchanged": 1}
"""The result that every watch must have, and the edition of the pages that leads to it."""


async def many(folder: Folder, watches: int, hosts: int) -> None:
    pages, ids = folder.sample(200, 10, 1000), []
    with hosting(hosts, keep_alive=True) as sites:
        async with watching(sites) as ours:

            async def add(number: int) -> None:
                url = sites.url(f"{pages[number // hosts % len(pages)].name}?copy={number}", number)
                ids.append(await ours.add({"url": url, "select": folder.select}))

            await flood(watches, add, senders=8)
            watched = [pages[number // hosts % len(pages)] for number in range(watches)]
            print(f"{watches:,} watches on {hosts} hosts, {mean_kb(watched):.0f} KB on average", flush=True)
            for result, edition in WAVES.items():
                sites.publish(pages, edition)
                await _wave(ours, ids, result)


async def _wave(ours: Watching, ids: Sequence[str], result: str) -> None:
    waits: list[float] = []
    memory: list[tuple[float, float]] = []
    ours.make_due(ids)
    began, cpu = time.perf_counter(), ours.cpu_seconds
    async with asyncio.TaskGroup() as group:
        done = group.create_task(ours.none_due(every=0.25))
        group.create_task(_sample_memory(ours, done, memory))
        # Requests leave on time however slow the answers are, so that a stall counts for all that it delays.
        while not done.done():
            group.create_task(_call(ours, random.choice(ids), waits))
            await asyncio.sleep(1 / REQUESTS_A_SECOND)
    seconds, cpu = time.perf_counter() - began, ours.cpu_seconds - cpu

    found = Counter((watch["result"], watch["reason"]) for watch in await ours.all())
    assert found == {(result, None): len(ids)}, found
    pss, rss = map(max, zip(*memory, strict=True))
    median, slow = (statistics.quantiles(waits, n=100, method="inclusive")[at] * 1000 for at in (49, 98))
    print(
        f"{result:10} {len(ids) / seconds:,.0f} checks a second, {cpu / len(ids) * 1000:.1f} ms of CPU each "
        f"with the API's; peak {pss:.0f} MB PSS, {rss:.0f} MB RSS; API p50 {median:.0f} ms, "
        f"p99 {slow:.0f} ms, slowest {max(waits) * 1000:.0f} ms of {len(waits):,}",
        flush=True,
    )


async def _sample_memory(ours: Watching, done: asyncio.Task[None], memory: list[tuple[float, float]]) -> None:
    while not done.done():
        memory.append(await asyncio.to_thread(tree_megabytes, ours.server.process))
        await asyncio.sleep(0.25)


async def _call(ours: Watching, watch_id: str, waits: list[float]) -> None:
    lists = f"{ours.project}/watches", f"{ours.project}/events", f"/watches/{watch_id}/history"
    began = time.perf_counter()
    await ours.server.call("GET", random.choice([*lists, f"/watches/{watch_id}", ours.project]))
    waits.append(time.perf_counter() - began)
