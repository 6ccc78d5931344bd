"""Finding the watched part again after a redesign: by code, and once by the model."""

from dataclasses import dataclass

from wakeful.fetch.responses import Response
from wakeful.projects.models import Models
from wakeful.store.database import Database
from wakeful.watcher.apart import Apart
from wakeful.watcher.examining import Baselines
from wakeful.watcher.pages import WatchedPage, payers
from wakeful.watcher.proposing.proposals import Repair
from wakeful.watcher.proposing.repair import repair_by_code, repair_options
from wakeful.watcher.reading.packing import unpack
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.results import Failure

_A_GUESS = "Code was not sure, and the model chose this. Check the values on the watch's page."


@dataclass(frozen=True)
class Mending:
    repair: Repair | None
    cost: float | None = None
    """Of the call to the model, if there was one."""


@dataclass(frozen=True)
class Mender:
    db: Database
    apart: Apart
    models: Models
    model_seconds: float

    async def mend(
        self, page: WatchedPage, spec: Spec, baselines: Baselines, response: Response | None
    ) -> Mending | None:
        """None while it is too early, since a part that is missing once often comes back."""
        health = page.health.after_failing("missing", self.db.clock())
        if not health.is_struck_out:
            return None
        if baselines.latest is None or response is None:
            return Mending(None)
        try:
            baseline = await self.apart(unpack, baselines.packed[baselines.latest])
            # Code is free, so it tries at every check: a maintenance page may come before the new design.
            if repair := await self.apart(repair_by_code, response, spec, baseline):
                return Mending(repair)
            if self.models.name_for() is None or health.strikes_left or not await self.db.read(payers, page):
                return Mending(None)
            options = await self.apart(repair_options, response, spec, baseline)
        except Failure:
            return Mending(None)
        if not options or (model := await self.models.default()) is None:
            return Mending(None)
        from wakeful.watcher.proposing.by_model import choose_repair

        chosen = await choose_repair(model, baseline, options, self.model_seconds)
        if chosen.index is None:
            return Mending(None, chosen.cost)
        guess = options[chosen.index]
        return Mending(guess.model_copy(update={"told": [*guess.told, _A_GUESS]}), chosen.cost)
