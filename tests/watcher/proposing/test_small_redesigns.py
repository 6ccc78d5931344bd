"""Short pages, on which there is little but the names and the prices to go by."""

import pytest

from tests.watcher.proposing.pages import URL, answer
from wakeful.watcher.proposing.repair import repair_by_code, repair_options
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.spec import Spec

ROWS = {"plans": {"each": ".plan", "fields": {"name": "h3", "price": ".price"}}}
SPEC = Spec(url=URL, select=".pricing", extract=ROWS)
ONE = {"Lite": "$300"}
TWO = ONE | {"Pro": "$900"}
THREE = TWO | {"Scale": "$2,400"}
NAV = '<nav><a href="/">Home</a> <a href="/lite">Lite</a> <a href="/pro">Pro</a></nav>'
CARD = '<div class="plan"><h3>{0}</h3><p class="price">{1}</p></div>'
OLD = ('<div class="pricing">{}</div>', CARD)
REDESIGNS = {
    "container renamed": ('<div class="packages">{}</div>', CARD),
    "card renamed": (OLD[0], CARD.replace("plan", "tier")),
    "price renamed": (OLD[0], CARD.replace("price", "amt")),
    "heading changed": (OLD[0], CARD.replace("h3", "h2")),
    "all new": (
        NAV + '<div id="app"><section class="offers"><h2>Choose yours</h2><ul>{}</ul></section></div>',
        '<li><article><header><h4>{0}</h4></header><div><b>{1}</b></div><a href="/b">Buy</a></article></li>',
    ),
    "dl in groups": ("<dl>{}</dl>", "<div><dt>{0}</dt><dd>{1}</dd></div>"),
    "bare spans": ("<ul>{}</ul>", "<li><span>{0}</span> <span>{1}</span></li>"),
    "price first": ("<section>{}</section>", "<div><strong>{1}</strong><p>{0}</p></div>"),
    "period apart": (
        '<div class="tiers">{}</div>',
        '<div class="tier"><h2>{0}</h2><p><span class="n">{1}</span><span class="per">/mo</span></p></div>',
    ),
    "table without a header": ("<table>{}</table>", "<tr><td>{0}<td>{1}</tr>"),
    "table with row headers": ("<table><tr><th>Plan<th>Price</tr>{}</table>", "<tr><th>{0}<td>{1}</tr>"),
    "table without a thead": ("<table><tr><th>Plan<th>Price</tr>{}</table>", "<tr><td>{0}<td>{1}</tr>"),
    "table with a plain header": ("<table><tr><td>Plan<td>Price</tr>{}</table>", "<tr><td>{0}<td>{1}</tr>"),
    "table with a footnote": (
        "<table><tr><th>Plan<th>Price</tr>{}<tr><td colspan=2>Plus tax</table>",
        "<tr><td>{0}<td>{1}</tr>",
    ),
    "grid with a header": (
        '<div class="grid"><div class="line"><div>Plan</div><div>Price</div></div>{}</div>',
        '<div class="line"><div>{0}</div><div>{1}</div></div>',
    ),
}
UNGROUPED = {
    "dl": ("<dl>{}</dl>", "<dt>{0}</dt><dd>{1}</dd>"),
    "no cards": ('<div class="tiers">{}</div>', "<h2>{0}</h2><p>{1}</p>"),
}
TEXT_SPEC = Spec(url=URL, select=".pricing")


def bare(body):
    return answer(f"<html><head><title>Rival pricing</title></head><body>{body}</body></html>", "text/html")


def built(layout, plans):
    outer, card = layout
    return bare("<h1>Pricing</h1>" + outer.format("".join(card.format(*plan) for plan in plans.items())))


def change_after_repair(old, new, spec):
    baseline = read(old, spec)
    mended = repair_by_code(new, spec, baseline).spec
    return compare(baseline, read(new, mended), mended)


@pytest.mark.parametrize("plans", [ONE, TWO, THREE], ids=len)
@pytest.mark.parametrize("name", REDESIGNS)
def test_the_changed_price_is_the_one_value_reported(name, plans):
    change = change_after_repair(built(OLD, plans), built(REDESIGNS[name], plans | {"Lite": "$489"}), SPEC)
    assert change.values == {"plans[Lite].price": ("$300", "$489")}


@pytest.mark.parametrize("name", REDESIGNS)
def test_a_second_price_may_have_changed_earlier(name):
    new = built(REDESIGNS[name], {"Lite": "$489", "Pro": "$950"})
    assert change_after_repair(built(OLD, TWO), new, SPEC).values == {
        "plans[Lite].price": ("$300", "$489"),
        "plans[Pro].price": ("$900", "$950"),
    }


@pytest.mark.parametrize("name", REDESIGNS)
def test_a_period_may_be_in_a_span_of_its_own(name):
    old = built(OLD, {plan: f"{price}/mo" for plan, price in TWO.items()})
    prices = {
        plan: f"<span>{price}</span><span>/mo</span>" for plan, price in (TWO | {"Lite": "$489"}).items()
    }
    [(key, (_, after))] = change_after_repair(old, built(REDESIGNS[name], prices), SPEC).values.items()
    assert (key, after) == ("plans[Lite].price", "$489/mo")


@pytest.mark.parametrize("plans", [ONE, TWO, THREE], ids=len)
@pytest.mark.parametrize("name", [name for name, one in (REDESIGNS | UNGROUPED).items() if one[0] != OLD[0]])
def test_a_watch_without_values_finds_its_text(name, plans):
    new = built((REDESIGNS | UNGROUPED)[name], plans | {"Lite": "$489"})
    text = " ".join(repair_by_code(new, TEXT_SPEC, read(built(OLD, plans), TEXT_SPEC)).lines)
    assert all(word in text for plan in (plans | {"Lite": "$489"}).items() for word in plan)
    assert "Home" not in text


@pytest.mark.parametrize("plans", [TWO, THREE], ids=len)
@pytest.mark.parametrize("head", ["<tr>{}</tr>", "<thead><tr>{}</tr></thead>", "<tr><td></td>{}</tr>"])
def test_plans_in_columns_are_refused_since_no_row_holds_one(head, plans):
    names = head.format("".join(f"<th>{name}" for name in plans))
    prices = "<td>Price" * ("<td>" in head) + "".join(
        f"<td>{one}" for one in (plans | {"Lite": "$489"}).values()
    )
    new = bare(f"<h1>Pricing</h1><table>{names}<tr>{prices}</tr></table>")
    assert repair_options(new, SPEC, read(built(OLD, plans), SPEC)) == []


@pytest.mark.parametrize("plans", [TWO, THREE], ids=len)
@pytest.mark.parametrize("name", UNGROUPED)
def test_plans_with_no_element_each_are_refused(name, plans):
    assert repair_options(built(UNGROUPED[name], plans), SPEC, read(built(OLD, plans), SPEC)) == []


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        ("<section><div><b>Lite</b></div><i>$489</i></section>", ""),
        ("", "<p>LITE is now $489.</p>"),
        ("", '<div class="plan"><h3>Lite</h3><p>Ask us</p></div>'),
    ],
)
def test_a_plan_that_is_still_there_is_never_reported_as_removed(outside, inside):
    new = built((f'{outside}<div class="tiers">{inside}{{}}</div>', CARD), {"Pro": "$900", "Scale": "$2,400"})
    baseline = read(built(OLD, THREE), SPEC)
    assert all("plans[Lite].price" in one.values for one in repair_options(new, SPEC, baseline))


def test_a_plan_that_is_left_only_in_the_menu_is_reported_as_removed():
    new = built(REDESIGNS["all new"], {"Pro": "$900", "Scale": "$2,400"})
    assert change_after_repair(built(OLD, THREE), new, SPEC).values == {"plans[Lite].price": ("$300", None)}


def test_a_new_first_row_that_is_free_is_no_header():
    new = built(REDESIGNS["table without a header"], {"Hobby": "Free"} | TWO)
    assert change_after_repair(built(OLD, TWO), new, SPEC).values == {"plans[Hobby].price": (None, "Free")}


@pytest.mark.parametrize("plans", [ONE, TWO, THREE], ids=len)
def test_a_menu_is_not_taken_for_text_that_is_gone(plans):
    new = bare(f"{NAV}<p>We are down for maintenance.</p>")
    assert repair_options(new, TEXT_SPEC, read(built(OLD, plans), TEXT_SPEC)) == []


@pytest.mark.parametrize("plans", [ONE, TWO, THREE], ids=len)
def test_one_card_is_not_taken_for_text_that_has_grown(plans):
    card = "<li><div><h2>{0}</h2><b>{1}</b></div><p>Backups, support, audit logs and all the rest</p></li>"
    options = repair_options(
        built(("<ul>{}</ul>", card), plans), TEXT_SPEC, read(built(OLD, plans), TEXT_SPEC)
    )
    assert all({*plans, *plans.values()} <= set(one.lines) for one in options)


@pytest.mark.parametrize("select", [None, "main"])
@pytest.mark.parametrize("more", ["", "<p>Forged by hand.</p>"])
def test_one_lost_value_is_mended_beside_one_that_still_works(select, more):
    spec = Spec(url=URL, select=select, extract={"name": "h1", "price": ".price"})
    old, new = (
        bare(f'<main><h1>Adze</h1><span class="{name}">{price}</span>{more}</main>')
        for name, price in (("price", "$40"), ("amt", "$45"))
    )
    assert repair_by_code(new, spec, read(old, spec)).told == [
        "The value `price` is now `.amt`, in place of `.price`."
    ]
    assert change_after_repair(old, new, spec).values == {"price": ("$40", "$45")}


def test_a_lost_price_is_not_mended_with_that_of_another_product():
    spec = Spec(url=URL, extract={"name": "h1", "price": ".price"})
    old = bare('<h1>Adze</h1><p class="price">$40</p>')
    new = bare("<h1>Adze</h1><p>Sold out</p><div><h2>Mallet</h2><b>$25</b></div>")
    assert repair_by_code(new, spec, read(old, spec)) is None


def test_other_prices_are_not_taken_for_text_that_is_gone():
    new = built(REDESIGNS["bare spans"], {"Mug": "$4", "Cap": "$9"})
    assert repair_options(new, TEXT_SPEC, read(built(OLD, TWO), TEXT_SPEC)) == []
