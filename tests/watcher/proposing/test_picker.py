from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.watcher.proposing.pages import BASE, FAQ, LAYOUTS, PLANS, data, page, values_of
from wakeful.watcher.proposing.picker import pick, preview_html
from wakeful.watcher.reading.readings import Missing, Unreadable


def pickable(response):
    return LexborHTMLParser(preview_html(response)).css("[data-pick]")


def click(response, text):
    return pick(
        response,
        BASE,
        [one for one in pickable(response) if one.text().strip() == text][-1].attrs["data-pick"],
    )


def test_the_preview_runs_loads_and_submits_nothing():
    head = """<meta http-equiv="refresh" content="0;url=/elsewhere"><link rel="stylesheet" href="/elsewhere">
    <base href="/elsewhere"><style>@import "/a"; p { color: red; background: URL(/b), u\\72l(/c) }</style>"""
    main = """<script>elsewhere()</script><p onclick="elsewhere()" style="background: url(/d)">Hello</p>
    <a href="/elsewhere">Go</a><form action="/elsewhere"><input name="q">
    <button formaction="/elsewhere">Send</button></form>
    <iframe src="/elsewhere"></iframe><img src="/elsewhere" alt="An <adze>">
    <video poster="/elsewhere"></video>
    <svg><image href="/elsewhere"/></svg><object data="/elsewhere"></object>
    <table background="/elsewhere"></table>"""
    html = preview_html(page(main, head))
    for loader in ("elsewhere", "<script", "<form", "<img", "<iframe", "url(", "@import", "\\72"):
        assert loader not in html.lower()
    for kept in ("An &lt;adze&gt;", "color: red", "Hello", "Send", ".wakeful-hover", ".wakeful-picked"):
        assert kept in html


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_selector_finds_its_element_in_the_original(layout):
    response = page(f'<p hidden>No</p><img alt=""><p data-pick="nav">Own</p>{LAYOUTS[layout]()}{FAQ}')
    original = LexborHTMLParser(response.text)
    shown = [one for one in pickable(response) if one.tag != "main"]
    assert len(shown) > 20
    for one in shown:
        assert [found.text() for found in original.css(one.attrs["data-pick"])] == [one.text()]


@pytest.mark.parametrize("layout", [one for one in LAYOUTS if one != "sale"])
def test_a_price_in_a_card_offers_the_cards_the_value_and_the_text(layout):
    text = {"utilities": "$900", "hashes": "900"}.get(layout, "$900 / mo")
    rows, *others = click(page(LAYOUTS[layout]()), text)
    value, words = (one for one in others if one.label.startswith("This"))
    assert rows.values == values_of(PLANS)
    assert value.values == {"price": "$900 / mo"}
    assert (words.values, words.lines) == ({}, ["$900 / mo"])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["id", "class", "data-testid"]), st.text("ab1-_:/.@\"'\\[]#é ,", min_size=1, max_size=8)
)
def test_any_name_is_escaped(attribute, name):
    response = page(f'<p>One</p><p {attribute}="{escape(name)}">Two</p><p>Three</p>')
    assert list(click(response, "Two")[0].values.values()) == ["Two"]


def test_a_very_long_list_is_picked_without_counting_siblings():
    response = page(f"<ul>{''.join(f'<li>Item {n}</li>' for n in range(2500))}</ul>")
    assert "nth-child" not in preview_html(response)
    assert click(response, "Item 2")[0].lines == ["Item 2"]


@pytest.mark.parametrize("selector", [".gone", "p[", ""])
def test_a_selector_that_finds_nothing_says_so(selector):
    with pytest.raises(Missing, match="pick again"):
        pick(page(FAQ), BASE, selector)


def test_only_a_web_page_has_a_preview():
    with pytest.raises(Unreadable, match="Only a web page"):
        preview_html(data({"a": 1}))
