import pytest

from tests.triggers.builders import event
from wakeful.triggers.guards import held_by

ME, OTHER = {"type": "routine", "id": "me"}, {"type": "routine", "id": "other"}


def held(sent, second_hop=False):
    return held_by(sent, routine_id="me", main_branch="trunk", second_hop=second_hop)


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        (event("site.published", actor=ME), "own change"),
        (event("routine.finished", routineId="me"), "own end"),
        (event("content.changed", actor=OTHER), "A routine made this change"),
        (event("form.submitted", actor={"type": "routine"}), "A routine made this change"),
        (event("site.published", branch="main"), "only “trunk” counts"),
    ],
)
def test_a_guard_says_why_it_holds_an_event(sent, words):
    assert words in held(sent)


@pytest.mark.parametrize(
    "sent",
    [
        event("site.published", actor=OTHER),
        event("routine.finished", routineId="other", actor=OTHER),
        event("content.changed", actor={"type": "system"}),
        event("content.changed", actor={"type": "person", "id": "me"}),
        event("code.changed", branch="trunk"),
        event("code.changed", branch="refs/heads/trunk"),
        event("form.submitted", branch="preview"),
    ],
)
def test_other_events_pass(sent):
    assert held(sent) is None


def test_a_chain_is_one_hop():
    assert "one hop" in held(event("routine.finished", routineId="other"), second_hop=True)
