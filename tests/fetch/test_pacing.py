import asyncio
from datetime import UTC, datetime

import pytest

from wakeful.fetch.pacing import Pace, retry_after
from wakeful.fetch.responses import Response

pytestmark = pytest.mark.anyio


def answering(status=200, seconds=0.01, wait="0"):
    async def request():
        await asyncio.sleep(0)
        return Response("https://example.com/", status, {"Retry-After": wait}, b"", seconds)

    return request


async def most_at_once(pace):
    under_way, counts = set(), []

    async def request():
        under_way.add(asyncio.current_task())
        counts.append(len(under_way))
        response = await answering()()
        under_way.remove(asyncio.current_task())
        return response

    await asyncio.gather(*(pace.send(request) for _ in range(10)))
    return max(counts)


async def test_six_requests_run_at_once_and_one_under_a_crawl_delay():
    assert await most_at_once(Pace()) == 6
    assert await most_at_once(Pace(delay=0.001)) == 1


@pytest.mark.parametrize("strain", [answering(429), answering(503), answering(seconds=2)])
async def test_strain_halves_the_connections_and_calm_brings_them_back(strain):
    pace = Pace()
    await pace.send(answering())
    await pace.send(strain)
    assert await most_at_once(pace) == 3
    for _ in range(100):
        await pace.send(answering())
    assert await most_at_once(pace) == 6


async def test_nothing_is_sent_during_the_wait_that_a_server_asks_for():
    pace = Pace()
    await pace.send(answering(429, wait="50"))
    waiting = asyncio.create_task(pace.send(answering()))
    for _ in range(10):
        await asyncio.sleep(0)
    assert waiting.cancel()


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("Tue, 01 Jan 2030 00:00:30 GMT", 30), ("soon", None), ("-1", None)]
)
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert retry_after(header, datetime(2030, 1, 1, tzinfo=UTC)) == seconds
