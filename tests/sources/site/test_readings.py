from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.servers import MONDAY
from tests.sites import page
from wakeful.fetch.responses import Response
from wakeful.sources.site.marks import difference, marks_of, pack, unpack
from wakeful.sources.site.readings import feed_reading, home_reading, sitemap_reading


def answer(body, **headers):
    return Response("https://example.com/", 200, headers, body.encode(), 0)


def differs(before, after):
    old, new = (home_reading(answer(page(body)), MONDAY).marks for body in (before, after))
    return bool(difference(old, [], [new]))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Posted 3 minutes ago", "Posted 2 hours ago"),
        ("It is 12:01", "It is 12:15"),
        ("Generated 2030-01-07T11:00:00Z", "Generated 2030-01-07T12:00:00Z"),
        ("Today is Sunday, 6 January 2030", "Today is Monday, 7 January 2030"),
        ("1,204 people online", "987 people online"),
        ("Visitors: 41", "Visitors: 42"),
        ("You are visitor number 41", "You are visitor number 42"),
        ("No comments", "1 comment"),
        ("<p>41</p><p>Page views</p>", "<p>42</p><p>Page views</p>"),
        ("Rendered in 0.31 seconds", "Rendered in 0.2 seconds"),
        ("Hi", "Hi<br />\n<b>Warning</b>:  No key in <b>/a.php</b> on line <b>3</b><br />"),
        ("© 2029 Acme", "© 2030 Acme"),
        ("<p>One</p><p>Two</p>", "<p>Two</p><p>One</p>"),
        ("Hi<input type=hidden value=a><script nonce=a>a</script>", "Hi<input type=hidden value=b>"),
        ("<img src='/a.png?sig=abc'>", "<img src='/a.png?sig=xyz'>"),
    ],
)
def test_noise_is_no_change(before, after):
    assert not differs(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Version 1", "Version 2"),
        ("$10, posted 3 minutes ago", "$12, posted 4 minutes ago"),
        ("Open 9:00 to 17:00", "Open 9:00 to 17:30"),
        ("The fair is on 7 March 2030", "The fair is on 9 March 2030"),
        ("Tea for 4, 12 views", "Tea for 5, 13 views"),
        ("<script src=/app.3f2a.js></script>", "<script src=/app.9c1d.js></script>"),
        ("<link rel=stylesheet href='/a.css?ver=1.1'>", "<link rel=stylesheet href='/a.css?ver=1.2'>"),
    ],
)
def test_an_edit_is_a_change(before, after):
    assert differs(before, after)


def test_a_build_that_dates_every_page_today_is_a_change_but_the_next_day_is_none():
    def marks(date, now):
        urls = "".join(
            f"<url><loc>https://example.com/{n}</loc><lastmod>{date}</lastmod></url>" for n in "ab"
        )
        return sitemap_reading(answer(f"<urlset>{urls}</urlset>"), now).marks

    built = marks("2030-01-07", MONDAY)
    assert difference(marks("2029-12-01", MONDAY), [], [built])
    assert not difference(built, [], [marks("2030-01-09", MONDAY + timedelta(days=2))])
    assert not difference(built, [], [marks("2030-01-07", MONDAY + timedelta(days=2))])


def test_what_stands_in_for_a_document_is_not_read():
    assert home_reading(answer(page("<h1>We'll be back soon!</h1>")), MONDAY) is None
    assert home_reading(answer(page("<h1>Garden maintenance since 1990</h1>")), MONDAY)
    assert sitemap_reading(answer("<urlset><url><loc>https://example.com/</loc></url><ur"), MONDAY) is None
    assert sitemap_reading(answer(page("Not here")), MONDAY) is None
    assert feed_reading(answer("<rss><channel><item><guid>1</guid></item>"), MONDAY) is None


def test_atom_and_json_feeds_have_a_mark_for_each_entry():
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id></entry><entry><id>2</id></entry></feed>'
    )
    assert len(feed_reading(answer(atom), MONDAY).marks) == 2
    assert len(feed_reading(answer('{"items": [{"id": 1}, {"id": 2}]}'), MONDAY).marks) == 2


PIECES = st.sampled_from(
    ["<urlset>", "</urlset>", "<rss>", "</rss>", "<item>", '{"items":', "[", "12:", "2030"]
)


@given(st.lists(PIECES | st.text(max_size=8)).map("".join))
def test_any_text_reads_the_same_twice(text):
    for read in (home_reading, sitemap_reading, feed_reading):
        assert read(answer(text, Link=text), MONDAY) == read(answer(text, Link=text), MONDAY)


@given(st.lists(st.tuples(st.text(), st.text())))
def test_marks_have_no_order_and_come_back_from_packing(things):
    assert unpack(pack(marks_of(things))) == marks_of(reversed(things))
