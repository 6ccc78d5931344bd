"""Reads a page of the project's own site, or of a host that it watches."""

import sqlalchemy as sa

from wakeful.chats.permissions import Tool
from wakeful.errors import Invalid
from wakeful.fetch.client import Credentials, Fetcher
from wakeful.fetch.responses import is_html
from wakeful.fetch.text import page_text
from wakeful.fetch.urls import host_of, resolve_if_valid
from wakeful.prose import clipped
from wakeful.routines.assignments import Assignment
from wakeful.routines.sites import SiteAccess, load_site
from wakeful.store.database import Database
from wakeful.store.tables import pages, watches
from wakeful.store.transactions import Reader

CHARACTERS = 20_000


def tool(db: Database, access: SiteAccess, assignment: Assignment) -> Tool:
    async def fetch_page(url: str) -> str:
        """Read the text of one page of the site, or of a watched site."""
        project_id = assignment.turn.project_id
        site = await db.read(load_site, project_id, access) if assignment.site_url else None
        hosts = await db.read(_watched_hosts, project_id) | ({_name(host_of(site.url))} if site else set())

        def is_listed(address: str) -> bool:
            return _name(host_of(address)) in hosts

        address = resolve_if_valid(site.url if site else url, url)
        if address is None or not is_listed(address):
            own = f"{site.url} and of " if site else ""
            raise Invalid(f"A run can fetch only pages of {own}the sites that are watched.")
        credentials = Credentials(site.url, site.headers) if site else None
        async with Fetcher(site.allow_private if site else access.allow_private, credentials) as fetcher:
            response = await fetcher.get(address, may_follow=is_listed)
        if response.location:
            return f"It redirects to another site: {response.location}"
        text = page_text(response.text) if is_html(response.headers) else response.text
        return f"Status {response.status} from {response.url}\n{clipped(text, CHARACTERS)}"

    return Tool(fetch_page, default="allow")


def _watched_hosts(db: Reader, project_id: str) -> set[str]:
    query = (
        sa.select(pages.c.host).distinct().join_from(watches, pages).where(watches.c.project_id == project_id)
    )
    return set(map(_name, db.scalars(query)))


def _name(host: str) -> str:
    return host.removeprefix("www.")
