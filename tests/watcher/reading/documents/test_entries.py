import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.watcher.reading.documents.looks import URL, index, item, opml, read, rss, urlset
from wakeful.watcher.reading.documents.entries import compare_entries, gathered, remembering
from wakeful.watcher.reading.readings import Unreadable

HOME = "https://shop.example/"
MONDAY, TUESDAY = "Mon, 04 Jan 2027 10:00:00 +0100", "Tue, 05 Jan 2027 10:00:00 +0100"


def news(*looks):
    """What each look after the first reports, when snapshots are stored as a check stores them."""
    stored, *later = [read(look) if isinstance(look, str) else look for look in looks]
    reported = []
    for reading in later:
        change = compare_entries(replace(stored, entries=[]), reading)
        kept = remembering(stored, reading)
        if change or kept.seen.keys() - stored.seen.keys():
            stored = kept
        reported.append(
            [new.title or new.link.removeprefix(HOME) for new in change.entries] if change else []
        )
    return reported


def listed(listing, **parts):
    readings = {HOME + name: body and read(body) for name, body in parts.items()}
    return gathered(read(listing(*parts)), readings)


ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>Adze &amp; axe</title>
<link href="/a#top"/><updated>2027-01-04T09:00:00Z</updated>
<content type="html">&lt;p>Sharp.&lt;/p>&lt;script>x()&lt;/script></content></entry></feed>"""
JSON_ITEM = {"id": 1, "title": "Adze & axe", "url": "/a#top", "content_html": "<p>Sharp.</p>"}


@pytest.mark.parametrize(
    "feed",
    [
        rss(
            item("Adze & axe", "/a#top", date=MONDAY, more="<description><![CDATA[<p>Sharp.]]></description>")
        ),
        ATOM,
        json.dumps(
            {
                "version": "https://jsonfeed.org/version/1",
                "items": [JSON_ITEM | {"date_published": "2027-01-04T10:00:00+01:00"}],
            }
        ),
    ],
)
def test_an_entry_has_its_title_link_date_and_text(feed):
    (entry,) = read(feed).entries
    assert entry[1:] == ("Adze & axe", f"{HOME}a#top", "2027-01-04T09:00:00Z", "Sharp.")


def test_an_entry_has_no_link_off_the_web_and_no_ignored_text():
    (entry,) = read(rss(item("Adze, 7 votes", "javascript:x()")), ignore=["re:/, \\d+ votes/"]).entries
    assert (entry.title, entry.link) == ("Adze", "")


def test_an_entity_cannot_bring_in_a_local_file(tmp_path):
    (tmp_path / "file").write_text("secret")
    doctype = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{(tmp_path / "file").as_uri()}">]><rss'
    assert "secret" not in str(read(rss(item("a&e;")).replace("<rss", doctype)))


def test_a_change_lists_the_new_entries_and_counts_those_that_went():
    change = compare_entries(read(rss(item("b"), item("a"))), read(rss(item("c"), item("b"))))
    assert (change.added, change.removed, change.diff) == (1, 1, f"+ c {HOME}c")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([item("a", guid="1")], [item("edited", "/moved", guid="1")]),
        ([item("a")], [item("edited", "/a")]),
        ([item("a", "/a?utm_campaign=1")], [item("edited", "/a?utm_campaign=2")]),
        ([item("a", guid="1", date=MONDAY)], [item("a", guid="2", date=TUESDAY)]),
        ([item("a", guid="1", date=MONDAY)], [item("edited", "/a", guid="2", date=MONDAY)]),
        ([item("a", "/x", "1"), item("b", "/x", "2")], [item("a", "/x", "3"), item("b", "/x", "4")]),
        ([item("a", "https://old.example/a")], [item("a", "https://new.example/a")]),
        ([item("a")], [item("a"), item("a")]),
    ],
)
def test_an_entry_that_was_only_altered_is_not_new(before, after):
    assert news(rss(*before), rss(*after)) == [[]]


@pytest.mark.parametrize("old_stays", [True, False])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (item("a", "/log", "1"), item("new", "/log", "2")),
        (item("a", "/log#v1"), item("new", "/log#v2")),
        (item("new", "/?p=1"), item("new", "/?p=2")),
        ("<item><title>a</title></item>", "<item><title>new</title></item>"),
    ],
)
def test_an_entry_that_resembles_an_old_one_is_new(old, new, old_stays):
    assert news(rss(old), rss(new, old if old_stays else "")) == [["new"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (item("a", "/log"), item("new", "/log")),
        (item("a", guid="same"), item("new", guid="same")),
        (item("new", "/status", "1", MONDAY), item("new", "/status", "2", TUESDAY)),
        (item("new", "/status", "1"), item("new", "/status", "2")),
    ],
)
def test_two_entries_that_are_listed_together_are_two(old, new):
    assert news(rss(old), rss(new, old), rss(old, new)) == [["new"], []]


@given(st.lists(st.lists(st.sampled_from("abcde"), unique=True), min_size=2, max_size=5), st.booleans())
def test_each_entry_is_reported_once_however_it_comes_and_goes(looks, as_feed):
    bodies = [rss(*map(item, look)) if as_feed else urlset(*look) for look in looks]
    firsts = [
        [name for name in look if not any(name in old for old in looks[:n])] for n, look in enumerate(looks)
    ]
    assert news(*bodies) == firsts[1:]


def test_the_memory_is_bounded_and_forgets_the_oldest_first():
    before = replace(read(rss()), seen={URL: ["latest", *(f"-{n}" for n in range(3000))]})
    kept = remembering(before, read(rss(item("a")))).seen[URL]
    assert (len(kept), kept[1]) == (2001, "-latest")


def test_a_feed_that_redirects_keeps_its_memory():
    assert news(rss(item("a")), read(rss(item("b"), item("a")), at="https://feeds.example/x")) == [["b"]]


def test_a_listed_feed_takes_a_baseline_when_it_is_first_read():
    one, two = rss(item("a", guid="1")), rss(item("b", guid="2"))
    assert news(
        listed(opml, x=one, y=None),
        listed(opml, x=None, y=two, z=rss(item("c"))),
        listed(opml, x=one, y=rss(item("d", guid="1")), z=None),
    ) == [[], ["d"]]


def test_only_a_child_that_joins_an_index_brings_new_pages():
    assert news(
        listed(index, x=urlset("a"), down=None),
        listed(index, x=None, down=urlset("b"), joined=urlset("c"), late=None),
        listed(index, x=urlset("c"), down=urlset("a"), late=urlset("d"), renamed=urlset("b")),
        urlset("a", "b", "c", "d", "e"),
    ) == [["c"], ["d"], ["e"]]


def test_a_sitemap_gives_dates_and_the_titles_of_news():
    body = """<urlset xmlns:n="n"><url><loc>/a</loc><lastmod>2027-01-04</lastmod></url>
        <url><loc>/b</loc><n:news><n:title>Launch</n:title></n:news></url></urlset>"""
    assert [entry[1:4] for entry in read(body).entries] == [
        ("", f"{HOME}a", "2027-01-04T00:00:00Z"),
        ("Launch", f"{HOME}b", None),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_opml_as_people_save_it_reads_like_a_clean_one(encoding):
    body = """<?xml version="1.0"?>\r\n<opml><head><title/></head><body><outline text="R&D <3">\r
        <outline XMLURL=" https://a.example/?x=1&copy=2 "/><outline xmlurl='feed://b.example/rss'></outline>
        <!-- <outline xmlUrl="https://off.example/"/> --><outline xmlUrl="feed:https://c.example/"/>
        <outline xmlUrl="file:///etc/hosts"/><outline xmlUrl=""/></outline></body></opml>"""
    assert read(body.encode(encoding)).parts == [
        "https://a.example/?x=1&copy=2",
        "http://b.example/rss",
        "https://c.example/",
    ]


@pytest.mark.parametrize(
    ("make", "count", "limit"),
    [
        (opml, 501, "500 feeds"),
        (index, 51, "50 sitemaps"),
        (urlset, 50_001, "50,000 pages"),
        (opml, 0, "no feeds"),
    ],
)
def test_a_list_past_its_limit_is_refused(make, count, limit):
    with pytest.raises(Unreadable, match=limit):
        read(make(*range(count)))
