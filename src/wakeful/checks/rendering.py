"""Shows a browser the pages that are empty without JavaScript."""

from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Self

from wakeful.checks.bounds import acts, is_excluded
from wakeful.checks.pages import Page
from wakeful.checks.site import Site
from wakeful.fetch.browser import Browser, NoBrowser
from wakeful.fetch.client import Credentials
from wakeful.fetch.failures import FetchError
from wakeful.fetch.responses import is_html
from wakeful.fetch.urls import origin_of

MAX_RENDERED = 500
_MOST_LINKS_IN_SCRIPTS = 5


class Rendering(AsyncExitStack):
    def __init__(self, site: Site) -> None:
        super().__init__()
        self.failures: dict[str, str] = {}
        """Why each of these pages was read as the empty shell that it is."""
        self._site = site
        self._browser = Browser(site.chromium)
        self._left = MAX_RENDERED
        self._no_browser = ""

    async def __aenter__(self) -> Self:
        await self.enter_async_context(self._browser)
        return self

    async def shown(self, page: Page) -> Page:
        """The page itself, unless a script fills it."""
        # Most pages are told from a shell without being parsed.
        if page.response.body.count(b"</a>") > _MOST_LINKS_IN_SCRIPTS or not page.is_shell or page.forwards:
            return page
        self._left -= 1
        try:
            if self._no_browser or self._left < 0:
                raise NoBrowser(self._no_browser or f"Only {MAX_RENDERED} pages of a crawl go to a browser.")
            return await self._render(page)
        except NoBrowser as error:
            self._no_browser = self.failures[page.url] = str(error)
        except FetchError as error:
            self.failures[page.url] = str(error)
        return page

    async def _render(self, page: Page) -> Page:
        site, origin = self._site, origin_of(page.url)

        def may_load(url: str) -> bool:
            if origin_of(url) != origin:
                return site.external
            return not (acts(url) or is_excluded(url, site.exclude))

        async def stay(_: str) -> bool:
            return False

        credentials = Credentials(site.url, site.headers)
        shown = await self._browser.render(
            page.url, site.allow_private, credentials, may_follow=stay, may_load=may_load
        )
        if not (shown.ok and shown.is_rendered and is_html(shown.headers)):
            return page
        return Page(replace(shown, url=page.url, seconds=page.response.seconds), as_sent=page.response)
