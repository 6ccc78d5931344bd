from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.watcher.reading.pages import page, reading, spec_of
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.lines import plain_text
from wakeful.watcher.reading.packing import pack, unpack
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Entry, Missing, NeedsScripts, Reading, Unreadable

SCRIPT = "<script src=/app.js></script>"


def rows(each, **fields):
    return {"rows": {"each": each, "fields": fields}}


def test_matches_are_read_in_order_and_nested_ones_once():
    html = "<div class=a>One<div class=a>Two</div></div><p>No</p><i class='b a'>Three</i>"
    assert reading(html, select=".b, .a").lines == ["One", "Two", "Three"]


def test_the_title_is_the_pages_and_not_a_drawings():
    assert reading("<svg><title>Icon</title></svg><title> Our\n prices</title>Text").title == "Our prices"


def test_a_value_outside_the_selection_is_found_in_the_whole_page():
    html = "<h1>Prices</h1><b>Outer</b><div id=a><b hidden>Old</b><b>Inner<br>most</b></div>"
    found = reading(html, select="#a", extract={"headline": "h1", "bold": "b", "absent": "u"})
    assert found.values == {"headline": "Prices", "bold": "Inner most"}


def test_a_row_gives_its_own_text_and_attributes_as_written():
    html = "<a href='lite#buy' data-n=1>Lite</a><a href='mailto:a@b.example'>Pro</a>"
    assert reading(html, extract=rows("a", name=".", link="@href", n="@data-n")).values == {
        "rows[Lite].link": "lite#buy",
        "rows[Lite].n": "1",
        "rows[Pro].link": "mailto:a@b.example",
    }


def test_rows_that_share_a_key_are_all_kept():
    html = "<ul><li>Adze<li>Adze #2<li>Adze</ul>"
    assert reading(html, extract=rows("li", name=".")).values == {
        "rows[Adze].name": "Adze",
        "rows[Adze #3].name": "Adze",
        "rows[Adze #2].name": "Adze #2",
    }


def test_a_selector_counts_the_elements_that_are_not_seen():
    html = "<div><script></script><p class=ad>Ad</p><p>$5</p></div>"
    assert reading(html, ignore=[".ad"], extract={"price": "p:nth-child(3)"}).values == {"price": "$5"}


def test_linked_data_loses_what_a_pattern_ignores():
    html = '<script type="application/ld+json">{"name": "Adze (7 left)"}</script>Text'
    assert reading(html, extract={"name": "$.name"}, ignore=[r"re:/\(\d+ left\)/"]).values == {"name": "Adze"}


def test_linked_data_is_read_even_from_a_shell():
    html = f'<script type="application/ld+json">{{"offers": {{"price": "5"}}}}</script>{SCRIPT}'
    assert reading(html, extract={"price": "$.offers.price"}).values == {"price": "5"}


@pytest.mark.parametrize(
    ("html", "fields", "fault"),
    [
        (" ", {}, Unreadable),
        ("<div>" * 6000 + "Deep", {}, Unreadable),
        (f"<div id=root></div>{SCRIPT}", {}, NeedsScripts),
        (f"<div id=root></div>{SCRIPT}", {"select": ".plans"}, NeedsScripts),
        ("<noscript>Please enable JavaScript.</noscript>", {}, NeedsScripts),
        (f"<nav>Home</nav><main>Loading plans…</main><footer>Us</footer>{SCRIPT}", {}, NeedsScripts),
        (f"<h1>Prices</h1><div id=a></div>{SCRIPT}", {"select": "#a"}, NeedsScripts),
        (f"<h1>Prices</h1>{SCRIPT}", {"select": "#a"}, Missing),
        ("<h1>Prices</h1>", {"extract": rows(".plan", name="h3")}, Missing),
        ("<h1>Prices</h1>", {"extract": {"price": "prices[0].amount"}}, Missing),
    ],
)
def test_a_page_with_nothing_to_watch_says_why(html, fields, fault):
    with pytest.raises(fault) as raised:
        reading(html, **fields)
    assert raised.type is fault


def test_a_short_page_is_no_shell():
    assert reading(f"<p>Loading bay closed</p>{SCRIPT}").lines == ["Loading bay closed"]


def test_an_element_that_stays_empty_in_a_browser_is_empty():
    assert read(page(f"<h1>Jobs</h1><ul></ul>{SCRIPT}"), spec_of(select="ul"), rendered=True).lines == []


@given(st.lists(st.text(st.sampled_from("a \n\0\x01\x04\x05\ud800é\u0301"))))
def test_any_text_can_be_stored(lines):
    plain = Reading("text", plain_text(lines, spec_of()))
    assert all(line.isprintable() for line in plain.lines)
    assert unpack(pack(plain)) == plain


def test_a_snapshot_keeps_all_but_the_entries():
    kept = {"title": "T", "values": {"a": "1"}, "parts": ["p"], "seen": {"u": ["k"]}}
    feed = Reading("feed", "a\nb", entries=[Entry("k", "t", "l", None, "")], **kept)
    assert unpack(pack(feed)) == Reading("feed", "a\nb", **kept)


def test_an_empty_attribute_is_no_value_unless_it_is_a_switch():
    found = reading(
        "<button disabled title=''>Buy</button>", extract={"off": "button@disabled", "tip": "button@title"}
    )
    assert found.values == {"off": "disabled"}


TAGS = "div p ul li dl dt dd table tr td a sup pre main nav select option dialog svg title button template"
SOUP = [
    *(f"<{tag}{more}>" for tag in TAGS.split() for more in ("", " class", " class=card", " hidden")),
    *(f"</{tag}>" for tag in TAGS.split()),
    *["We use cookies", "OK", "$1", "99", "\n", "\0", "\x02", "\x03", "\x04", "<!-- -->", SCRIPT] * 5,
]


@given(st.lists(st.sampled_from(SOUP), max_size=40), st.sampled_from([None, "div", "*"]))
def test_any_markup_is_read_or_refused(pieces, select):
    with suppress(Missing, Unreadable):
        found = reading("".join(pieces), select=select, ignore=["re:/9+/"])
        assert all(line.isprintable() for line in found.lines)
        assert compare(found, reading("<p>Other words"), spec_of()) is not None
