import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture
def database_url():
    """The web layer is the same on both databases."""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "Chromium is not installed. Run scripts/test, which gets it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, app):
    """Signed in, in Tokyo. A script error, or a request to another host, fails the test."""
    faults = []
    with browser.new_context(base_url=app.url, timezone_id="Asia/Tokyo") as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(app.url) or faults.append(request.url))
        page.goto(app.post("/sign-in-links")["url"])
        yield page
    assert faults == []
