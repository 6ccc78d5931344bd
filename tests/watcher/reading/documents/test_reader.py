import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.watcher.reading.documents.looks import change, item, opml, read, rss, urlset
from wakeful.watcher.reading.readings import Missing, Unreadable

FEED = rss(item("adze"))
JSON_FEED = '{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": 1, "title": "Adze"}]}'


@pytest.mark.parametrize("kind", ["text/html", "text/plain", "text/xml", "application/octet-stream"])
@pytest.mark.parametrize(
    ("body", "form"),
    [
        (FEED, "feed"),
        ("\ufeff\n<!-- cached -->" + FEED + "<!-- in 3 ms -->", "feed"),
        (JSON_FEED, "feed"),
        (opml("a"), "feed"),
        (' [{"a": 1}]', "json"),
        (urlset("a"), "sitemap"),
        (gzip.compress(urlset("a").encode(), mtime=0), "sitemap"),
    ],
)
def test_the_body_tells_the_form_whatever_the_server_calls_it(body, form, kind):
    assert read(body, kind).form == form


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<p>Hello</p>", "text/html"),
        ("[1] A footnote", "text/html"),
        ("<!DOCTYPE html><p>Hello", "application/octet-stream"),
        ('<?xml version="1.0"?><html><body/></html>', "application/xml"),
    ],
)
def test_a_web_page_is_left_to_the_reader_of_pages(body, kind):
    assert read(body, kind) is None


@pytest.mark.parametrize("body", ['{"a": 1}\n{"a": 2}', "[section]\nkey = 1", "[2027-01-04] up", "[] milk"])
def test_text_that_begins_like_json_is_text(body):
    assert read(body, "text/plain").lines == body.split("\n")


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (" \n", "text/html", "empty"),
        (b"\x89PNG\r\n\x1a\n", "image/png", "binary file .image/png"),
        (bytes(range(256)), "text/html", "binary"),
        ('{"plans": [{"na', "text/plain", "cut off at line 1"),
        ("<html>Oops</html>", "application/json", "damaged"),
        ("[" * 70 + "]" * 70, "application/json", "64 levels"),
        ("[" * 5000, "application/json", "64 levels"),
        (FEED[:-20], "text/xml", "cut off"),
        ("<br />Warning" + FEED, "application/rss+xml", "damaged"),
        ("<br />Warning" + FEED, "text/xml", "cut off"),
        (urlset("a", "b")[:-20], "text/xml", "cut off"),
        ("<stock><a>1</a>", "text/xml", "cut off"),
        (gzip.compress(urlset("a").encode(), mtime=0)[:-12], "application/gzip", "cut off"),
        (gzip.compress(b" " * 11_000_000, mtime=0), "application/gzip", "10 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_refused_with_the_cause(body, kind, cause):
    with pytest.raises(Unreadable, match=cause):
        read(body, kind)


@pytest.mark.parametrize(
    ("body", "kind", "select", "reason"),
    [
        (FEED, "text/xml", ".price", "gives a feed"),
        ("words", "text/plain", "$.a", "gives plain text"),
        ('{"a": 1}', "application/json", ".price", "gives JSON"),
    ],
)
def test_a_selector_for_another_form_is_missing(body, kind, select, reason):
    with pytest.raises(Missing, match=reason):
        read(body, kind, select=select)


def test_text_and_other_xml_are_compared_without_their_white_space():
    assert change("a  b\r\n\r\nc", "a b\nc\n", "text/plain") is None
    assert change("<s><a>1</a></s>", "<s>\n  <a>1</a>\n</s>", "text/xml") is None
    assert "+ <a>2</a>" in change("<s><a>1</a></s>", "<s><a>2</a></s>", "text/xml").diff


PIECES = [
    "<",
    ">",
    "&",
    "&#0;",
    "&#xD800;",
    "\0",
    '"',
    "\\ud800",
    "\\u0000",
    "<![CDATA[",
    "]]>",
    "</item>",
    "a",
]


@given(
    st.sampled_from([rss(item("@", "/@", "@", "@")), urlset("@"), opml("@"), JSON_FEED.replace("Adze", "@")])
    | st.sampled_from(['{"@": "@"}', "words @"]),
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join),
)
def test_any_fault_gives_a_refusal_or_text_that_can_be_stored(template, fault):
    with suppress(Unreadable):
        reading = read(template.replace("@", fault))
        fields = [field or "" for entry in reading.entries for field in entry]
        assert b"\0" not in "".join([reading.text, reading.title, *reading.parts, *fields]).encode()
