"""Asking for one address, in a way that does not take a hiccup for a fault."""

import asyncio
from collections.abc import Awaitable, Callable

from wakeful.checks.visits import Visit
from wakeful.fetch.failures import FetchError
from wakeful.fetch.pacing import Pace, says_come_back_later
from wakeful.fetch.responses import Response

RETRY_SECONDS = 1.0

Request = Callable[[], Awaitable[Response]]
Answer = Response | FetchError


async def ask(pace: Pace, request: Request) -> Answer:
    try:
        return await pace.send(request)
    except FetchError as error:
        return error


async def ask_patiently(pace: Pace, request: Request, doubts: Callable[[Answer], bool]) -> Answer:
    """Ask once more, after a pause, if the first answer is in doubt."""
    answer = await ask(pace, request)
    if not doubts(answer):
        return answer
    await asyncio.sleep(RETRY_SECONDS)
    return await ask(pace, request)


def may_pass(answer: Answer) -> bool:
    """Whether this is the kind of trouble that a moment can mend."""
    if isinstance(answer, FetchError):
        return answer.cause in ("dns", "connection", "timeout", "answer")
    return (answer.status == 429 or 500 <= answer.status < 600) and not says_come_back_later(answer)


def visit_of(url: str, answer: Answer) -> Visit:
    return Visit.failed(url, answer) if isinstance(answer, FetchError) else Visit.answered(answer)


def stay(_: str) -> bool:
    """Follow no redirect. The crawl visits each hop as an address of its own."""
    return False
