import pytest

from wakeful.checks.nearest import Addresses

SITE = "https://example.com"
LIVE = Addresses(
    [f"{SITE}/guides/sourdough", *(f"{SITE}/{folder}/item-{n}" for folder in "ahz" for n in range(500))]
)


@pytest.mark.parametrize("slip", ["/guides/sourdoug", "/uides/sourdouugh", "/guides/suordough", "/sourdough"])
def test_a_slip_at_either_end_is_found_among_many(slip):
    assert LIVE.nearest(SITE + slip) == f"{SITE}/guides/sourdough"


def test_the_next_number_is_no_slip():
    assert LIVE.nearest(f"{SITE}/a/item-500") is None
