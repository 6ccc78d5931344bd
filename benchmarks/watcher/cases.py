"""Wakeful alone: each kind of check by hand, and what a person waits for on small and very large pages."""

import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from benchmarks.watcher.meters import spread
from benchmarks.watcher.pages import Folder, Page
from benchmarks.watcher.sites import Sites, hosting
from benchmarks.watcher.watching import Watching, watching

PLANS = {"plans": {"each": ".plan", "fields": {"name": "h3", "price": ".price"}}}
WORDS = "the our new small red parcel order shop price ships arrives costs from with today each box".split()  # noqa: SIM905
PARAGRAPH_BYTES = 110


@dataclass(frozen=True)
class Case:
    title: str
    result: str
    html: Callable[[int], str]
    """Of each edition."""
    spec: dict[str, Any] = field(default_factory=dict)
    query: str = ""
    is_viewed: bool = False


def pricing(edition: int) -> str:
    perks = "".join(f"<li>Up to {count} seats</li>" for count in range(2, 10))
    plans = "".join(
        f'<div class="plan"><h3>{name}</h3><p class="price">${price} / month</p><ul>{perks}</ul></div>'
        for name, price in (("Lite", 9), ("Team", 29 + edition), ("Business", 99), ("Scale", 499))
    )
    return f"<!doctype html><title>Pricing</title><main><h1>Pricing</h1>{plans}</main>"


def rewritten(size: int, edition: int) -> str:
    """Every line differs from that of any other edition, by one word."""
    words = random.Random(0)
    lines = "".join(
        f"<p>Line {number} {' '.join(words.choices(WORDS, k=16))} v{edition}</p>\n"
        for number in range(size // PARAGRAPH_BYTES)
    )
    return f"<!doctype html><title>Long</title><main>{lines}</main>"


def _cases(page: Page, large: Page, select: str) -> list[Case]:
    chosen = {"select": select}
    return [
        Case("Unchanged, 304", "unchanged", lambda _: page.html(0), chosen, "?etag"),
        Case("Unchanged, same bytes", "unchanged", lambda _: page.html(0), chosen),
        Case("Unchanged, other bytes", "unchanged", lambda n: f"{page.html(0)}<!-- {n} -->", chosen),
        Case("One line, no selector", "content", page.html),
        Case("One line", "content", page.html, chosen, is_viewed=True),
        Case("One line", "content", large.html, chosen, is_viewed=True),
        Case("One price", "values", pricing, {"extract": PLANS}, is_viewed=True),
        Case("Every line", "content", partial(rewritten, 500_000), is_viewed=True),
        Case("Every line", "content", partial(rewritten, 5_000_000), is_viewed=True),
    ]


async def cases(folder: Folder, rounds: int) -> None:
    [page], [large] = folder.sample(1, 40, 60), folder.sample(1, 500, 1000)
    print(f"In ms, the median of {rounds} after one to warm up, and range. Each fetch has its own handshake.")
    print(f"{'':36}{'CPU of the process tree':32}Wall")
    with hosting() as sites:
        async with watching(sites) as ours:
            for number, case in enumerate(_cases(page, large, folder.select)):
                await _measure(ours, sites, f"case-{number}.html", case, rounds)


async def _measure(ours: Watching, sites: Sites, name: str, case: Case, rounds: int) -> None:
    async def row(title: str, ask: Callable[[], Awaitable[Any]], *, changing: bool = False) -> Any:
        cpu, wall = [], []
        for edition in range(1, rounds + 2):
            if changing:
                sites.put(name, case.html(edition))
            cpu_before, began = ours.cpu_seconds, time.perf_counter()
            answer = await ask()
            wall.append(time.perf_counter() - began)
            cpu.append(ours.cpu_seconds - cpu_before)
        print(f"{title:36}{spread(cpu[1:]):32}{spread(wall[1:])}", flush=True)
        return answer

    first, url, call = case.html(0), sites.url(name + case.query), ours.server.call
    sites.put(name, first)
    watch_id = await ours.add({"url": url, **case.spec})
    await ours.check(watch_id, "baseline")
    title = f"{case.title} ({len(first.encode()) / 1000:,.0f} KB)"
    await row(title, partial(ours.check, watch_id, case.result), changing=True)
    if case.is_viewed:
        history = await row("  its history", partial(call, "GET", f"/watches/{watch_id}/history"))
        assert len(history["items"]) == min(rounds + 2, 50), history
        await row("  its word diff", partial(call, "GET", f"/sightings/{history['items'][0]['id']}"))
        proposal = await row(
            "  a proposal", partial(call, "POST", f"{ours.project}/watches/propose", {"url": url})
        )
        assert proposal["candidates"], proposal
