"""One check of a page, up to what must be recorded: a look, the fallback fetcher, and repair."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from wakeful.errors import WakefulError
from wakeful.fetch.responses import Response
from wakeful.fetch.validators import Validators
from wakeful.projects.secrets import Vault
from wakeful.store.database import Database
from wakeful.watcher.apart import Apart
from wakeful.watcher.examining import Baselines
from wakeful.watcher.looking import Look, Looking
from wakeful.watcher.pages import WatchedPage, payers, whole_spec
from wakeful.watcher.repairing import Mender, Mending
from wakeful.watcher.results import Failure
from wakeful.watcher.visits import Visit, Ways

STAYS_ON_FALLBACK = timedelta(days=7)


@dataclass(frozen=True)
class Check:
    page: WatchedPage
    """As it was when the check began."""
    found: Look | Failure
    fallback_fetches: int = 0
    fallback_cost: float = 0
    fallback_until: datetime | None = None
    mending: Mending | None = None


@dataclass(frozen=True)
class Checker:
    db: Database
    vault: Vault
    ways: Ways
    apart: Apart
    mender: Mender
    relay_cost: float

    async def check(self, page: WatchedPage, baselines: Baselines) -> Check:
        """Raises `Offline`, which is no fault of the page."""
        try:
            spec = whole_spec(self.vault, page.watches[0])
        except WakefulError as fault:
            return Check(page, Failure("error", str(fault)))
        visit = Visit(self.ways, spec, page.row.allowed_host, by_hand=page.by_hand is not None)
        looking = Looking(visit, self.apart, baselines, page.validators, page.row.landed_url)
        check = await self._look(page, looking)
        if isinstance(check.found, Failure) and check.found.result == "missing":
            return replace(check, mending=await self.mender.mend(page, spec, baselines, check.found.response))
        return check

    async def _look(self, page: WatchedPage, looking: Looking) -> Check:
        now, until = self.db.clock(), page.row.fallback_until
        if until and until > now and (check := await self._fall_back(page, looking, until)):
            return check
        try:
            return Check(page, await looking.look())
        except Failure as failure:
            refusal = failure
        # A page that is known to block us does not have to do so three times again.
        if refusal.result != "blocked" or not (
            until or page.health.after_failing("blocked", now).is_struck_out
        ):
            return Check(page, refusal)
        check = await self._fall_back(page, looking, now + STAYS_ON_FALLBACK) or Check(page, refusal)
        if check.found is refusal or not isinstance(check.found, Failure) or check.fallback_until:
            return check
        reason = f"{refusal} The fallback fetcher failed too. {check.found}"
        return replace(check, found=Failure("blocked", reason, refusal.response))

    async def _fall_back(self, page: WatchedPage, looking: Looking, until: datetime) -> Check | None:
        """None if this page has no fallback."""
        visit, fetches = looking.visit, 0
        if visit.can_be_relayed and (not self.relay_cost or await self._can_pay(page)):
            way, price = visit.relayed, self.relay_cost
        elif visit.spec.render == "auto":
            way, price = visit.rendered, 0
        else:
            return None

        async def counted(url: str, known: Validators) -> Response:
            nonlocal fetches
            fetches += 1
            return await way(url, known)

        found: Look | Failure
        try:
            found = await looking.look(counted)
        except Failure as failure:
            found = failure
        got_through = not isinstance(found, Failure) or found.result not in ("blocked", "error")
        return Check(page, found, fetches, fetches * price, until if got_through else None)

    async def _can_pay(self, page: WatchedPage) -> bool:
        return bool(await self.db.read(payers, page))
