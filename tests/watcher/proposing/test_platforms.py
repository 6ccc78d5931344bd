"""Pages in the manner of well-known shop and site builders, and redesigns with a catch."""

import pytest

from tests.watcher.proposing.pages import BASE, URL, page
from wakeful.watcher.proposing.candidates import propose
from wakeful.watcher.proposing.repair import repair_by_code
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.spec import Spec


def each(template, *rows):
    return "\n".join(template.format(*row) for row in rows)


def money(amount):
    return f'<span class="Price-amount amount"><bdi><span class="symbol">£</span>{amount}</bdi></span>'


PAGES = {
    "a shop with one sale": (
        '<ul class="products columns-3">{}</ul>'.format(
            each(
                '<li class="product type-product post-{0} instock"><a href="/p" class="link">{1}<img alt="">'
                '<h2 class="loop-product__title">{2}</h2><span class="price">{3}</span></a>'
                '<a class="button">Add to basket</a></li>',
                (101, "", "Beanie", money("18.00")),
                (
                    102,
                    "<span>Sale!</span>",
                    "Belt",
                    f"<del>{money('65.00')}</del> <ins>{money('55.00')}</ins>",
                ),
                (103, "", "Cap", money("16.00")),
            )
        ),
        {"Beanie": "£18.00", "Belt": "£55.00", "Cap": "£16.00"},
    ),
    "a shop with labels for screen readers": (
        '<ul id="product-grid" class="grid">{}</ul>'.format(
            each(
                '<li class="grid__item"><div class="card-wrapper"><div class="card__content">'
                '<h3 class="card__heading"><a id="CardLink-{0}">{1}</a></h3><div class="price">'
                '<span class="visually-hidden">Regular price</span> <span class="price-item">{2}</span>'
                "</div></div></div></li>",
                (7781, "Linen shirt", "$80.00 USD"),
                (7782, "Wool scarf", "From $35.00 USD"),
            )
        ),
        {"Linen shirt": "$80.00 USD", "Wool scarf": "From $35.00 USD"},
    ),
    "a highlighted card that is built differently": (
        """<div class="isolate grid lg:grid-cols-3">
        <div class="ring-1 p-8"><h3 id="tier-hobby" class="text-indigo-600">Hobby</h3>
        <p class="mt-4 flex"><span class="text-5xl text-gray-900">$29</span><span>/month</span></p></div>
        <div class="bg-gray-900 p-8"><div class="flex"><h3 id="tier-team" class="text-white">Team</h3>
        <p class="rounded-full">Most popular</p></div>
        <p class="mt-4 flex"><span class="text-5xl text-white">$99</span><span>/month</span></p></div>
        <div class="ring-1 p-8"><h3 id="tier-corp" class="text-indigo-600">Corp</h3>
        <p class="mt-4 flex"><span class="text-5xl text-gray-900">Custom</span></p></div></div>""",
        {"Hobby": "$29/month", "Team": "$99/month", "Corp": "Custom"},
    ),
    "German prices with extras": (
        '<div class="tarife">{}</div>'.format(
            each(
                '<div class="tarif"><div class="kopf">{0}</div><div class="sparen">Spare {2}</div>'
                '<div class="preis">{1}</div>'
                "<ul><li>Weitere Nutzer: 2,00 €</li><li>Domain: 1,00 €</li></ul></div>",
                ("Basis", "9,99 € pro Monat", "10 €"),
                ("Profi", "1.019,00 € pro Monat", "30 €"),
            )
        ),
        {"Basis": "9,99 € pro Monat", "Profi": "1.019,00 € pro Monat"},
    ),
    "a page builder's widgets": (
        '<section class="builder-section"><div class="builder-container">{}</div></section>'.format(
            each(
                '<div class="builder-column builder-element-{0}" data-id="{0}"><div class="builder-widget">'
                '<div class="price-table"><div class="price-table__header"><h3>{1}</h3>'
                "<span>For teams</span></div>"
                '<div class="price-table__price"><span>$</span><span>{2}</span>'
                "<div><span>Monthly</span></div></div>"
                "</div></div></div>",
                ("4f1a2b3", "Silver", 19),
                ("9c8d7e6", "Gold", 39),
            )
        ),
        {"Silver": "$19 Monthly", "Gold": "$39 Monthly"},
    ),
    "plans in a table's header": (
        """<table><thead><tr><th></th><th><h3>Starter</h3><p>$5/mo</p></th>
        <th><h3>Growth</h3><p>$15/mo</p></th>
        </tr></thead><tbody><tr><td>Seats</td><td>1</td><td>10</td></tr></tbody></table>""",
        {"Starter": "$5/mo", "Growth": "$15/mo"},
    ),
    "a menu in sections": (
        each(
            '<section class="course"><h2>{}</h2><ul>{}</ul></section>',
            *(
                (course, each('<li class="dish"><b>{}</b> <span>{}</span></li>', *dishes))
                for course, dishes in {
                    "Starters": [("Soup", "€6"), ("Olives", "€4")],
                    "Mains": [("Hake", "€19"), ("Risotto", "€16")],
                }.items()
            ),
        ),
        {"Soup": "€6", "Olives": "€4", "Hake": "€19", "Risotto": "€16"},
    ),
    "test ids and raised cents": (
        "<div>{}</div>".format(
            each(
                '<div class="sc-bdVaJa kXyZab" data-testid="tile"><span class="sc-a1">Acme</span>'
                '<a data-testid="tile-title">{}</a>'
                '<div data-testid="tile-price">${}<sup>99</sup></div></div>',
                ("Kettle", 24),
                ("Toaster", 31),
            )
        ),
        {"Kettle": "$24⁹⁹", "Toaster": "$31⁹⁹"},
    ),
    "a free plan in words and a hidden yearly tab": (
        '<div id="monthly">{}</div><div id="yearly" hidden>{}</div>'.format(
            *(
                each('<div class="box"><h4>{}</h4><h2>{}</h2></div>', ("Open", "Free"), ("Plus", price))
                for price in ("$8/mo", "$80/yr")
            )
        ),
        {"Open": "Free", "Plus": "$8/mo"},
    ),
    "custom elements": (
        "<x-list>{}</x-list>".format(
            each(
                "<x-tile><x-name>{}</x-name><x-cost>{}</x-cost></x-tile>",
                ("茶碗", "1,200円"),
                ("急須", "4,800円"),
            )
        ),
        {"茶碗": "1,200円", "急須": "4,800円"},
    ),
}


def prices(values):
    return {key.partition("[")[2].removesuffix("].price"): value for key, value in values.items()}


@pytest.mark.parametrize("name", PAGES)
def test_the_best_candidate_has_each_name_and_price(name):
    html, wanted = PAGES[name]
    assert prices(propose(page(f"<h1>Our range</h1>{html}"), BASE, "prices")[0].values) == wanted


SPEC = Spec(
    url=URL, select="#old", extract={"plans": {"each": ".a", "fields": {"name": "dt", "price": "dd"}}}
)


def baseline(rows):
    return read(
        page(f'<dl id="old">{each("<div class=a><dt>{}</dt><dd>{}</dd></div>", *rows.items())}</dl>'), SPEC
    )


@pytest.mark.parametrize("name", PAGES)
def test_a_plain_list_is_found_again_in_each(name):
    html, wanted = PAGES[name]
    old = {key: value.replace("9", "7").replace("1", "2") for key, value in wanted.items()}
    assert prices(repair_by_code(page(html), SPEC, baseline(old)).values) == wanted


@pytest.mark.parametrize("name", PAGES)
def test_none_is_taken_for_another_list(name):
    assert (
        repair_by_code(page(PAGES[name][0]), SPEC, baseline({"Lite": "$29/month", "Max": "$99/month"}))
        is None
    )


CARD = "<div><h3>{}</h3>{}</div>"
CATCHES = {
    "cards name each other": (
        each(
            "<div><span>{}</span><b>{}</b><p>All of <span>{}</span></p></div>",
            ("Lite", "$10/mo", "Free"),
            ("Pro", "$25/mo", "Lite"),
            ("Max", "$40/mo", "Pro"),
        ),
        {"Lite": "$10/mo", "Pro": "$25/mo", "Max": "$40/mo"},
    ),
    "the old price is struck out beside the new": (
        each(CARD, ("Lite", "<s>$10/mo</s><b>$8/mo</b>"), ("Pro", "<b>$20/mo</b>"), ("Max", "<b>$40/mo</b>")),
        {"Lite": "$8/mo", "Pro": "$20/mo", "Max": "$40/mo"},
    ),
    "a yearly price comes first": (
        each(
            CARD,
            *(
                (name, f"<p>${n}0/yr</p><p>${n}/mo</p>")
                for name, n in (("Lite", 11), ("Pro", 22), ("Max", 44))
            ),
        ),
        {"Lite": "$11/mo", "Pro": "$22/mo", "Max": "$44/mo"},
    ),
    "a price gives way to words": (
        each(CARD, ("Lite", "<p>$10/mo</p>"), ("Pro", "<p>$20/mo</p>"), ("Max", "<p>Call us</p>")),
        {"Lite": "$10/mo", "Pro": "$20/mo", "Max": "Call us"},
    ),
    "add-ons are priced by plan too": (
        "<div>{}</div><table>{}</table>".format(
            each(CARD, ("Lite", "<p>$12/mo</p>"), ("Pro", "<p>$20/mo</p>"), ("Max", "<p>$40/mo</p>")),
            each("<tr><td>{}</td><td>{}</td></tr>", ("Lite", "$1/mo"), ("Pro", "$2/mo"), ("Max", "$3/mo")),
        ),
        {"Lite": "$12/mo", "Pro": "$20/mo", "Max": "$40/mo"},
    ),
    "a name has gained a badge": (
        each(
            CARD,
            ("Lite", "<p>$10/mo</p>"),
            ("Pro <small>Popular</small>", "<p>$20/mo</p>"),
            ("Max", "<p>$40/mo</p>"),
        ),
        {"Lite": "$10/mo", "Pro": "$20/mo", "Max": "$40/mo"},
    ),
    "only the add-ons are left": (
        "<h2>Extra storage</h2><table>{}</table>".format(
            each(
                "<tr><td>{}</td><td>{}</td></tr>", ("Lite", "$1/GB"), ("Pro", "$0.80/GB"), ("Max", "$0.50/GB")
            )
        ),
        None,
    ),
    "only the limits are left": (
        "<table>{}</table>".format(
            each("<tr><td>{}</td><td>{}</td></tr>", ("Lite", 10), ("Pro", 20), ("Max", 40))
        ),
        None,
    ),
    "one name is shared by chance": (each(CARD, ("Pro", "<p>$20/mo</p>"), ("Air", "<p>$9/mo</p>")), None),
}


@pytest.mark.parametrize("name", CATCHES)
def test_a_redesign_with_a_catch(name):
    html, wanted = CATCHES[name]
    repair = repair_by_code(page(html), SPEC, baseline({"Lite": "$10/mo", "Pro": "$20/mo", "Max": "$40/mo"}))
    assert (repair and prices(repair.values)) == wanted
