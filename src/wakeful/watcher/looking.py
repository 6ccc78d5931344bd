"""One look at a page: the cheapest way first, and the browser or the fallback only when that fails."""

import asyncio
from dataclasses import dataclass, field

from wakeful.fetch.browser import NoBrowser
from wakeful.fetch.responses import Response
from wakeful.fetch.urls import site_url
from wakeful.fetch.validators import Validator, Validators, validator_of
from wakeful.watcher.apart import Apart
from wakeful.watcher.examining import (
    AnotherPage,
    Baselines,
    Examined,
    Listing,
    StoodIn,
    examine,
    examine_parts,
    has_scripts,
    read_part,
)
from wakeful.watcher.reading.readings import Missing, NeedsScripts, Unreadable
from wakeful.watcher.redirects import is_a_section_above, is_same_page, is_the_next_edition
from wakeful.watcher.results import Failure
from wakeful.watcher.visits import Visit, Way, moved_to

_PARTS_AT_ONCE = 6


@dataclass(frozen=True)
class Look:
    examined: Examined | None
    """None if the page is as it was, so that it was not even read."""
    validators: Validators
    landed_url: str | None
    remark: str | None = None
    """Of the parts of a list that could not be read."""


class _MayNeedScripts(Failure):
    """A browser might find what the plain page lacks."""


@dataclass
class Looking:
    visit: Visit
    apart: Apart
    baselines: Baselines
    known: Validators
    landed_url: str | None
    """Where the address led when the page was last read."""
    _url: str = field(init=False)

    def __post_init__(self) -> None:
        self._url = site_url(self.visit.spec.url)

    async def look(self, way: Way | None = None) -> Look:
        """By the spec's own way, unless another is given. Raises `Failure`."""
        first = await self._look(way)
        if not (self.visit.spec.confirm and _news(first)):
            return first
        second = await self._look(way)
        once, again = _news(first), _news(second)
        if again and once.isdisjoint(again):
            return Look(None, self.known, self.landed_url)
        # Something else may flap beside the real change, and the look that has less of that is kept.
        return first if once < again else second

    async def _look(self, way: Way | None) -> Look:
        render = self.visit.spec.render
        try:
            return await self._by(way or (self.visit.rendered if render == "always" else self.visit.plain))
        except NoBrowser as lack:
            raise Failure("error", str(lack)) from None
        except _MayNeedScripts as failure:
            if way or render != "auto":
                raise
            try:
                return await self._by(self.visit.rendered)
            except NoBrowser as lack:
                raise Failure(failure.result, f"{failure} {lack}", failure.response) from None

    async def _by(self, way: Way) -> Look:
        response = await way(self._url, self.known)
        validator, is_new = self._beside_the_known(response)
        if not is_new:
            return Look(None, {response.url: validator}, self.landed_url)
        found = await self._examine(response)
        if isinstance(found, Listing):
            return await self._gather(found, way, response.url)
        # A page that needs the browser can change while its plain bytes stay the same.
        return Look(found, {} if response.is_rendered else {response.url: validator}, response.url)

    def _beside_the_known(self, response: Response) -> tuple[Validator, bool]:
        """What to know this answer by, and whether it differs from the last."""
        known = self.known.get(response.url)
        validator = known if known and response.status == 304 else validator_of(response)
        return validator, known is None or known.digest != validator.digest

    async def _examine(self, response: Response) -> Examined | Listing:
        spec = self.visit.spec
        is_elsewhere = self._is_elsewhere(response.url)
        if is_elsewhere and not self.baselines.latest and is_a_section_above(self._url, response.url):
            raise moved_to(response.url)
        try:
            return await self.apart(examine, response, spec, self.baselines, is_elsewhere)
        except AnotherPage:
            raise moved_to(response.url) from None
        except StoodIn as page:
            raise Failure(*page.args) from None
        except (Missing, NeedsScripts) as lack:
            if isinstance(lack, Missing) and is_elsewhere and self.baselines.latest:
                raise moved_to(response.url) from None
            kind = _MayNeedScripts if has_scripts(response) else Failure
            raise kind("missing" if spec.select or spec.extract else "error", str(lack), response) from None
        except Unreadable as fault:
            raise Failure("error", str(fault)) from None

    def _is_elsewhere(self, url: str) -> bool:
        earlier = self.landed_url or self._url
        is_known = is_same_page(self._url, url) or is_same_page(earlier, url)
        return not (is_known or is_the_next_edition(self._url, earlier, url))

    async def _gather(self, listing: Listing, way: Way, landed_url: str) -> Look:
        """A part that fails keeps what is known of it, and does not hide the news of the others."""
        validators: Validators = {}
        failures: list[str] = []
        turns = asyncio.Semaphore(_PARTS_AT_ONCE)

        async def fetch(url: str) -> bytes | None:
            async with turns:
                try:
                    response = await way(url, self.known)
                    validator, is_new = self._beside_the_known(response)
                    part = await self.apart(read_part, response, self.visit.spec) if is_new else None
                except (Failure, Missing, Unreadable) as failure:
                    failures.append(f"{url}: {failure}")
                    return None
            validators[response.url] = validator
            return part

        urls = listing.index.parts
        parts = dict(zip(urls, await asyncio.gather(*map(fetch, urls)), strict=True))
        if len(failures) == len(urls):
            raise Failure("error", f"Nothing that the list names could be read. {failures[0]}")
        try:
            examined = await self.apart(examine_parts, listing, parts, self.visit.spec, self.baselines)
        except Unreadable as fault:
            raise Failure("error", str(fault)) from None
        remark = [f"{len(failures)} of its {len(urls)} addresses could not be read.", *sorted(failures)[:5]]
        return Look(examined, validators, landed_url, " ".join(remark) if failures else None)


def _news(look: Look) -> set[object]:
    news = set[object]()
    for change in look.examined.changes.values() if look.examined else ():
        sign = "+" if change.added else "-"
        news |= {*change.values.items(), *(line for line in change.diff.split("\n") if line.startswith(sign))}
    return news
