import asyncio

import psutil
import pytest

from wakeful.fetch import browser_pool
from wakeful.fetch.browser_pool import NoBrowser, Pool, find_program

pytestmark = pytest.mark.anyio


async def test_a_program_that_is_not_there_is_named(tmp_path):
    with pytest.raises(NoBrowser, match=r"no program at .*absent\. Install Chromium"):
        async with Pool(str(tmp_path / "absent")).page():
            pass


@pytest.mark.skipif(not find_program(None), reason="No Chromium is installed.")
async def test_chromium_is_reused_then_replaced_and_leaves_when_idle(monkeypatch):
    monkeypatch.setattr(browser_pool, "PAGES_IN_A_LIFE", 2)
    others = set(psutil.Process().children(recursive=True))
    pool, open_pages, crowds = Pool(None), set(), []

    def processes():
        return set(psutil.Process().children(recursive=True)) - others

    async def use():
        async with pool.page() as page:
            open_pages.add(page)
            crowds.append(len(open_pages))
            await page.evaluate("1")
            open_pages.remove(page)
            return page.context.browser

    assert not processes()
    first, second, third = await asyncio.gather(use(), use(), use())
    assert first is second is not third and max(crowds) <= 2 and not first.is_connected()

    await third.close()
    monkeypatch.setattr(browser_pool, "IDLE_SECONDS", 0)
    fourth = await use()
    assert fourth is not third
    while processes():
        await asyncio.sleep(0.05)
    assert not fourth.is_connected()
    await pool.close()
