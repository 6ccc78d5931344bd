"""The engine, measured from outside: events, runs, the delay from one to the other, and memory.

    python -m benchmarks.engine [events] [runs] [delay] [memory]

The load comes from this process, on the same machine. Only the server's CPU is counted.
"""

import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from pathlib import Path

import uvloop

from benchmarks.crawl import served
from benchmarks.server import serving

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
    for routines in 1, 4, 20:
        await _runs(routines, count=1500)


async def _runs(routine_count: int, count: int) -> None:
    async with serving() as server:
        _, agent = await server.project()
        routines = [await server.routine(agent) for _ in range(routine_count)]
        hooks = [await server.call("POST", f"{routine}/hooks", {"perMinute": count}) for routine in routines]

        async def deliver(number: int) -> None:
            hook = hooks[number % len(hooks)]
            async with server.http.post(
                f"{hook['url']}/{hook['secret']}", json={"order": number}
            ) as response:
                assert response.status == 202, await response.text()

        began, cpu = time.perf_counter(), server.cpu_seconds
        await flood(count, deliver, senders=8)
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
        with served(PYTHON_MANUAL) as url:
            async with serving(**environment, WAKEFUL_ALLOW_PRIVATE="127.0.0.1") as server:
                _, agent = await server.project(siteUrl=url, crawl={"external": False})
                routine = await server.routine(agent, checks=["broken-links", "monitoring"])
                await asyncio.sleep(2)
                fresh = server.megabytes
                for _ in range(3):
                    await server.call("POST", f"{routine}/run")
                    await server.last_run_ended(routine)
                await asyncio.sleep(3)
                print(f"memory  {fresh:.0f} MB idle, {server.megabytes:.0f} MB after three crawls ({label})")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (events, runs, delay, memory)}
    for name in sys.argv[1:] or measures:
        uvloop.run(measures[name]())
