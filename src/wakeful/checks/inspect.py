"""One inspection: crawl the site once, let each check conclude, and compare with each asker's last time."""

import logging
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import uvloop

from wakeful.checks import outside
from wakeful.checks.comparison import after_block, after_outage, compare
from wakeful.checks.crawler import Crawler
from wakeful.checks.entrance import Blocked, Down, enter
from wakeful.checks.gaps import fault_of, not_rendered
from wakeful.checks.indexing import Index
from wakeful.checks.orders import Order, Result, Wish
from wakeful.checks.progress import OnProgress, Progress
from wakeful.checks.reading import Reading
from wakeful.checks.registry import CHECKS, known_checks
from wakeful.checks.rendering import Rendering
from wakeful.checks.shelf import open_shelf
from wakeful.checks.site import Site
from wakeful.checks.snapshots import Snapshot, as_memory
from wakeful.checks.traps import Traps
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.errors import Invalid
from wakeful.fetch.client import Credentials, Fetcher
from wakeful.fetch.network import require_network
from wakeful.fetch.urls import site_url

T = TypeVar("T")

log = logging.getLogger(__name__)


async def inspect(
    site: Site,
    names: Sequence[str],
    previous: Snapshot | None = None,
    on_progress: OnProgress | None = None,
) -> Result:
    order = Order(site=site, wishes=[Wish(names=list(names), previous=previous)])
    return (await inspect_together(order, on_progress))[0]


def run_to_its_end(inspection: Awaitable[T]) -> T:
    """On an event loop of its own. asyncio would take the `repr` of a main task's result, however large."""
    results = []

    async def main() -> None:
        results.append(await inspection)

    uvloop.run(main())
    return results[0]


async def inspect_together(order: Order, on_progress: OnProgress | None = None) -> list[Result]:
    """A site that is down or that blocks the crawl is a result. Only trouble on this side is raised."""
    if not all(wish.names for wish in order.wishes):
        raise Invalid("Name at least one check.")
    names = known_checks([name for wish in order.wishes for name in wish.names])
    examiners = {name: CHECKS[name].examiner() for name in names}
    site = replace(order.site, url=site_url(order.site.url))
    asked = [(wish.names, wish.snapshot_of(site.url)) for wish in order.wishes]
    require_network(site.url)
    try:
        with open_shelf(order.shelf) as shelf:
            reading = Reading(examiners, shelf, trusts_shelf=order.after_publish)
            inspection = _Inspection(site, examiners, reading, [previous for _, previous in asked])
            await inspection.gather(Progress(on_progress), order.after_publish)
            shelf.keep_only(reading.digests)
            return [inspection.conclude(*one) for one in asked]
    except Down as down:
        # The network may have gone during the crawl, and then the site is not to blame.
        require_network(site.url)
        return [
            after_outage(previous, "monitoring" if "monitoring" in names else names[0], str(down))
            for names, previous in asked
        ]
    except Blocked as blocked:
        return [after_block(previous, str(blocked)) for _, previous in asked]


class _Inspection:
    def __init__(
        self,
        site: Site,
        examiners: Mapping[str, Examiner[Any]],
        reading: Reading,
        earlier: Sequence[Snapshot],
    ) -> None:
        self._site = site
        self._examiners = examiners
        self._reading = reading
        self._earlier = earlier
        self._traps = Traps(shape for snapshot in earlier for shape in snapshot.endless)
        self._rendering = Rendering(site)
        self._probed: dict[str, object] = {}

    async def gather(self, progress: Progress, after_publish: bool) -> None:
        site, reading = self._site, self._reading
        files = any(examiner.needs_targets for examiner in self._examiners.values())
        async with Fetcher(site.allow_private, Credentials(site.url, site.headers)) as fetcher:
            async with self._rendering:
                entrance = await enter(fetcher, site)
                crawler = Crawler(
                    fetcher, site, entrance, self._traps, progress, reading, self._rendering, files
                )
                known = dict.fromkeys(url for snapshot in self._earlier for url in snapshot.pages)
                crawl = self._crawl = await crawler.run(known)
            self._index = Index(crawl, reading.profiles, site.staging)
            for name, examiner in self._examiners.items():
                if examiner.probe:
                    self._probed[name] = await examiner.probe(crawler.prober(), self._evidence(name))
        if files and site.external:
            urls = crawler.frontier.outside
            if after_publish:
                urls &= set(self._links_of_changed_pages())
            async with Fetcher(site.allow_private, seconds=outside.SECONDS) as fetcher:
                await outside.Outside(fetcher, crawl, urls, progress).run()
        progress.show(left=0)

    def conclude(self, names: Sequence[str], previous: Snapshot) -> Result:
        changed = self._changed_since(previous)
        verdicts, memory = {}, {}
        for name in names:
            verdict = verdicts[name] = self._verdict(name, names, previous, changed)
            memory[name], verdict.memory = as_memory(verdict.memory), None
        verdicts[names[0]].unverified += not_rendered(names[0], self._rendering.failures)
        found, snapshot = compare(previous, self._site, self._crawl, verdicts, self._traps.endless)
        digests = [self._reading.digests.get(url, "") for url in snapshot.pages]
        return (
            found.model_copy(update={"pages_changed": len(changed) if previous.digests else None}),
            snapshot.model_copy(update={"digests": digests, "memory": memory}),
        )

    def _verdict(self, name: str, beside: Sequence[str], previous: Snapshot, changed: set[str]) -> Verdict:
        """A fault in one check costs no other its result."""
        memory = previous.remembered(name)
        unread = self._reading.faults.get(name)
        try:
            evidence = replace(self._evidence(name), memory=memory, changed=changed, beside=beside)
            verdict = self._examiners[name].conclude(evidence)
        except Exception:
            log.exception("The check %s met a fault in Wakeful.", name)
            verdict, unread = Verdict(memory=memory), [self._crawl.home]
        if unread:
            verdict.unverified.append(fault_of(name, unread))
            verdict.undecided |= {finding.rule for finding, _ in previous.open}
        return verdict

    def _evidence(self, name: str) -> Evidence[Any]:
        notes, blocks_of = self._reading.notes[name].by_page(), self._reading.blocks_of
        return Evidence(self._site, self._crawl, notes, self._index, blocks_of, probed=self._probed.get(name))

    def _changed_since(self, previous: Snapshot) -> set[str]:
        before = dict(zip(previous.pages, previous.digests, strict=False))
        return {url for url, digest in self._reading.digests.items() if before.get(url) != digest}

    def _links_of_changed_pages(self) -> Iterator[str]:
        for page in set().union(*map(self._changed_since, self._earlier)):
            for link in self._crawl.pages[page]:
                yield self._crawl.landing(link.url).url
