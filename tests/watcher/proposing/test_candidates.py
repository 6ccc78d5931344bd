import pickle
from dataclasses import replace

import pytest

from tests.watcher.proposing.pages import (
    BASE,
    FAQ,
    LAYOUTS,
    PLANS,
    URL,
    answer,
    data,
    linked,
    page,
    shop,
    values_of,
)
from wakeful.watcher.proposing.candidates import propose
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.spec import Spec

FEED = '<link rel="alternate" type="application/rss+xml" title="Rival blog" href="{}">'
DOCS = """<h1>Reference</h1><p>How the service behaves under load.</p>
<h2>Rate limits</h2><table id="limits"><tr><th>Endpoint</th><th>Calls per minute</th></tr>
<tr><td>search</td><td>60</td></tr><tr><td>upload</td><td>10</td></tr></table>
<h2>Supported versions</h2><table><thead><tr><th>Version</th><th>End of life</th></tr></thead>
<tbody><tr><th>3.1</th><td>May 2027</td></tr><tr><th>3.2</th><td>May 2028</td></tr></tbody></table>
<section id="deprecations"><h2>Deprecations</h2><p>The old login goes away in June.</p></section>"""


def best(response, words="", base=BASE):
    return propose(response, base, words)[0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_plans_are_found_however_the_page_is_built(layout):
    found = best(page(LAYOUTS[layout]() + FAQ), "Watch Rival's pricing page")
    assert (found.values, found.name) == (values_of(PLANS), "Rival pricing")
    assert found.label.startswith("3 plans with prices")
    later = {"Free": "$0", "Pro": "$950", "Lite": "$300"}
    assert read(page(LAYOUTS[layout](later) + FAQ), found.spec).values == values_of(later)


def test_a_spec_has_short_selectors_and_no_defaults():
    assert best(page(LAYOUTS["semantic"]())).spec.as_given() == {
        "version": 1,
        "url": URL,
        "select": ".pricing",
        "extract": {"plans": {"each": ".plan", "fields": {"name": "h3", "price": ".price"}}},
    }


@pytest.mark.parametrize("layout", ["hashes", "modules"])
def test_selectors_outlive_a_build_that_makes_new_hashes(layout):
    spec = best(page(LAYOUTS[layout]())).spec
    rebuilt = LAYOUTS[layout]().replace("css-", "css-9").replace("__", "__z")
    assert read(page(rebuilt), spec).values == values_of(PLANS)


def test_a_badge_is_no_name_and_a_plan_without_a_number_is_a_row():
    found = best(
        page("""<div class="plans"><div class="plan"><div>Solo</div><p class="price">€9/month</p></div>
        <div class="plan"><span class="badge">Popular</span><div>Team</div>
        <p class="price">€29/month</p></div>
        <div class="plan"><div>Enterprise</div><p class="price">Contact us</p></div></div>""")
    )
    assert found.values == {
        "plans[Solo].price": "€9/month",
        "plans[Team].price": "€29/month",
        "plans[Enterprise].price": "Contact us",
    }


def test_a_grid_cut_into_rows_is_one_list_with_its_stock():
    card = '<div class="item"><a class="title">Tool {0}</a><i>£{0}.50</i><p>In stock</p></div>'.format
    rows = f'<div class="row">{card(1)}{card(2)}</div><div class="row">{card(3)}</div>'
    found = best(page(f'<div id="grid">{rows}</div>'))
    assert found.label == "3 products with prices"
    assert (found.values["products[Tool 3].price"], found.values["products[Tool 3].availability"]) == (
        "£3.50",
        "In stock",
    )


@pytest.mark.parametrize("words", ["", "tell me when it is back in stock", "the price"])
def test_a_product_comes_before_those_that_it_recommends(words):
    found = best(page(shop("<s>$60.00</s> $49.00"), title="Shipwright adze | Harbour"), words)
    assert found.values == {"price": "$49.00", "availability": "In stock"}
    assert found.name == "Harbour: Shipwright adze"


def test_offers_are_read_from_structured_data():
    offer = {"@type": "Offer", "price": "49.00", "priceCurrency": "USD", "availability": "InStock"}
    one = page("<h1>Adze</h1>", linked({"@type": "Product", "name": "Adze", "offers": offer}))
    assert best(one, "price").values == {"price": "49.00", "currency": "USD", "availability": "InStock"}
    offers = [{"@type": "Offer", "name": name, "price": price} for name, price in (("Lite", 3), ("Pro", 9))]
    several = page("<h1>App</h1>", linked({"@graph": [{"name": "App", "offers": offers}]}))
    assert best(several, "price").values == {"offers[Lite].price": "3", "offers[Pro].price": "9"}


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("the rate limits", {"rows[search].calls_per_minute": "60", "rows[upload].calls_per_minute": "10"}),
        ("supported versions", {"rows[3.1].end_of_life": "May 2027", "rows[3.2].end_of_life": "May 2028"}),
        ("this page", {}),
    ],
)
def test_the_words_choose_among_tables(words, values):
    assert best(page(DOCS), words).values == values


def test_the_words_choose_a_section():
    assert best(page(DOCS), "watch for deprecations").spec.select == "#deprecations"


def test_plans_that_are_columns_become_fields():
    found = best(
        page("""<table><tr><td></td><th>Lite</th><th>Pro</th></tr><tr><th>Price</th><td>$3</td><td>$9</td></tr>
        <tr><th>Seats</th><td>1</td><td>5</td></tr></table>"""),
        "pricing",
    )
    assert (found.values["rows[Price].pro"], found.values["rows[Seats].lite"]) == ("$9", "1")


def test_new_posts_are_the_feed_that_the_page_links_to():
    found = best(page(LAYOUTS["semantic"](), FEED.format("/feed.xml")), "new posts")
    assert (found.spec.as_given(), found.values) == (
        {"version": 1, "url": "https://rival.example/feed.xml"},
        {},
    )


def test_cookies_do_not_follow_a_feed_to_another_host():
    base = Spec(url=URL, cookies={"session": "1"})
    own, other = (
        best(page(DOCS, FEED.format(url)), "posts", base) for url in ("/rss", "https://feeds.example/r")
    )
    assert (own.spec.cookies, other.spec.cookies) == ({"session": "1"}, {})


def test_the_main_content_is_always_among_at_most_six():
    groups = (LAYOUTS[one](PLANS | {"Pro": f"${n}"}) for n, one in enumerate(LAYOUTS))
    found = propose(page("".join(groups) + DOCS), BASE, "pricing")
    assert len(found) == 6
    assert found[-1].spec.as_given() == {"version": 1, "url": URL}
    assert pickle.loads(pickle.dumps(found)) == found


def test_json_gives_its_named_items():
    plans = [
        {"id": 1, "name": "Lite", "price": {"monthly": 3}},
        {"id": 2, "name": "Pro", "price": {"monthly": 9}},
    ]
    first, whole = propose(data({"data": {"plans": plans}}), BASE, "prices")
    assert first.values["plans[Pro].price_monthly"] == "9"
    assert whole.label == "All of the JSON"


def test_text_is_watched_whole():
    [found] = propose(answer("Open on weekdays.", "text/plain"), BASE, "")
    assert (found.lines, found.name) == (["Open on weekdays."], "Rival")


@pytest.mark.parametrize("host", ["127.0.0.1:40259", "localhost:8000", "localhost", "[::1]:8000"])
@pytest.mark.parametrize(
    ("title", "name"),
    [("Rival pricing", "Rival pricing"), ("Plans | Rival", "Rival pricing"), ("", "Pricing")],
)
def test_an_address_is_no_site_name(host, title, name):
    response = replace(page(LAYOUTS["semantic"](), title=title), url=f"http://{host}/pricing")
    names = [one.name for one in propose(response, BASE, "")]
    assert names[0] == name
    assert all(one and host not in one for one in names)
