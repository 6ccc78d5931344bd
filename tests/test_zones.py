import pytest

from wakeful.errors import Invalid
from wakeful.zones import zone_name


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Europe/Paris", "Europe/Paris"), ("utc", "UTC"), (" america/new york ", "America/New_York")],
)
def test_a_zone_is_found_in_any_letter_case(typed, name):
    assert zone_name(typed) == name


@pytest.mark.parametrize(("typed", "offer"), [("Europe/Pari", "Europe/Paris"), ("Tokyo", "Asia/Tokyo")])
def test_a_slip_is_refused_with_the_likely_zone(typed, offer):
    with pytest.raises(Invalid, match=f"Did you mean {offer}"):
        zone_name(typed)


@pytest.mark.parametrize(
    "typed", ["", "Europe", "localtime", "../UTC", "+02:00", "\x00", "\ud800", "x" * 10_000]
)
def test_anything_else_is_refused_in_a_short_printable_message(typed):
    with pytest.raises(Invalid, match="IANA") as refusal:
        zone_name(typed)
    assert refusal.value.message.isprintable()
    assert len(refusal.value.message) < 250
