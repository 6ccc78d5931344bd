import json
import random

import pytest

from tests.sites import link, page

pytestmark = pytest.mark.anyio
SHOWN = "<a href=/>Home</a><h1>Rye loaf</h1><aside>1.299,50 €</aside><p>Rated 4.5 out of 5"
OFFER = {"@type": "Offer", "price": 1299.5, "priceCurrency": "EUR"}
RATING = {"@type": "AggregateRating", "ratingValue": 4.47, "reviewCount": 3}
PRODUCT = {"@type": "Product", "name": "Rye loaf", "image": "/a.jpg", "offers": OFFER}
POST = {
    "@type": "BlogPosting",
    "headline": "Rye",
    "image": "/a",
    "author": "Al",
    "datePublished": "2024-02-29",
}
REVIEW = {"@type": "Review", "author": "Al", "reviewRating": {"@type": "Rating", "ratingValue": 4}}
MICRODATA = """<div itemscope itemtype="https://schema.org/Product" itemref=n><img itemprop=image src=a.jpg>
<p itemprop=offers itemscope itemtype="http://schema.org/Offer"><meta itemprop=priceCurrency content=EUR>
{}</p></div><b id=n itemprop=name>Rye loaf</b>"""


def script(source):
    return f'<script type="application/ld+json">{source}</script>'


def ld(item, **more):
    return script(json.dumps({"@context": "https://schema.org", **item, **more}))


def crumbs(*items):
    steps = [{"@type": "ListItem", "position": n, "name": "A", "item": one} for n, one in enumerate(items, 1)]
    return ld({"@type": "BreadcrumbList", "itemListElement": steps})


@pytest.mark.parametrize(
    ("rule", "said", "fault", "near_miss"),
    [
        ("syntax", "line 2, column 8", script('{\n"a": 1,}'), script("//<![CDATA[\n{}\n//]]>")),
        ("context-missing", "block 1", script(json.dumps(POST)), ld({"@graph": [POST]})),
        (
            "type-misspelt",
            "Product is",
            ld({"@type": "Prodcut"}),
            ld({"@type": ["Motel", "ItemList", "Project"]}),
        ),
        (
            "itemscope-missing",
            'itemprop="name"',
            "<b itemprop=name>Rye</b>",
            "<p itemscope><b itemprop=name>Rye</b>",
        ),
        ("type-missing", "block 1", ld({"name": "Rye"}), "No markup at all."),
        (
            "reference-dangling",
            "#al",
            ld(POST, author={"@id": "#al"}),
            ld(POST, author={"@id": "#al"}) + ld({"@type": "Person", "@id": "/good#al", "name": "Al"}),
        ),
        (
            "required-missing",
            "Product has no name",
            ld(PRODUCT | {"@type": ["Thing", "Product"]}, name=" "),
            ld({"@type": "FAQPage", "mainEntity": [{"@type": "Question"}]}) + ld({"@type": "HowTo"}),
        ),
        (
            "required-missing",
            "Review has no itemReviewed",
            ld(REVIEW),
            ld(PRODUCT, review=REVIEW) + ld(REVIEW, itemReviewed={"@type": "Product", "name": "Spelt"}),
        ),
        ("required-missing", "ListItem has no item", crumbs(None, "/b"), crumbs("/a", None)),
        (
            "required-missing",
            "Offer has no price",
            MICRODATA.format(""),
            MICRODATA.format("<i itemprop=price content=1299.50>Dear</i>"),
        ),
        (
            "required-missing",
            "Dataset has no description",
            ld({"@type": "Dataset", "name": "Rye", "license": "/cc0"}),
            ld({"@type": "Course", "name": "Rye", "description": "Baking", "provider": "Al"}),
        ),
        (
            "expected-missing",
            "Movie has no image",
            ld({"@type": "Movie", "name": "Rye"}),
            ld({"@type": "Movie", "name": "Rye", "image": "/a"}),
        ),
        ("recommended-missing", "no author", ld(POST, author=[]), ld(POST, publisher={"@type": "Bakery"})),
        (
            "value-invalid",
            "8601",
            ld(POST, dateModified="2023-02-29"),
            ld(POST, dateModified="2024-03-01T10:00Z"),
        ),
        ("value-invalid", "plain", ld(PRODUCT, offers=OFFER | {"price": "€1,299"}), ld(PRODUCT)),
        (
            "value-invalid",
            "between 1 and 4",
            ld(PRODUCT, aggregateRating=RATING | {"bestRating": 4}),
            ld(PRODUCT, aggregateRating=RATING | {"bestRating": 10}),
        ),
        ("name-differs", "Spelt bun", ld(PRODUCT, name="Spelt bun"), ld(PRODUCT, name="RYE LOAF, large")),
        (
            "price-differs",
            "says 999, and the page shows 1299.50",
            ld(PRODUCT, offers=OFFER | {"price": 999}),
            ld(PRODUCT, offers=[OFFER | {"price": 999}, OFFER]),
        ),
        (
            "rating-differs",
            "4.9",
            ld(PRODUCT, aggregateRating=RATING | {"ratingValue": "4.9"}),
            ld(PRODUCT, aggregateRating=RATING),
        ),
    ],
)
async def test_a_fault_is_found_and_its_near_miss_is_not(site, run, rule, said, fault, near_miss):
    site.pages.update({"/bad": page(fault, SHOWN), "/good": page(near_miss, SHOWN)})
    site.pages["/"] = page(*map(link, site.pages))
    [finding] = (await run("structured-data")).new
    assert (finding.rule, finding.pages) == (rule, [site.at("/bad")])
    assert said in f"{finding.message} {finding.evidence}"


async def test_valid_json_of_any_shape_is_read(site, run):
    chance = random.Random(7)
    keys = [
        "@type",
        "@id",
        "@graph",
        "@value",
        "@list",
        *OFFER,
        *RATING,
        *PRODUCT,
        "review",
        "itemListElement",
    ]
    leaves = [None, True, -1, "", "#a", "http://[", "²", "Product", "Review", "BreadcrumbList", "خبز"]

    def junk(depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice(leaves)
        fields = {chance.choice(keys): junk(depth - 1) for _ in range(4)}
        return fields if chance.random() < 0.8 else list(fields.values())

    site.pages["/"] = page(SHOWN, *(ld(PRODUCT | {chance.choice(keys): junk(3)}) for _ in range(300)))
    found = await run("structured-data")
    assert not found.unverified
    assert "syntax" not in {finding.rule for finding in found.new}
