import pytest

from wakeful.checks.registry import known_checks
from wakeful.errors import Invalid


def test_known_names_come_back_once_each():
    assert known_checks(["monitoring", "broken-links", "monitoring"]) == ["monitoring", "broken-links"]


@pytest.mark.parametrize(
    ("name", "hint"), [("broken_link", "Did you mean broken-links"), ("zzz", "The checks are")]
)
def test_an_unknown_name_is_refused_with_a_hint(name, hint):
    with pytest.raises(Invalid, match=hint):
        known_checks([name])
