import gzip
from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st

from wakeful.fetch.responses import Response
from wakeful.fetch.sitemaps import Sitemap, read_sitemap

HOME = "https://example.com/"


def read(body):
    return read_sitemap(Response(f"{HOME}sitemap.xml", 200, {}, body, 0))


def urlset(urls):
    entries = "".join(f"<url><loc>\n{escape(url)} </loc></url>" for url in urls)
    return f'\n<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


@given(
    st.lists(st.text("abc&=?/-", max_size=8).map(lambda path: f"{HOME}p{path}")),
    st.sampled_from([urlset, "\r\n".join]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_every_form_of_sitemap_gives_its_pages(urls, form, encoding, pack):
    sitemap = read(pack(form(urls).encode(encoding)))
    assert sitemap == Sitemap(pages=urls, is_whole=sitemap.is_whole)
    assert sitemap.is_whole or not urls


@given(st.sampled_from([b"", b"<", b"\x1f\x8b", b"<urlset><url><loc>", b"<?xml "]), st.binary())
def test_any_bytes_give_web_addresses_or_nothing(start, rest):
    assert all(url.startswith("http") for url in read(start + rest).pages)


def test_an_index_gives_sitemaps_and_a_picture_is_not_a_page():
    assert read(b"<sitemapindex><sitemap><loc>/a.xml</loc></sitemap></sitemapindex>").sitemaps == [
        f"{HOME}a.xml"
    ]
    body = b'<urlset xmlns:i="i"><url><i:image><i:loc>/a.png</i:loc></i:image><loc>/a</loc></url></urlset>'
    assert read(body).pages == [f"{HOME}a"]


def test_an_ampersand_that_was_not_escaped_does_not_make_up_another_address():
    body = b"<urlset><url><loc>/a?b=1&c=2</loc></url><url><loc><![CDATA[/d?e&f]]></loc></url></urlset>"
    assert read(body).pages == [f"{HOME}a?b=1&c=2", f"{HOME}d?e&f"]


def test_an_entity_cannot_bring_in_a_local_file(tmp_path):
    (tmp_path / "file").write_text("secret")
    doctype = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{(tmp_path / "file").as_uri()}">]>'
    assert "secret" not in str(read(f"{doctype}<urlset><url><loc>/a&e;</loc></url></urlset>".encode()))


def test_a_reference_to_no_character_is_dropped():
    assert read(b"<urlset><url><loc>/a&#xD800;&#0;&#98;</loc></url></urlset>").pages == [f"{HOME}ab"]
