"""One Chromium with no network of its own, started when it is needed and closed when it is not."""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from wakeful.errors import WakefulError
from wakeful.fetch.client import USER_AGENT

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page, Playwright

log = logging.getLogger(__name__)

PAGES_AT_ONCE = 2
PAGES_IN_A_LIFE = 200
IDLE_SECONDS = 60
_CLOSING_SECONDS = 5
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_FLAGS = (
    # No name or number resolves, so whatever we do not answer ourselves reaches no one.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    # WebRTC's UDP goes around the resolver. Chrome reads one of these, and its headless shell the other.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)
_ADVICE = (
    "Install Chromium or Chrome, or run `playwright install chromium`. "
    "If it is in an unusual place, set WAKEFUL_CHROMIUM to its path."
)


class NoBrowser(WakefulError):
    """No Chromium is installed, or it does not start."""


def find_program(named: str | None) -> str | None:
    """None leaves it to Playwright, which may have downloaded its own."""
    named = named or os.environ.get("CHROMIUM")
    if not named:
        return next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program := shutil.which(named):
        return program
    raise NoBrowser(f"This page needs a browser, and there is no program at {named}. {_ADVICE}")


class Pool:
    """Playwright and Chromium each end when the pipe from their parent does, so neither outlives us."""

    def __init__(self, program: str | None) -> None:
        self._program = program
        self._driver: asyncio.Task[Playwright] | None = None
        self._chromium: Browser | None = None
        self._open_pages = 0
        self._pages_left = 0
        self._door = asyncio.Lock()
        self._page_closed = asyncio.Event()
        self._idling: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def page(self) -> AsyncIterator["Page"]:
        """A blank page that shares nothing with any other, once there is room for it."""
        chromium = await self._admit()
        try:
            context = await chromium.new_context(
                user_agent=USER_AGENT, accept_downloads=False, service_workers="block"
            )
            try:
                yield await context.new_page()
            finally:
                if not await _closes(context.close()):
                    self._pages_left = 0
        except playwright_error():
            self._pages_left = 0
            raise
        finally:
            self._open_pages -= 1
            self._page_closed.set()
            if not self._open_pages and self._driver:
                self._idling = asyncio.create_task(self._stop_when_idle())

    async def close(self) -> None:
        async with self._door:
            self._wake()
            await self._stop()

    async def _admit(self) -> "Browser":
        async with self._door:
            # A Chromium that is worn out is replaced only when its last page has closed.
            while self._open_pages >= (PAGES_AT_ONCE if self._is_fit() else 1):
                self._page_closed.clear()
                await self._page_closed.wait()
            self._wake()
            if not self._is_fit():
                await self._stop()
                await self._start()
            assert self._chromium
            self._open_pages += 1
            self._pages_left -= 1
            return self._chromium

    def _is_fit(self) -> bool:
        return self._chromium is not None and self._chromium.is_connected() and self._pages_left > 0

    def _wake(self) -> None:
        if self._idling:
            self._idling.cancel()

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        async with self._door:
            await self._stop()

    async def _start(self) -> None:
        program = find_program(self._program)
        await asyncio.to_thread(playwright_error)
        from playwright.async_api import async_playwright

        # A start that was cancelled half-way would leave a process that nothing could stop.
        self._driver = asyncio.create_task(async_playwright().start())
        try:
            self._chromium = await _launch(await asyncio.shield(self._driver), program)
        except BaseException:
            await self._stop()
            raise
        self._pages_left = PAGES_IN_A_LIFE

    async def _stop(self) -> None:
        chromium, driver = self._chromium, self._driver
        self._chromium = self._driver = None
        try:
            if chromium:
                await _closes(chromium.close())
        finally:
            if driver:
                await _closes((await driver).stop())


def playwright_error() -> type[Exception]:
    """Importing Playwright is slow, and most servers never need it."""
    from playwright.async_api import Error

    return Error


async def _launch(driver: "Playwright", program: str | None) -> "Browser":
    async def launch(sandbox: bool) -> "Browser":
        return await driver.chromium.launch(
            executable_path=program,
            args=_FLAGS,
            ignore_default_args=["--disable-popup-blocking"],
            chromium_sandbox=sandbox,
            handle_sigint=False,
            timeout=30_000,
        )

    # Chromium refuses its sandbox to root, and containers often lack what the sandbox needs.
    if os.geteuid() != 0:
        with suppress(playwright_error()):
            return await launch(sandbox=True)
    try:
        chromium = await launch(sandbox=False)
    except playwright_error() as error:
        fault = f"{program} did not start" if program else "none was found"
        raise NoBrowser(f"This page needs a browser, and {fault}. {_ADVICE}") from error
    if os.geteuid() != 0:
        log.warning("Chromium runs without its sandbox, which this machine does not allow.")
    return chromium


async def _closes(closing: Awaitable[None]) -> bool:
    """Whether it did. What has crashed or hangs may not, and a lost driver raises a bare `Exception`."""
    with suppress(Exception):
        await asyncio.wait_for(closing, _CLOSING_SECONDS)
        return True
    return False
