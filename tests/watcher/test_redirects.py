import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.watcher.redirects import is_a_section_above, is_a_way_out, is_same_page


def whole(address):
    return address if "://" in address else f"https://shop.example{address}"


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        ("http://shop.example/pricing", "https://www.shop.example/pricing/"),
        ("/pricing", "/Pricing.html"),
        ("/pricing/", "/pricing/index.html"),
        ("/pricing?a=1&b=2", "/pricing?b=2&utm_source=x&a=1&gclid=9&PHPSESSID=abc"),
        ("/pricing", "/pricing;jsessionid=0AB1"),
        ("/pricing", "/en-GB/pricing"),
        ("/de/pricing", "/us/en/pricing?hl=en"),
        ("/", "/en/"),
        ("/caf%C3%A9", "/CAF%c3%89"),
    ],
)
def test_another_way_to_write_an_address_is_the_same_page(asked, landed):
    assert is_same_page(whole(asked), whole(landed))
    assert not is_a_way_out(whole(asked), whole(landed))


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        ("/pricing", "/"),
        ("/pricing", "/fr/"),
        ("/pricing", "/index.php?from=pricing"),
        ("/pricing", "/en/home"),
        ("/pricing", "https://buyer.example/"),
        ("/?p=12", "/"),
        ("/pricing", "/users/sign_in?next=/pricing"),
        ("/pricing", "/wp-login.php"),
        ("/", "/login"),
        ("/docs/errors", "/login"),
        ("/pricing", "https://consent.shop.example/m?continue=x"),
        ("/pricing", "/404.html"),
        ("/pricing", "/errors/page-not-found"),
    ],
)
def test_home_a_login_and_an_error_page_are_ways_out(asked, landed):
    assert is_a_way_out(whole(asked), whole(landed))
    assert not is_same_page(whole(asked), whole(landed))


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        ("/pricing", "/plans"),
        ("/pricing", "/tv/pricing"),
        ("/pricing", "/?page_id=4"),
        ("/item?id=1", "/item?id=2"),
        ("/docs", "/docs/latest/"),
        ("/docs/auth", "/manual/auth"),
        ("/login", "/signin"),
        ("/blog/7", "/blog/how-to-login-faster"),
        ("/item/adze", "/item/404/adze"),
        ("/", "https://new-name.example/"),
    ],
)
def test_a_page_that_may_only_have_moved_is_neither(asked, landed):
    assert not is_same_page(whole(asked), whole(landed))
    assert not is_a_way_out(whole(asked), whole(landed))


@pytest.mark.parametrize(
    ("asked", "landed"),
    [("/tools/adze", "/tools/"), ("/en/tools/adze", "/de/tools"), ("/product.php?id=7", "/product.php")],
)
def test_a_parent_is_a_section_above(asked, landed):
    assert is_a_section_above(whole(asked), whole(landed))
    assert not is_a_section_above(whole(landed), whole(asked))


@given(st.lists(st.sampled_from(["/", "en", "login", "index", ".html", "?", "p=1", "&", "%", "#", "404"])))
def test_no_address_is_a_way_out_of_itself(pieces):
    url = whole("/" + "".join(pieces))
    assert is_same_page(url, url)
    assert not is_a_way_out(url, url)
