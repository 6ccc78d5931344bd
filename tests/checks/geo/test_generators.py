"""Markup in the shapes that common generators write gives no error or warning."""

import pytest

from tests.checks.geo.test_structured_data import ld
from tests.sites import page

pytestmark = pytest.mark.anyio
SHOWN = '<h1>"Rye"</h1><p>From $12.00. Rated 4.50 out of 5'
DAY = "2024-03-01T10:00:00+00:00"
IN_STOCK = "http://schema.org/InStock"


def node(type, id=None, **fields):
    return {"@type": type, **({"@id": id} if id else {}), **fields}


def to(id):
    return {"@id": id}


def graph(*nodes):
    return ld({"@graph": nodes})


def trail(*steps):
    items = [node("ListItem", position=str(place), **step) for place, step in enumerate(steps, 1)]
    return node("BreadcrumbList", "#breadcrumb", itemListElement=items)


def variant(id):
    offer = node("Offer", f"/?variant={id}#offer", availability=IN_STOCK, price="12.00", priceCurrency="USD")
    return node("Product", f"/?variant={id}#variant", name=f"Rye - {id}", offers=offer)


SITE = node("WebSite", "/#website", publisher=to("/#owner"), potentialAction=[node("SearchAction")])
OWNER = node(["Person", "Organization"], "/#owner", name="Al", logo=node("ImageObject", "/#logo", url="/l"))
WEB_PAGE = node("WebPage", "/", isPartOf=to("/#website"), breadcrumb=to("#breadcrumb"), datePublished=DAY)
NAMED_STEPS = trail({"item": {"@id": "/shop", "name": "Shop"}}, {"item": {"@id": "/", "name": "Rye"}})
POST = {"headline": "Rye", "datePublished": DAY, "mainEntityOfPage": to("/"), "publisher": to("/#owner")}
RATED = {
    "aggregateRating": node("AggregateRating", ratingValue="4.50", reviewCount=2),
    "review": [
        node("Review", reviewRating=node("Rating", ratingValue="5"), author=node("Person", name="Bo"))
    ],
}
UNIT_PRICE = node("UnitPriceSpecification", price="12.00", priceCurrency="USD", validThrough="2030-12-31")
RANGE = node("AggregateOffer", lowPrice="12.00", highPrice="20.00", offerCount=2, priceCurrency="USD")
GENERATORS = {
    "Yoast post": graph(
        node("Article", "#article", author={"name": "Al", "@id": "/#owner"}, **POST),
        WEB_PAGE,
        trail({"name": "Home", "item": "/home"}, {"name": "Rye"}),
        SITE,
        OWNER,
    ),
    "Yoast author": graph(node("ProfilePage", "/"), OWNER | {"mainEntityOfPage": to("/")}, SITE),
    "Rank Math": graph(
        node("Place", "/#place"),
        OWNER | {"location": to("/#place")},
        SITE,
        NAMED_STEPS,
        WEB_PAGE,
        node("BlogPosting", "#richSnippet", author=to("/#owner"), **POST),
    ),
    "Shopify": ld(node("Organization", name="Al", sameAs=["", None])) + ld(variant(1), name="Rye"),
    "Shopify variants": ld(
        node("ProductGroup", "/#product", name="Rye", hasVariant=[variant(1), node("Product", url="/2")])
    ),
    "WooCommerce": graph(
        NAMED_STEPS,
        node(
            "Product",
            "#product",
            name="Rye",
            offers=[node("Offer", priceSpecification=[UNIT_PRICE])],
            **RATED,
        ),
    ),
    "WooCommerce range": ld(node("Product", "#product", name="Rye", sku=7, offers=[RANGE])),
    "jekyll-seo-tag": ld(
        node("BlogPosting", headline="Rye", image=node("imageObject", url="/a"), dateModified=DAY),
        mainEntityOfPage=node("WebPage", "/"),
        publisher=node("Organization", logo=node("ImageObject", url="/l")),
    ),
    "Ghost": ld(
        node("Article", headline="&quot;Rye&quot;", datePublished="2024-03-01T10:00:00.000Z"),
        author=node("Person", name="Al", sameAs=[]),
        publisher=node("Organization", name="Al", logo=None),
    ),
    "Hugo": f'<meta itemprop="name" content="Rye"><meta itemprop="datePublished" content="{DAY}">',
}


@pytest.mark.parametrize("generator", GENERATORS)
async def test_a_generators_markup_is_no_fault(site, run, generator):
    site.pages["/"] = page(SHOWN, head=GENERATORS[generator])
    found = await run("structured-data")
    assert found.pages == 1
    assert [finding.message for finding in found.new if finding.severity != "advice"] == []
