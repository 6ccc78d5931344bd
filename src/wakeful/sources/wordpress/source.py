"""WordPress as a source: `content.changed` and `asset.changed`."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from wakeful.checks.entrance import crawl_folder
from wakeful.checks.site import Site
from wakeful.errors import Offline, WakefulError
from wakeful.fetch.client import Credentials, Fetcher, FetchError
from wakeful.fetch.network import require_network
from wakeful.fetch.urls import origin_of
from wakeful.projects.projects import wordpress_headers
from wakeful.routines.sites import SiteAccess, load_site
from wakeful.shapes import Instant, Shape
from wakeful.sources.looks import Look, ToldElsewhere
from wakeful.sources.site.source import polled_site, site_is_failing
from wakeful.sources.wordpress.following import Followed, News
from wakeful.sources.wordpress.items import MEDIA
from wakeful.sources.wordpress.listing import Collection
from wakeful.sources.wordpress.rest import Declined, Rest, find_root
from wakeful.store.database import Database
from wakeful.store.transactions import Row
from wakeful.triggers.events import Event

SEARCH_EVERY = timedelta(days=1)
_BUILT_IN = {"post": "wp/v2/posts", "page": "wp/v2/pages", MEDIA: "wp/v2/media"}
_INTERNAL = ("wp_", "nav_menu_item")
_ROUTE = re.compile(r"[\w-]+(?:/[\w-]+)+", re.ASCII)
_MOST_TYPES = 20
_MOST_NOTES = 10
_SECONDS = 60
_MAX_BYTES = 50_000_000


class State(Shape):
    root: str | None = None
    ruled_out_at: Instant | None = None
    """When the site proved not to be WordPress."""
    types: dict[str, Followed] = {}


class WordPressSource:
    name = "wordpress"
    title = "WordPress"
    every = timedelta(minutes=5)

    def __init__(self, db: Database, access: SiteAccess) -> None:
        self._db = db
        self._access = access

    def subject(self, project: Row) -> str | None:
        return polled_site(project)

    def is_found(self, state: Any) -> bool:
        return bool(state and state["root"])

    async def look(self, project: Row, state: Any) -> Look:
        try:
            return await self._look(project, State.parse(state or {}))
        except (FetchError, Declined) as error:
            if await self._db.read(site_is_failing, project):
                raise ToldElsewhere(str(error)) from None
            raise

    async def _look(self, project: Row, old: State) -> Look:
        login = wordpress_headers(self._access.vault, project)
        wait = old.ruled_out_at + SEARCH_EVERY - self._db.clock() if old.ruled_out_at else timedelta()
        if wait > timedelta() and not login:
            return Look(old.to_json(), again_in=wait)
        site = await self._db.read(load_site, project.id, self._access)
        credentials = Credentials(site.url, site.headers)
        async with Fetcher(
            site.allow_private, credentials, seconds=_SECONDS, max_bytes=_MAX_BYTES
        ) as fetcher:
            if old.root is None:
                return await self._first_look(fetcher, site, login, old)
            require_network(site.url)
            try:
                return await self._read(fetcher, site, login, old.root, old)
            except Declined as refusal:
                # The API moves when the permalinks change, and goes when the site leaves WordPress.
                root = await _search(fetcher, site) if refusal.status in (200, 404) else old.root
                if root is None and refusal.status == 404:
                    return self._ruled_out(old)
                if root is None or root == old.root:
                    raise
                return await self._read(fetcher, site, login, root, old)

    async def _first_look(self, fetcher: Fetcher, site: Site, login: Mapping[str, str], old: State) -> Look:
        try:
            require_network(site.url)
            root = await _search(fetcher, site)
        except (FetchError, Declined, Offline):
            if login:
                raise
            # The site's own poll tells of that.
            return Look(old.to_json())
        if root:
            return await self._read(fetcher, site, login, root, old)
        if login:
            raise WakefulError(
                f"The project has a WordPress password, but {site.url} shows no WordPress REST API. "
                "Check the site's address, or remove the password."
            )
        return self._ruled_out(old)

    def _ruled_out(self, old: State) -> Look:
        return Look(State(ruled_out_at=self._db.clock(), types=old.types).to_json(), again_in=SEARCH_EVERY)

    async def _read(
        self, fetcher: Fetcher, site: Site, login: Mapping[str, str], root: str, old: State
    ) -> Look:
        origin, now = origin_of(site.url), self._db.clock()
        signed_in = fetcher.using(site.allow_private, Credentials(site.url, {**site.headers, **login}))
        rest = Rest(signed_in, root, origin if login else None, now)
        types, notes, refusals = dict(old.types), list[str](), list[Declined]()
        events, baseline = list[Event](), list[Event]()
        routes = await _routes(rest, old)
        for kind, route in routes.items():
            news, before = News(kind, origin, now), old.types.get(kind)
            try:
                types[kind] = await news.follow(Collection(rest, route), route, before)
            except Declined as refusal:
                refusals.append(refusal)
                # Plug-ins have many types that are not for the public.
                if before or kind in _BUILT_IN or refusal.status not in (401, 403, 404):
                    notes.append(f"The type {kind} is left out for now. {refusal}")
                continue
            (events if before else baseline).extend(news.events)
            notes += news.notes
        if len(refusals) == len(routes):
            raise refusals[0]
        return Look(State(root=root, types=types).to_json(), events, baseline, notes[:_MOST_NOTES])


async def _search(fetcher: Fetcher, site: Site) -> str | None:
    """The API's root, or None if the site has none. Raises if the site does not let that be seen."""
    home = await fetcher.get(site.url)
    if home.status < 500 and (root := await find_root(fetcher, home, crawl_folder(site.url, home.url))):
        return root
    if home.status >= 500 or home.status in (404, 429) or home.is_challenge:
        raise Declined(f"{site.url} answers {home.status}, and not with its home page.", home.status)
    return None


async def _routes(rest: Rest, old: State) -> dict[str, str]:
    """By the name of the type. Security plug-ins often close the list of types, and not the posts."""
    try:
        listed = (await rest.get("wp/v2/types")).data
    except Declined:
        return _BUILT_IN | {kind: followed.route for kind, followed in old.types.items()}
    routes = dict(_BUILT_IN)
    for kind, about in listed.items() if isinstance(listed, dict) else ():
        if isinstance(about, dict) and not kind.startswith(_INTERNAL):
            route = f"{about.get('rest_namespace') or 'wp/v2'}/{about.get('rest_base') or kind}"
            if _ROUTE.fullmatch(route) and len(routes) < _MOST_TYPES:
                routes[kind] = route
    return routes
