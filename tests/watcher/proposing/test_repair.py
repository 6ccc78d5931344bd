from itertools import permutations

import pytest

from tests.watcher.proposing.pages import BASE, FAQ, LAYOUTS, PLANS, URL, data, linked, page, shop, values_of
from wakeful.watcher.proposing.candidates import propose
from wakeful.watcher.proposing.repair import repair_by_code, repair_options
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.spec import Spec

ROWS = {"plans": {"each": ".plan", "fields": {"name": "h3", "price": ".price"}}}
SPEC = Spec(url=URL, select=".pricing", extract=ROWS)
OLD = page(LAYOUTS["semantic"]())
OTHERS = [name for name in LAYOUTS if name != "semantic"]
PRODUCT = Spec(url=URL, select=".product", extract={"price": ".price", "stock": ".stock"})
TERMS = (
    "<h2>Refunds</h2><p>Unused tools may be returned within {} days of delivery.</p><p>Postage is ours.</p>"
)


def repaired(old, new, spec=SPEC):
    return repair_by_code(new, spec, read(old, spec))


def changes(old, new, spec=SPEC):
    """The values that the check after the repair would report."""
    mended = repaired(old, new, spec).spec
    change = compare(read(old, spec), read(new, mended), mended)
    return {key: tuple(sides) for key, sides in change.values.items()} if change else {}


@pytest.mark.parametrize(("before", "after"), list(permutations(LAYOUTS, 2)))
def test_a_price_that_changed_in_a_redesign_is_the_one_change(before, after):
    old, new = page(LAYOUTS[before]()), page(LAYOUTS[after](PLANS | {"Lite": "$489"}) + FAQ)
    spec = propose(old, BASE, "")[0].spec.model_copy(update={"select": "#gone"})
    baseline = read(old, spec.model_copy(update={"select": "main"}))
    assert repair_by_code(new, spec, baseline).values == values_of(PLANS | {"Lite": "$489"})


@pytest.mark.parametrize("layout", OTHERS)
@pytest.mark.parametrize(
    "plans",
    [
        {"Lite": "$350", "Pro": "$990", "Scale": "$2,900"},
        {"Free": "$0", **PLANS},
        {"Lite": "$300", "Scale": "$2,400"},
        {"Lite": "$900", "Pro": "$300", "Scale": "$2,400"},
    ],
)
def test_plans_may_come_go_and_all_change(layout, plans):
    assert repaired(OLD, page(LAYOUTS[layout](plans) + FAQ)).values == values_of(plans)


def test_it_tells_what_replaced_what():
    assert repaired(OLD, page(LAYOUTS["renamed"]())).told == [
        "The watched part is now `#tiers`, in place of `.pricing`.",
        "Each row of `plans` is now `.tier`, in place of `.plan`.",
        "The `name` of `plans` is now `.tier-title`, in place of `h3`.",
        "The `price` of `plans` is now `.cost`, in place of `.price`.",
    ]


def test_selectors_that_still_work_are_kept():
    repair = repaired(OLD, page(LAYOUTS["semantic"]().replace('"pricing"', '"packages"')))
    assert (repair.spec.select, repair.spec.extract) == (".packages", SPEC.extract)


def test_a_lone_plan_is_found():
    old, new = page(LAYOUTS["semantic"]({"Lite": "$3"})), page(LAYOUTS["renamed"]({"Lite": "$4"}))
    assert changes(old, new) == {"plans[Lite].price": ("$3 / mo", "$4 / mo")}


@pytest.mark.parametrize(
    "main",
    ["<h1>Back soon</h1><p>We are down for maintenance.</p>", f"<h1>Simple pricing</h1>{FAQ}", shop(), ""],
)
def test_content_that_is_gone_is_not_repaired(main):
    assert repaired(OLD, page(main)) is None
    assert repair_options(page(main), SPEC, read(OLD, SPEC)) == []


def test_like_names_with_nothing_else_in_common_are_left_to_the_model():
    cards = (
        f"<li><h4>{name}</h4><b>${len(name)} / mo</b><p>Mailboxes on your domain</p></li>" for name in PLANS
    )
    new = page(f"<h1>Email</h1><ul>{''.join(cards)}</ul>")
    assert repaired(OLD, new) is None
    [option] = repair_options(new, SPEC, read(OLD, SPEC))
    assert option.values["plans[Pro].price"] == "$3 / mo"


def test_attributes_are_followed():
    spec = Spec(
        url=URL, extract={"tools": {"each": ".tool", "fields": {"sku": "@data-sku", "link": "a@href"}}}
    )
    old = "".join(f'<div class="tool" data-sku="T{n}"><a href="/t/{n}">Tool {n}</a></div>' for n in range(3))
    new = "".join(
        f'<li data-code="T{n}"><a href="/help">Help</a><a class="more" href="/t/{n * n}">Tool {n}</a></li>'
        for n in range(3)
    )
    assert changes(page(old), page(f"<ul>{new}</ul>"), spec) == {"tools[T2].link": ("/t/2", "/t/4")}


def test_single_values_are_known_by_their_neighbours():
    new = page(shop("$55.00", "Sold out", ("x1", "x2", "x3")))
    assert changes(page(shop()), new, PRODUCT) == {
        "price": ("$49.00", "$55.00"),
        "stock": ("In stock", "Sold out"),
    }


def test_another_products_price_is_not_taken():
    new = '<div><h1>Brass compass</h1><p class="cost">$49.00</p><p>In stock</p><p>Points north.</p></div>'
    assert repaired(page(shop()), page(new), PRODUCT) is None


def test_the_one_price_that_is_left_is_not_taken_for_it():
    old = page('<div class="product"><h1>Adze</h1><p class="price">$49</p></div>')
    new = page('<div class="also"><h2>Mallet</h2><p class="price">$25</p></div>')
    assert repaired(old, new, Spec(url=URL, select=".product", extract={"price": ".price"})) is None


def test_a_selected_price_is_followed_when_it_is_the_only_one():
    old, new = (page(f'<h1>Adze</h1><p class="{name}">${n}</p>') for name, n in (("price", 49), ("cost", 55)))
    assert repaired(old, new, Spec(url=URL, select=".price")).lines == ["$55"]


def test_a_key_that_is_partly_marked_up_stays_whole():
    plans = {"Lite": "$3", "Pro": "$9", "Scale": "$20"}
    old, new = (LAYOUTS[one](plans).replace("Pro", "Pro plus") for one in ("semantic", "table"))
    for name in plans:
        new = new.replace(name, f"<code>{name}</code>")
    assert changes(page(old), page(new)) == {}


def test_text_is_found_and_a_renamed_ignore_with_it():
    spec = Spec(url=URL, select=".terms", ignore=[".testimonials"])
    old = page(f'<div class="terms">{TERMS.format(30)}<p class="testimonials">Superb!</p></div>{FAQ}')
    new = page(f'{FAQ}<article id="legal">{TERMS.format(14)}<p class="testimonial-box">Fine.</p></article>')
    mended = repaired(old, new, spec).spec
    assert (mended.select, mended.ignore) == ("#legal", [".testimonials", ".testimonial-box"])
    assert repaired(old, page(FAQ), spec) is None


def test_moved_json_paths_are_followed():
    rows = {"each": "$.plans[*]", "fields": {"name": "name", "price": "price"}}
    spec = Spec(url=URL, extract={"plans": rows, "version": "$.version"})
    old = data({"version": "2.4.1", "plans": [{"name": "Lite", "price": 3}, {"name": "Pro", "price": 9}]})
    tiers = [{"id": 4, "title": "Lite", "cost": {"usd": 3}}, {"id": 9, "title": "Pro", "cost": {"usd": 12}}]
    new = data({"meta": {"version": "2.4.1"}, "data": {"tiers": tiers}})
    assert changes(old, new, spec) == {"plans[Pro].price": ("9", "12")}
    assert repaired(old, data({"error": "gone", "version": "2.4.1"}), spec) is None


def test_a_moved_part_of_json_is_followed():
    spec, status = Spec(url=URL, select="$.status"), {"api": "up", "region": "north", "queue": "draining"}
    new = data({"page": {"name": "Rival"}, "result": {"health": status}})
    assert repaired(data({"status": status}), new, spec).spec.select == "$.result.health"


def test_structured_data_that_moved_is_followed():
    spec = Spec(url=URL, extract={"price": "$[0].offers.price"})
    old = page(shop(), linked({"offers": {"price": "49.00"}}))
    new = page(shop(), linked({"name": "Rival"}, {"@graph": [{"offers": {"price": "55.00"}}]}))
    assert changes(old, new, spec) == {"price": ("49.00", "55.00")}
