"""Reads a page of the project's own site, or of a host that it watches."""

import sqlalchemy as sa

from wakeful.chats.tools import Done, Shown
from wakeful.errors import Invalid
from wakeful.fetch.client import Credentials, Fetcher
from wakeful.fetch.responses import is_html
from wakeful.fetch.text import page_text
from wakeful.fetch.urls import host_of, resolve_if_valid
from wakeful.projects.projects import get_project
from wakeful.prose import clipped
from wakeful.routines.sites import load_site
from wakeful.store.tables import pages, watches
from wakeful.store.transactions import Reader
from wakeful.tools.tool import Use, tool

CHARACTERS = 20_000


@tool(in_chat="allow", in_run="allow", acts=False)
async def fetch_page(use: Use, url: str) -> Done:
    """Read the text of one page of the site, or of a watched site."""
    project_id, access = use.turn.project_id, use.kit.access
    site = (
        await use.db.read(load_site, project_id, access)
        if (await use.db.read(get_project, project_id)).site_url
        else None
    )
    hosts = await use.db.read(_watched_hosts, project_id) | ({_name(host_of(site.url))} if site else set())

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
        return Done(f"It redirects to another site: {response.location}", Shown(title=f"Read {address}"))
    text = page_text(response.text) if is_html(response.headers) else response.text
    answer = f"Status {response.status} from {response.url}\n{clipped(text, CHARACTERS)}"
    return Done(answer, Shown(title=f"Read {address}"))


def _watched_hosts(db: Reader, project_id: str) -> set[str]:
    query = (
        sa.select(pages.c.host).distinct().join_from(watches, pages).where(watches.c.project_id == project_id)
    )
    return set(map(_name, db.scalars(query)))


def _name(host: str) -> str:
    return host.removeprefix("www.")
