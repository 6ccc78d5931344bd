"""From words and an address to a spec. The page is fetched twice, and kept a while for the picker."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import Field

from wakeful.errors import Invalid, NotFound, faults_under
from wakeful.fetch.browser import NoBrowser
from wakeful.fetch.responses import Response, is_html
from wakeful.fetch.urls import site_url
from wakeful.projects.budgets import charge, spent_budget
from wakeful.projects.models import Models
from wakeful.shapes import Shape
from wakeful.store.columns import new_id
from wakeful.store.database import Database
from wakeful.watcher.apart import Apart
from wakeful.watcher.pages import allowed_host_for
from wakeful.watcher.proposing.candidates import propose
from wakeful.watcher.proposing.picker import pick, preview_html
from wakeful.watcher.proposing.proposals import Candidate
from wakeful.watcher.reading.readings import Missing, Unreadable
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.results import Failure
from wakeful.watcher.trying import as_candidate, lacks_content, quietened
from wakeful.watcher.visits import Visit, Way, Ways

SAMPLES_KEPT = 4
SAMPLE_LIFE = timedelta(minutes=30)
_ADDRESS = re.compile(
    r"https?://\S+[^\s.,;:!?)\"'”]|\b(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/\S*[^\s.,;:!?)\"'”])?", re.I
)


class Wish(Shape):
    text: str = Field("", max_length=1000, description="What to watch, in words. They may hold the address.")
    url: str | None = Field(None, max_length=2000)
    spec: Spec | None = Field(None, description="In place of `url`: a spec to try, which is offered first.")

    def base(self) -> Spec:
        found = _ADDRESS.search(self.text)
        if not (self.spec or self.url or found):
            raise Invalid("Give the address of the page, such as https://example.com/pricing.", field="url")
        return self.spec or Spec.parse({"url": self.url or (found and found[0])})


class Proposal(Shape):
    sample_id: str | None = Field(
        description="Names the page as it was fetched, for picking. Null if not HTML."
    )
    candidates: list[Candidate] = Field(description="Best first. Each was tried on the live page.")
    chosen_by_model: bool = False


@dataclass(frozen=True)
class _Sample:
    base: Spec
    first: Response
    second: Response
    taken_at: datetime


class Sampler:
    def __init__(self, db: Database, ways: Ways, apart: Apart, models: Models, seconds: float) -> None:
        self._db = db
        self._ways = ways
        self._apart = apart
        self._models = models
        self._seconds = seconds
        self._samples: OrderedDict[str, _Sample] = OrderedDict()

    async def propose(self, project_id: str, wish: Wish) -> Proposal:
        """Saves nothing."""
        base = wish.base()
        allowed_host = await self._db.read(allowed_host_for, project_id, base.url)
        visit = Visit(self._ways, base, allowed_host, by_hand=True)
        with faults_under("spec" if wish.spec else "url"), _as_invalid():
            sample = await self._take(visit)
            own = [await self._apart(as_candidate, sample.first, base, "As written")] if wish.spec else []
            found = own or await self._apart(propose, sample.first, _bare(base), wish.text)
            candidates = await self._try_out(visit, sample, found)
        proposal = Proposal(sample_id=self._keep(sample), candidates=candidates)
        return await self._let_the_model_choose(project_id, wish.text, proposal)

    async def pick(self, sample_id: str, selector: str) -> Proposal:
        """What a click on one element of the sample may mean."""
        sample = self._sample(sample_id)
        with faults_under("selector"), _as_invalid():
            found = await self._apart(pick, sample.first, _bare(sample.base), selector)
            quiet = await self._apart(quietened, sample.first, sample.second, found)
        return Proposal(sample_id=sample_id, candidates=quiet)

    async def preview(self, sample_id: str) -> str:
        """The sample as HTML with no scripts, in which each element can be picked."""
        with _as_invalid():
            return await self._apart(preview_html, self._sample(sample_id).first)

    async def _take(self, visit: Visit) -> _Sample:
        url, render = site_url(visit.spec.url), visit.spec.render
        way: Way = visit.rendered if render == "always" else visit.plain
        first = await way(url, {})
        if render == "auto" and await self._apart(lacks_content, first, visit.spec):
            # With no browser, reading the plain page will say what it lacks.
            with suppress(NoBrowser):
                first, way = await visit.rendered(url, {}), visit.rendered
        return _Sample(visit.spec, first, await way(url, {}), self._db.clock())

    async def _try_out(self, visit: Visit, sample: _Sample, found: list[Candidate]) -> list[Candidate]:
        """A candidate at another address, such as the page's feed, is fetched there or left out."""
        candidates = []
        for one in found:
            if one.spec.url == sample.base.url:
                candidates += await self._apart(quietened, sample.first, sample.second, [one])
                continue
            with suppress(Failure, Missing, Unreadable):
                response = await visit.plain(site_url(one.spec.url), {})
                read = await self._apart(as_candidate, response, one.spec, one.label)
                candidates.append(read.model_copy(update={"name": one.name}))
        return candidates

    async def _let_the_model_choose(self, project_id: str, words: str, proposal: Proposal) -> Proposal:
        if len(proposal.candidates) < 2 or not words.strip():
            return proposal
        model = await self._models.default()
        if model is None or await self._db.read(spent_budget, project_id) is not None:
            return proposal
        from wakeful.watcher.proposing.by_model import choose_candidate

        chosen = await choose_candidate(model, words, proposal.candidates, self._seconds)
        await self._db.write(charge, project_id, None, "watch", chosen.cost)
        if chosen.index is None:
            return proposal
        others = list(proposal.candidates)
        best = others.pop(chosen.index)
        best = best.model_copy(update={"name": chosen.name or best.name})
        return Proposal(sample_id=proposal.sample_id, candidates=[best, *others], chosen_by_model=True)

    def _keep(self, sample: _Sample) -> str | None:
        if not is_html(sample.first.headers):
            return None
        self._samples[sample_id := new_id("smp")] = sample
        while len(self._samples) > SAMPLES_KEPT:
            self._samples.popitem(last=False)
        return sample_id

    def _sample(self, sample_id: str) -> _Sample:
        sample = self._samples.get(sample_id)
        if sample is None or self._db.clock() - sample.taken_at > SAMPLE_LIFE:
            raise NotFound("That look at the page is no longer kept. Look at it again.")
        return sample


def _bare(spec: Spec) -> Spec:
    """With how to fetch the page, and without what to watch in it."""
    return Spec.parse(
        {name: part for name, part in spec.as_given().items() if name not in ("select", "extract")}
    )


@contextmanager
def _as_invalid() -> Iterator[None]:
    try:
        yield
    except (Failure, Missing, Unreadable, NoBrowser) as failure:
        raise Invalid(str(failure)) from None
