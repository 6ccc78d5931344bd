"""The site as a source: `site.published`, `site.down`, `site.up` and `locale.changed`."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from wakeful.checks.entrance import LET_IN
from wakeful.checks.site import Site
from wakeful.checks.visits import Visit
from wakeful.fetch.client import Credentials, Fetcher, FetchError, Response
from wakeful.fetch.network import require_network
from wakeful.routines.sites import SiteAccess, load_site
from wakeful.shapes import Shape
from wakeful.sources.hooks import has_deploy_hook
from wakeful.sources.looks import Look
from wakeful.sources.polls import last_poll
from wakeful.sources.site.documents import Visitor
from wakeful.sources.site.survey import Survey, survey_site
from wakeful.store.database import Database
from wakeful.store.transactions import Reader, Row
from wakeful.triggers.events import Event, parse_event

FAILURES_FOR_DOWN = 3
AFTER_A_FAILURE = timedelta(minutes=1)
_SECONDS = 20
# The most that a sitemap may have.
_MAX_BYTES = 52_428_800


class State(Shape):
    survey: Survey = Survey()
    failures: int = 0


def polled_site(project: Row) -> str | None:
    return None if project.site_poll == "off" or not project.site_url else str(project.site_url).rstrip("/")


def site_is_failing(db: Reader, project: Row) -> bool:
    last = last_poll(db, project.id, SiteSource.name, polled_site(project) or "")
    return bool(last and last.state and last.state["failures"])


class SiteSource:
    name = "site"
    title = "The site"
    every = timedelta(minutes=5)

    def __init__(self, db: Database, access: SiteAccess) -> None:
        self._db = db
        self._access = access

    def subject(self, project: Row) -> str | None:
        return polled_site(project)

    async def look(self, project: Row, state: Any) -> Look:
        old = State.parse(state or {})
        site = await self._db.read(load_site, project.id, self._access)
        require_network(site.url)
        login = Credentials(site.url, site.headers)
        async with Fetcher(site.allow_private, login, seconds=_SECONDS, max_bytes=_MAX_BYTES) as fetcher:
            visitor = Visitor(fetcher, self._db.clock())
            try:
                answer = await visitor.get(site.url, old.survey.home.validator if old.survey.home else None)
            except FetchError as error:
                # What Wakeful itself refuses says nothing about the site.
                if error.cause in ("private", "address", "size"):
                    raise
                require_network(site.url)
                return self._failed(site, old, str(error))
            if answer.is_refusal:
                trouble = f"The site keeps Wakeful out, so publishes go unnoticed. {_words(answer)} {LET_IN}"
                return Look(State(survey=old.survey).to_json(), self._recovery(site, old), trouble=trouble)
            if not answer.ok and answer.status != 304:
                return self._failed(site, old, _words(answer))
            return await self._answered(project, site, old, visitor, answer)

    async def _answered(
        self, project: Row, site: Site, old: State, visitor: Visitor, answer: Response
    ) -> Look:
        seen = await survey_site(visitor, site, answer, old.survey, self._db.clock())
        if seen is None:
            note = "The home page is empty, or is a maintenance, error or sign-in page. Wakeful waits for it."
            # It is no failure, but no recovery either.
            failures = old.failures if old.failures >= FAILURES_FOR_DOWN else 0
            return Look(State(survey=old.survey, failures=failures).to_json(), notes=[note])
        events, notes = self._recovery(site, old), []
        before, after = old.survey.locales(), seen.survey.locales()
        if old.survey.home:
            new = seen.survey.locales(but_for=old.survey)
            events += self._locales("created", (new[key] for key in new.keys() - before.keys()))
            events += self._locales("deleted", (before[key] for key in before.keys() - after.keys()))
        if project.site_poll == "auto" and await self._db.read(has_deploy_hook, project.id):
            notes.append("A deploy hook tells of publishes. This poll watches for outages and languages.")
        elif seen.is_published:
            events.append(self._event("site.published", url=site.url))
        standing = self._locales("created", (after[key] for key in after.keys() - before.keys()))
        return Look(State(survey=seen.survey).to_json(), events, standing, notes)

    def _failed(self, site: Site, old: State, reason: str) -> Look:
        new = State(survey=old.survey, failures=old.failures + 1)
        is_news = new.failures == FAILURES_FOR_DOWN
        events = [self._event("site.down", url=site.url, reason=reason)] if is_news else []
        verdict = "The site is down." if new.failures >= FAILURES_FOR_DOWN else "The last look failed."
        return Look(new.to_json(), events, trouble=f"{verdict} {reason}", again_in=AFTER_A_FAILURE)

    def _recovery(self, site: Site, old: State) -> list[Event]:
        was_down = old.failures >= FAILURES_FOR_DOWN
        return [self._event("site.up", url=site.url, reason="It answers again.")] if was_down else []

    def _locales(self, action: str, locales: Iterable[str]) -> list[Event]:
        return [self._event("locale.changed", locale=locale, action=action) for locale in sorted(locales)]

    def _event(self, kind: str, **fields: str) -> Event:
        return parse_event({"on": kind, **fields}, self._db.clock())


def _words(answer: Response) -> str:
    return Visit.answered(answer).words
