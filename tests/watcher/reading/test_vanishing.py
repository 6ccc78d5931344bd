import pytest

from tests.watcher.reading.pages import change, page, reading, spec_of
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Missing

SHOP = "<h1>Adze</h1><p>A hand tool for boat builders. Free delivery over $50.</p>"
PRICED = SHOP + "<p class=price>$40</p>"
BADGED = SHOP + "<p class=badge>In stock</p>"


@pytest.mark.parametrize("price", ["$40", "$45", "$50"])
def test_a_price_under_another_class_is_missing(price):
    with pytest.raises(Missing, match=r"\.price"):
        change(PRICED, f"{SHOP}<p class=amt>{price}</p>", extract={"name": "h1", "price": ".price"})


@pytest.mark.parametrize(
    ("name", "rest", "others"),
    [
        ("price", "<p>Sold out</p>", {}),
        ("sale_price", "<p>$45</p>", {}),
        ("price", "<p class=used>$25</p>", {"used": ".used"}),
    ],
)
def test_a_price_that_has_gone_is_news(name, rest, others):
    found = change(PRICED, SHOP + rest, extract={"name": "h1", name: ".price", **others})
    assert found.values[name] == ("$40", None)


def without_the_badge(body):
    spec = spec_of(extract={"badge": ".badge"})
    return compare(read(page(BADGED), spec), read(page(body), spec, has_baseline=True), spec)


def test_the_only_value_may_leave_a_page_that_is_otherwise_intact():
    assert without_the_badge(SHOP).values == {"badge": ("In stock", None)}


@pytest.mark.parametrize("body", [BADGED.replace("badge", "tag"), "<h1>Welcome to our new site</h1>"])
def test_the_only_value_is_missing_after_a_redesign(body):
    with pytest.raises(Missing, match="badge"):
        without_the_badge(body)


def test_a_first_reading_needs_a_value():
    with pytest.raises(Missing, match="badge"):
        reading(SHOP, extract={"badge": ".badge"})
