import pytest

from tests.checks.seo.small_sites import LIVE, NOINDEX, canonical, publish, rules, urlset
from tests.sites import Reply, link, page, redirect
from wakeful.checks.seo.hreflang_codes import fault_of

pytestmark = pytest.mark.anyio
SET = {"en": "@/", "de": "@/de", "x-default": "@/"}
HEADER = {"Link": ", ".join(f'<{url}>; rel="alternate"; hreflang="{code}"' for code, url in SET.items())}


def tags(alternates, name="link"):
    return "".join(
        f'<{name} rel="alternate" hreflang="{code}" href="{url}"/>' for code, url in alternates.items()
    )


def both(alternates, head=""):
    return {"/": page(link("/de"), head=tags(alternates)), "/de": page("Hallo", head=tags(alternates) + head)}


def in_sitemap(*paths):
    return both({}) | {"/sitemap.xml": urlset(*((f"@{path}", tags(SET, "xhtml:link")) for path in paths))}


CASES = [
    ("", both(SET)),
    ("", both({})),
    ("", {"/": page('<a rel="alternate" hreflang="xx_1" href="/de">De</a>'), "/de": page()}),
    ("", {"/": page(head='<link rel="alternate" type="application/rss+xml" hreflang="de" href="/feed">')}),
    ("", {"/": Reply(page(), headers=HEADER), "/de": Reply(page(), headers=HEADER)}),
    ("missing-return", {"/": Reply(page(), headers=HEADER), "/de": page()}),
    ("", in_sitemap("/", "/de")),
    ("missing-return", in_sitemap("/")),
    ("", in_sitemap("/") | {"/de": page(head=tags(SET))}),
    ("missing-return", both(SET) | {"/de": page()}),
    ("invalid-code", both(SET | {"en-UK": "@/"})),
    ("unsupported-code", both(SET | {"es-419": "@/"})),
    ("underscore", both(SET | {"en_GB": "@/", "de_AT": "@/de"})),
    ("invalid-address", both(SET | {"fr": ""})),
    ("relative-address", both(SET | {"de": "/de"})),
    ("outside-head", both(SET) | {"/de": page(head="<div></div>" + tags(SET))}),
    ("conflict", both(SET | {"EN": "@/de"})),
    ("missing-self", both(SET) | {"/de": page(head=tags({"en": "@/", "x-default": "@/"}))}),
    ("missing-self", both(SET) | {"/": page(head=tags({"de": "@/de", "x-default": "@/"}))}),
    ("", both({"de": "@/de", "x-default": "@/"})),
    ("missing-x-default", both({"en": "@/", "de": "@/de"})),
    ("language-mismatch", both(SET) | {"/de": f'<html lang="fr">{tags(SET)}'}),
    ("", both(SET) | {"/de": f'<html lang="de-AT">{tags(SET)}'}),
    ("target-broken", both(SET | {"fr": "@/fr"})),
    ("target-redirects", both(SET | {"de": "@/old"}) | {"/old": redirect("/de")}),
    ("", both(SET | {"x-default": "@/choose"}) | {"/choose": redirect("/", 302)}),
    ("target-not-indexable", both(SET, NOINDEX)),
    ("target-not-indexable", both(SET, canonical("@/"))),
    (
        "",
        both(SET) | {"/de": page(link("/?a"), head=tags(SET)), "/?a": page(head=tags(SET) + canonical("@/"))},
    ),
    ("", both({code: url.replace("@", LIVE) for code, url in SET.items()})),
]


@pytest.mark.parametrize(("expected", "pages"), CASES)
async def test_each_fault_and_its_near_miss(site, run, expected, pages):
    publish(site, pages)
    assert rules((await run("hreflang", external=False)).new) == expected


async def test_another_host_is_asked_only_if_it_may_be_and_its_silence_is_no_error(site, other, run):
    publish(site, {"/": page(head=tags(SET | {"de": other.url}))})
    assert not (await run("hreflang", external=False)).new
    assert not other.requests
    found = await run("hreflang")
    assert (found.new, rules(found.unverified)) == ([], "unverified-target")


async def test_a_page_beyond_the_limit_is_not_said_to_lack_a_return_link(site, run):
    publish(site, both(SET))
    assert not (await run("hreflang", max_pages=1)).new


@pytest.mark.parametrize(
    ("rule", "codes"),
    [
        (None, "uk uk-UA en-GB EN-gb zh-Hant zh-hans-US X-Default no"),
        ("invalid-code", "en-UK en-EU jp GB eng en-GB-x zh-Abcd english en_UK -"),
        ("unsupported-code", "es-419 fil iw"),
        ("underscore", "en_US x_default"),
    ],
)
def test_codes_are_narrower_than_bcp_47(rule, codes):
    assert {(fault := fault_of(code)) and fault.rule for code in codes.split()} == {rule}
