"""Text that tries to be markup, and to be wider than its page."""

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)>**{{7*7}}**" + "w" * 150


def assert_is_text_and_fits_a_phone(page, path):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(path)
    expect(page.locator("main")).to_contain_text(HOSTILE)
    assert page.locator("img[src=x]").count() == 0
    overflowing = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .scroll, .bar").evaluate_all(overflowing) == 0, path
