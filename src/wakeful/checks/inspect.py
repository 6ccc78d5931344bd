"""One inspection: crawl the site once, let each check conclude, and compare with last time."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wakeful.checks import outside
from wakeful.checks.comparison import after_block, after_outage, compare
from wakeful.checks.crawler import Crawler
from wakeful.checks.entrance import Blocked, Down, enter
from wakeful.checks.pages import Page
from wakeful.checks.progress import OnProgress, Progress
from wakeful.checks.registry import CHECKS, known_checks
from wakeful.checks.site import Site
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.checks.traps import Traps
from wakeful.checks.verdicts import Evidence, Examiner
from wakeful.errors import Invalid
from wakeful.fetch.client import Credentials, Fetcher
from wakeful.fetch.network import require_network
from wakeful.fetch.urls import site_url


async def inspect(
    site: Site,
    names: Sequence[str],
    previous: Snapshot | None = None,
    on_progress: OnProgress | None = None,
) -> tuple[Difference, Snapshot]:
    """A site that is down or that blocks the crawl is a result. Only trouble on this side is raised."""
    examiners = {name: CHECKS[name].examiner() for name in known_checks(list(names))}
    if not examiners:
        raise Invalid("Name at least one check.")
    site = replace(site, url=site_url(site.url))
    if previous is None or previous.url != site.url:
        previous = Snapshot(url=site.url)
    require_network(site.url)
    try:
        return await _examine(site, examiners, previous, Progress(on_progress))
    except Down as down:
        # The network may have gone during the crawl, and then the site is not to blame.
        require_network(site.url)
        return after_outage(previous, "monitoring" if "monitoring" in names else names[0], str(down))
    except Blocked as blocked:
        return after_block(previous, str(blocked))


async def _examine(
    site: Site, examiners: Mapping[str, Examiner[Any]], previous: Snapshot, progress: Progress
) -> tuple[Difference, Snapshot]:
    notes: dict[str, dict[str, Any]] = {name: {} for name in examiners}

    def take_notes(page: Page) -> None:
        for name, examiner in examiners.items():
            if examiner.read:
                notes[name][page.response.url] = examiner.read(page)

    needs_targets = any(examiner.needs_targets for examiner in examiners.values())
    traps = Traps(previous.endless)
    async with Fetcher(site.allow_private, Credentials(site.url, site.headers)) as fetcher:
        entrance = await enter(fetcher, site)
        crawler = Crawler(fetcher, site, entrance, traps, progress, on_page=take_notes, files=needs_targets)
        crawl = await crawler.run(previous.pages)
    if needs_targets and site.external:
        async with Fetcher(site.allow_private, seconds=outside.SECONDS) as fetcher:
            await outside.Outside(fetcher, crawl, crawler.frontier.outside, progress).run()
    progress.show(left=0)

    def conclude() -> tuple[Difference, Snapshot]:
        verdicts = {
            name: examiner.conclude(Evidence(site, crawl, notes[name], previous.memory.get(name)))
            for name, examiner in examiners.items()
        }
        return compare(previous, site, crawl, verdicts, traps.endless)

    return await asyncio.to_thread(conclude)
