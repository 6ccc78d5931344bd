import json
from decimal import Decimal
from pathlib import Path

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from wakeful.fetch.prices import Price, read_price, respell_prices

CASES = json.loads((Path(__file__).parents[1] / "cases/prices.json").read_text(encoding="utf-8"))["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_the_sample_prices_are_read(case):
    expected = Price(Decimal(case["amount"]), case["currency"]) if case["amount"] else None
    assert read_price(case["text"]) == expected


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("CHF 1\u2019299.\u2013", "1299", "CHF"),
        ("299,- kr", "299", None),
        ("€1.299", "1299", "EUR"),
        ("0,075 €", "0.075", "EUR"),
        ("$0.002", "0.002", "USD"),
        ("$1.250", "1.25", "USD"),
        ("$.99", "0.99", "USD"),
        ("99¢", "0.99", "USD"),
        ("$12 CAD", "12", "CAD"),
        ("12,99 $ CA", "12.99", "CAD"),
        ("COP $1.250", "1250", "COP"),
        ("Rp150.000", "150000", "IDR"),
        ("Rs.499", "499", "INR"),
        ("1.5万円", "15000", "JPY"),
        ("1,5 Mio. €", "1500000", "EUR"),
        ("$5 monthly", "5", "USD"),
        ("٣٥٠ ر.س", "350", "SAR"),
        ("19€99", "19.99", "EUR"),
        ("$19⁹⁹", "19.99", "USD"),
        ("$29¹", "29", "USD"),
        ("\u22125 €", "-5", "EUR"),
        ("Pro - $5", "5", "USD"),
        ("$10-$20", "10", "USD"),
        ("10-20 €", "10", "EUR"),
        ("2 $10 plans", "10", "USD"),
        ("Save 20%, now $8.", "8", "USD"),
        ("$9.99 100 users", "9.99", "USD"),
        ("1,299", "1299", None),
        ("12 / mo", "12", None),
    ],
)
def test_a_price_is_read_however_it_is_written(text, amount, currency):
    assert read_price(text) == Price(Decimal(amount), currency)


@pytest.mark.parametrize(
    "text", ["", "$", "Version 2", "2027-01-04", "1.2.3", "TOP 10", "5m", "$" + "9" * 5000]
)
def test_other_numbers_are_not_prices(text):
    assert read_price(text) is None


WRITTEN_IN = [
    *(
        ("en_US", "USD"),
        ("en_GB", "GBP"),
        ("en_IN", "INR"),
        ("de_DE", "EUR"),
        ("fr_FR", "EUR"),
        ("nl_NL", "EUR"),
    ),
    *(
        ("de_CH", "CHF"),
        ("pt_BR", "BRL"),
        ("pl_PL", "PLN"),
        ("cs_CZ", "CZK"),
        ("ru_RU", "RUB"),
        ("tr_TR", "TRY"),
    ),
    *(
        ("ja_JP", "JPY"),
        ("ko_KR", "KRW"),
        ("vi_VN", "VND"),
        ("id_ID", "IDR"),
        ("he_IL", "ILS"),
        ("en_ZA", "ZAR"),
    ),
    *(
        ("en_US", "CAD"),
        ("en_US", "KWD"),
        ("fr_FR", "USD"),
        ("th_TH", "THB"),
        ("hu_HU", "HUF"),
        ("uk_UA", "UAH"),
    ),
]


@pytest.mark.parametrize(("locale", "currency"), WRITTEN_IN)
def test_prices_as_each_locale_formats_them_are_read_back(locale, currency):
    cents = (
        [] if currency in ("JPY", "KRW", "VND", "IDR", "HUF") else ["0.05", "19.99", "1299.5", "123456.78"]
    )
    for amount in map(Decimal, ["0", "7", "1000", "12345678", "-1250", *cents]):
        text = format_currency(amount, currency, locale=locale)
        assert read_price(text) == Price(amount, currency), text


@given(
    st.integers(0, 10**11),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["€{}", "From {} € a year"]),
)
def test_any_amount_with_cents_survives_any_grouping(cents, marks, template):
    amount = Decimal(cents).scaleb(-2)
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert read_price(template.format(written)) == Price(amount, "EUR")


@given(st.text(st.sampled_from("0019.,' -$€kM万٣²\x00\ud800UKWD")) | st.text())
def test_any_text_gives_a_finite_amount_or_nothing(text):
    price = read_price(text)
    assert price is None or price.amount.is_finite()


@pytest.mark.parametrize("noise", ["1", "1,", " 000", "$", "\u0301\u0316", "a"])
def test_a_price_is_found_after_a_long_run_of_anything(noise):
    assert read_price(noise * 100_000 + " or just $5") == Price(Decimal(5), "USD")


@given(st.integers(1, 10**8), st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "nl_NL", "en_IN"]))
def test_a_price_has_one_spelling_wherever_it_is_from(cents, locale):
    amount = Decimal(cents) / 100
    written = f"Now {format_currency(amount, 'EUR', locale=locale)} each"
    assert respell_prices(written) == respell_prices(f"Now EUR {amount:.2f} each")
    assert respell_prices(written) != respell_prices(f"Now EUR {amount + 1:.2f} each")
