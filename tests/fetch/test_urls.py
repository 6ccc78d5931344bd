import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.errors import Invalid
from wakeful.fetch.urls import host_of, resolve, site_url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com/"),
        ("  HTTP://Example.COM:80/a/../b#top \n", "http://example.com/b"),
        ("localhost:8000/docs", "https://localhost:8000/docs"),
        ("bücher.example/neu ding", "https://xn--bcher-kva.example/neu%20ding"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
        ("example.com/@me", "https://example.com/@me"),
    ],
)
def test_a_typed_address_is_made_whole(typed, url):
    assert site_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "not a url",
        "ftp://example.com",
        "http://",
        "http://a:99999",
        "http://a:0",
        "/srv/site",
        "http://a..b",
    ],
)
def test_what_is_no_web_address_is_refused_with_an_example(typed):
    with pytest.raises(Invalid, match=r"is not a web address\. Write it like"):
        site_url(typed)


@pytest.mark.parametrize("typed", ["https://me:hunter2@example.com", "me:hunter2@example.com"])
def test_a_password_is_refused_and_not_repeated(typed):
    with pytest.raises(Invalid, match="password") as error:
        site_url(typed)
    assert "hunter2" not in str(error.value)


@given(st.sampled_from(["", "http://", "https://a"]), st.text("ab.:/@[]?#%\\ 1é\t", max_size=12) | st.text())
def test_any_text_is_refused_or_gives_an_address_that_stays_as_it_is(start, rest):
    try:
        url = site_url(start + rest)
    except Invalid:
        return
    assert site_url(url) == url
    assert "@" not in host_of(url)


def test_the_allow_list_entry_names_a_port_only_when_it_is_unusual():
    assert host_of("https://example.com/a") == "example.com"
    assert host_of("http://[::1]:8000/") == "[::1]:8000"


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("../c d#x", "https://example.com/c%20d"),
        ("//cdn.example/x", "https://cdn.example/x"),
        ("\\img\\a.png", "https://example.com/img/a.png"),
        ("https://me:secret@other.example/@a", "https://other.example/@a"),
        ("mailto:me@example.com", None),
    ],
)
def test_links_resolve_as_in_a_browser(reference, url):
    assert resolve("https://example.com/a/b", reference) == url
