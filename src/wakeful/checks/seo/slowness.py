"""Pages that are slow every time. A page must get clearly faster before it is let off."""

import asyncio
from typing import Any

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.probing import Prober
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.responses import Response

SLOW_SECONDS = 1.0
_TRIED_AGAIN = 6
_TRIES = 2
_REMEMBERED = 100

RULES = {
    "slow": Rule(
        "warning",
        "The page {page} is slow to answer.",
        "{count} pages are slow to answer.",
        "Cache the page, or find what the server waits for.",
    )
}


async def confirmed_slow(prober: Prober, evidence: Evidence[Any]) -> set[str]:
    """The crawl's own load or a cold cache may be to blame, so the slowest are asked again."""
    seconds = {url: evidence.crawl.visit(url).seconds for url in evidence.crawl.pages}
    suspects = sorted((url for url in seconds if seconds[url] > SLOW_SECONDS), key=lambda url: -seconds[url])

    async def stays_slow(url: str) -> bool:
        for _ in range(_TRIES):
            answer = await prober.get(url, html_only=True)
            if not isinstance(answer, Response) or answer.seconds <= SLOW_SECONDS:
                return False
        return True

    verdicts = await asyncio.gather(*map(stays_slow, suspects[:_TRIED_AGAIN]))
    if all(verdicts):
        return set(suspects)
    return {url for url, is_slow in zip(suspects, verdicts, strict=False) if is_slow}


def add_slow(causes: Causes, evidence: Evidence[Any], confirmed: set[str]) -> list[str]:
    """Returns the pages to remember."""
    crawl = evidence.crawl
    before = map(str, evidence.memory) if isinstance(evidence.memory, list) else ()
    still = {url for url in before if url in crawl.pages and crawl.visit(url).seconds > SLOW_SECONDS / 2}
    slow = sorted(confirmed | still, key=lambda url: (-crawl.visit(url).seconds, url))
    for url in slow:
        # With a target, a page that drifts over the line is not told as news.
        causes.add("slow", url, f"took {crawl.visit(url).seconds:.1f} s to begin", target=slow[0])
    return slow[:_REMEMBERED]
