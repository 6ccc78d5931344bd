"""A real server, measured from outside.

    python -m benchmarks.engine [events] [runs] [delay] [memory] [bystanders] [backtest] [pages]

The load comes from this process, on the same machine. Only the server's CPU is counted.
"""

import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.audit.folders import files_in, served
from benchmarks.server import Server, serving

SENDERS = 64
PYTHON_MANUAL = Path("/usr/share/doc/python3.11/html")
# No routine here has instructions, so nothing needs to listen at this address.
A_MODEL = {"WAKEFUL_MODEL": "ollama:any", "OLLAMA_BASE_URL": "http://127.0.0.1:9/v1"}


def listening_to(kind: str) -> dict[str, object]:
    return {"rule": {"version": 1, "when": [{"on": kind}]}}


async def flood(count: int, send: Callable[[int], Awaitable[object]], senders: int = SENDERS) -> None:
    numbers = iter(range(count))

    async def sender() -> None:
        for number in numbers:
            await send(number)

    await asyncio.gather(*(sender() for _ in range(senders)))


async def events() -> None:
    for kind, listeners in ("site.published", 0), ("site.published", 3), ("content.changed", 3):
        await _events(kind, listeners, count=20_000)


async def _events(kind: str, listeners: int, count: int) -> None:
    async with serving() as server:
        project, agent = await server.project()
        for _ in range(listeners):
            await server.routine(agent, event=listening_to(kind))

        def send(number: int) -> Awaitable[object]:
            event: dict[str, object] = {
                "on": kind,
                "id": f"event-{number}",
                "url": f"https://shop.example/{number}",
            }
            if kind == "content.changed":
                event |= {
                    "contentType": "post",
                    "entryId": number % 5000,
                    "entry": {"title": f"Post {number}"},
                }
            return server.call("POST", f"{project}/events", event)

        began = time.perf_counter()
        await flood(count, send)
        rate = count / (time.perf_counter() - began)
        print(f"events  {rate:,.0f} a second, answered after commit ({kind}, {listeners} routines listening)")


async def runs() -> None:
    for routines in 1, 20:
        await _runs(routines, count=1500)


async def _runs(routine_count: int, count: int) -> None:
    async with serving() as server:
        _, agent = await server.project()
        routines = [await server.routine(agent) for _ in range(routine_count)]
        hooks = [await server.call("POST", f"{routine}/hooks", {"perMinute": count}) for routine in routines]

        began, cpu = time.perf_counter(), server.cpu_seconds
        await flood(count, partial(server.deliver, hooks), senders=8)
        for routine in routines:
            await server.last_run_ended(routine)
        rate, each = count / (time.perf_counter() - began), (server.cpu_seconds - cpu) / count * 1000
        print(
            f"runs    {rate:,.0f} a second to a receipt, {each:.1f} ms of CPU each ({routine_count} routines)"
        )


async def delay() -> None:
    async with serving() as server:
        to_end = []
        for _ in range(5):
            project, agent = await server.project()
            routine = await server.routine(agent, event=listening_to("site.down"), batchSeconds=0)
            for _ in range(20):
                sent = time.time()
                await server.call("POST", f"{project}/events", {"on": "site.down"})
                await asyncio.sleep(0.1)
                run = await server.last_run_ended(routine)
                to_end.append(datetime.fromisoformat(run["endedAt"]).timestamp() - sent)
        median, slow = (statistics.quantiles(to_end, n=100)[place] * 1000 for place in (49, 94))
        print(
            f"delay   {median:.0f} ms from an event to its run's end (median; 95th percentile {slow:.0f} ms)"
        )


async def memory() -> None:
    for label, environment in ("no model", {}), ("a model set", A_MODEL):
        with served(files_in(PYTHON_MANUAL)) as url:
            async with serving(**environment, WAKEFUL_ALLOW_PRIVATE="127.0.0.1") as server:
                _, agent = await server.project(siteUrl=url, sitePoll="off", crawl={"external": False})
                routine = await server.routine(agent, checks=["broken-links", "monitoring"])
                await asyncio.sleep(2)
                fresh = server.megabytes
                for _ in range(3):
                    await server.call("POST", f"{routine}/run")
                    await server.last_run_ended(routine)
                await asyncio.sleep(3)
                print(f"memory  {fresh:.0f} MB idle, {server.megabytes:.0f} MB after three crawls ({label})")


async def bystanders() -> None:
    """An event should cost the same however many routines listen to other kinds."""
    async with serving() as lonely, serving() as crowded:
        projects = [await _with_bystanders(lonely, 0), await _with_bystanders(crowded, 10_000)]
        # In turns, so that a slow spell of the machine falls on both.
        rounds = [
            [
                await _cpu_an_event(server, project)
                for server, project in zip((lonely, crowded), projects, strict=True)
            ]
            for _ in range(7)
        ]
    alone, among = (statistics.median(costs) * 1e6 for costs in zip(*rounds, strict=True))
    print(
        f"others  {alone:.0f} µs of CPU an event; {among:.0f} with 10,000 routines listening to another kind"
    )


async def _with_bystanders(server: Server, count: int) -> str:
    project, agent = await server.project()
    await server.routine(agent, event=listening_to("site.published"))
    await flood(count, lambda _: server.routine(agent, event=listening_to("form.submitted")), 4)
    return project


async def _cpu_an_event(server: Server, project: str, count: int = 3000) -> float:
    cpu = server.cpu_seconds
    await flood(count, lambda _: server.call("POST", f"{project}/events", {"on": "site.published"}))
    return (server.cpu_seconds - cpu) / count


async def backtest() -> None:
    async with serving() as server:
        project, _ = await server.project()

        def send(number: int) -> Awaitable[object]:
            entry = {"title": f"Product {number}", "price": number % 200}
            event = {
                "on": "content.changed",
                "contentType": "product",
                "entryId": number % 5000,
                "entry": entry,
            }
            return server.call(
                "POST", f"{project}/events", event | {"locale": ("en", "fr", "es")[number % 3]}
            )

        await flood(100_000, send)
        for text in "when a French product's price changes to over 100", "when a product changes":
            path = f"{project}/triggers/backtest"
            seconds, found = await median_seconds(partial(server.call, "POST", path, {"text": text}), 5)
            matches = len(found["eventIds"])
            print(f"replay  {seconds:.2f} s for {found['replayed']:,} events, of which {matches:,} match")


async def pages() -> None:
    for count in 10, 5000:
        async with serving() as server:
            project, agent = await server.project(inventory={"contentTypes": {"product": ["price"]}})
            routine = await server.routine(agent, event=listening_to("routine.finished"))
            hook = await server.call("POST", f"{routine}/hooks", {"perMinute": count})
            await flood(count, partial(server.deliver, [hook]), senders=8)
            run = await server.last_run_ended(routine)
            sentence = {"text": "when a product's price changes to over 100", "draft": True}
            requests = {
                "chat": partial(server.page, agent),
                "routine": partial(server.page, routine),
                "receipt": partial(server.page, f"/runs/{run['id']}"),
                "events": partial(server.page, f"{project}/events"),
                "compile": partial(server.call, "POST", f"{project}/triggers/compile", sentence),
            }
            times = [
                f"{name} {(await median_seconds(ask, 21))[0] * 1000:.0f}" for name, ask in requests.items()
            ]
            print(f"pages   ms after {count:,} runs: {', '.join(times)}")


async def median_seconds(ask: Callable[[], Awaitable[Any]], rounds: int) -> tuple[float, Any]:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        answer = await ask()
        times.append(time.perf_counter() - began)
    return statistics.median(times), answer


if __name__ == "__main__":
    measures = {
        measure.__name__: measure for measure in (events, runs, delay, memory, bystanders, backtest, pages)
    }
    for name in sys.argv[1:] or measures:
        uvloop.run(measures[name]())
