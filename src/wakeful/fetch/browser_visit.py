"""Opens one page, waits until its scripts have settled, and writes down what it shows."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from typing import Any

from multidict import CIMultiDict
from playwright.async_api import CDPSession, Error, Page

from wakeful.fetch.browser_settling import is_settled
from wakeful.fetch.browser_traffic import MayFollow, Traffic
from wakeful.fetch.client import MAX_BYTES, Credentials, Fetcher, Response
from wakeful.fetch.failures import crashed, too_large
from wakeful.fetch.urls import resolve_if_valid

_LOOK_SECONDS = 0.1
# These describe the bytes that the server sent, not what the scripts made of them.
_STALE_HEADERS = frozenset(
    {"etag", "last-modified", "content-encoding", "content-length", "transfer-encoding"}
)
_ACTIVITY = files(__package__).joinpath("browser_activity.js").read_text()
_SNAPSHOT = files(__package__).joinpath("browser_snapshot.js").read_text()


async def visit(
    page: Page,
    fetcher: Fetcher,
    url: str,
    credentials: Credentials | None,
    wait_for: str | None,
    may_follow: MayFollow,
    may_load: Callable[[str], bool],
) -> Response:
    session = await page.context.new_cdp_session(page)
    traffic = Traffic(session, fetcher, url, credentials, may_follow, may_load)
    page.on("crash", lambda _: traffic.end(crashed(url)))
    page.on("close", lambda _: traffic.end(crashed(url)))
    await traffic.start()
    await session.send("Page.addScriptToEvaluateOnNewDocument", {"source": _ACTIVITY})
    showing = asyncio.create_task(_show(session, traffic, url, wait_for))
    try:
        await asyncio.wait([showing, traffic.ending], return_when=asyncio.FIRST_COMPLETED)
        return traffic.ending.result() if traffic.ending.done() else showing.result()
    finally:
        showing.cancel()
        await asyncio.gather(showing, traffic.stop(), return_exceptions=True)


async def _show(session: CDPSession, traffic: Traffic, url: str, wait_for: str | None) -> Response:
    if "errorText" in await session.send("Page.navigate", {"url": url}) and not traffic.document:
        raise crashed(url)
    shown, since = "", 0.0
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        # A page that moves on takes with it whatever we were running in it.
        with suppress(Error):
            activity = await _evaluate(session, f"__wakefulActivity({json.dumps(wait_for)})")
            document = traffic.document
            if not (document and activity) or traffic.is_navigating:
                continue
            now = time.monotonic()
            if document.url != shown:
                shown, since = document.url, now
            if is_settled(activity, traffic.loading, since, now):
                response = await _snapshot(session, traffic.frame, document)
                if response and traffic.document is document:
                    return response


async def _snapshot(session: CDPSession, frame: str, document: Response) -> Response | None:
    # In a world of our own, the page's scripts cannot have changed the built-in functions.
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame})
    taken = await _evaluate(session, f"({_SNAPSHOT})({MAX_BYTES})", contextId=world["executionContextId"])
    if taken is None:
        return None
    body = taken["html"].encode(errors="replace")
    if len(body) > MAX_BYTES:
        raise too_large(document.url, MAX_BYTES)
    headers = CIMultiDict(pair for pair in document.headers.items() if pair[0].lower() not in _STALE_HEADERS)
    headers["Content-Type"] = "text/html; charset=utf-8"
    url = resolve_if_valid(document.url, taken["url"]) or document.url
    return replace(document, url=url, headers=headers, body=body, is_rendered=True)


async def _evaluate(session: CDPSession, expression: str, **options: object) -> Any:
    answer = await session.send(
        "Runtime.evaluate", {"expression": expression, "returnByValue": True, **options}
    )
    return None if "exceptionDetails" in answer else answer["result"].get("value")
