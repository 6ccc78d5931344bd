from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from wakeful.checks.bounds import acts, is_excluded
from wakeful.checks.links import links_in, srcset_addresses
from wakeful.checks.traps import Traps
from wakeful.fetch.urls import resolve_if_valid

PAGE = "https://example.com/a/b?c=/d"
ADDRESSES = st.from_regex(r"[a-z/]([a-z/,.:]*[a-z])?", fullmatch=True)


@given(st.lists(st.tuples(ADDRESSES, st.sampled_from([", ", " 1x,", " 640w ,\n ", "\t2x, "]))))
def test_a_srcset_gives_back_its_addresses_even_with_commas_in_them(candidates):
    srcset = "".join(address + rest for address, rest in candidates)
    assert srcset_addresses(srcset) == [address for address, _ in candidates]


@given(st.text("ab/.?#:\\ %\n", min_size=1, max_size=8).filter(lambda href: href.strip()))
def test_a_link_leads_where_it_would_from_the_page_itself(href):
    links = links_in(LexborHTMLParser(f'<a href="{escape(href)}">x</a>'), PAGE)
    expected = None if href.strip() == "#" else resolve_if_valid(PAGE, href)
    assert [link.url for link in links if not link.malformed] == ([expected] if expected else [])


def test_a_meta_refresh_is_a_link():
    [link] = links_in(LexborHTMLParser("""<meta http-equiv=Refresh content="0; URL='new'">"""), PAGE)
    assert link.url == "https://example.com/a/new"


@pytest.mark.parametrize("path", ["/blog/how-to-logout", "/docs/logout.html", "/wp-admin-tips", "/?q=logout"])
def test_a_page_about_an_action_does_not_act(path):
    assert not acts(f"https://example.com{path}")


@pytest.mark.parametrize(
    ("pattern", "excluded"), [("/a", True), ("a/", True), ("/*/b", True), ("/a/b?c=", True), ("/?/", False)]
)
def test_an_exclusion_is_the_start_of_a_path(pattern, excluded):
    assert is_excluded(PAGE, [pattern]) == excluded


@pytest.mark.parametrize("path", ["/product/{}", "/?p={}", "/2020/01/post-{}/", "/index.php?title=Page_{}"])
def test_many_real_pages_are_no_trap(path):
    traps = Traps()
    assert all(
        traps.admits(f"https://example.com{path.format(n)}", "https://example.com/") for n in range(2500)
    )
