"""Reads a page of the project's own site."""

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

CHARACTERS = 20_000


def tool(db: Database, access: SiteAccess, assignment: Assignment) -> Tool:
    async def fetch_page(url: str) -> str:
        """Read the text of one page of the site."""
        site = await db.read(load_site, assignment.turn.project_id, access)

        def is_on_the_site(address: str) -> bool:
            return _name(address) == _name(site.url)

        address = resolve_if_valid(site.url, url)
        if address is None or not is_on_the_site(address):
            raise Invalid(f"A run can fetch only pages of {site.url}")
        async with Fetcher(site.allow_private, Credentials(site.url, site.headers)) as fetcher:
            response = await fetcher.get(address, may_follow=is_on_the_site)
        if response.location:
            return f"It redirects to another site: {response.location}"
        text = page_text(response.text) if is_html(response.headers) else response.text
        return f"Status {response.status} from {response.url}\n{clipped(text, CHARACTERS)}"

    return Tool(fetch_page, default="allow")


def _name(url: str) -> str:
    return host_of(url).removeprefix("www.")
