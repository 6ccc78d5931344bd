from types import SimpleNamespace

import pytest

from tests.changes.reviewing import edit
from wakeful.changes.authorship import Authors
from wakeful.triggers.events import Actor

OWN, OTHER = "a" * 40, "b" * 40
BLOBS = {"a.md": "1", "b.md": None}
TRAILERS = "Wakeful-Change: chg_1\nWakeful-Routine: rtn_1"


def authors(state="pull_request", routine_id="rtn_1"):
    known = {"commits": [OWN], "blobs": BLOBS, "title": "Mend a link", "pull_request": {"number": 7}}
    return Authors([SimpleNamespace(id="chg_1", routine_id=routine_id, state=state, **known)])


@pytest.mark.parametrize(
    ("message", "blobs"),
    [
        (f"Mend\n\n{TRAILERS}", None),
        (
            "Squashed commit of the following:\n\ncommit 1\n\n    Mend\n    \n    Wakeful-Routine: rtn_1\n",
            None,
        ),
        ("Links (#9)\n\n* Mend\r\n\r\nWakeful-Routine: rtn_1\r\n\r\n---------", None),
        ("Merge branch 'wakeful/chg_1' into 'main'", None),
        ("Merge remote-tracking branch 'origin/wakeful/chg_1'", None),
        ("Merge pull request #7 from us/wakeful/chg_1", None),
        ("In my own words", BLOBS),
        ("In my own words (#7)", None),
        ("Mend a link", None),
    ],
)
def test_a_routines_change_is_known_however_it_was_merged(message, blobs):
    assert authors().of(OTHER, message, blobs) == Actor("routine", "rtn_1")


@pytest.mark.parametrize(
    ("message", "blobs"),
    [
        (f'Revert "Mend a link"\n\n{TRAILERS}', None),
        ('Revert "Mend a link (#7)" (#8)', None),
        ("Revert \"Merge branch 'wakeful/chg_1'\"", None),
        ("Merge pull request #8 from us/revert-7-wakeful/chg_1", None),
        ("Merge branch 'main' into wakeful/chg_1", None),
        ("Explain Wakeful-Routine: rtn_1", None),
        ("A later edit", {"a.md": "2", "b.md": None}),
        ("Mend a link", {**BLOBS, "c.md": "3"}),
        ("Empty", {}),
    ],
)
def test_a_persons_work_stays_theirs(message, blobs):
    assert authors().of(OTHER, message, blobs) is None


def test_the_same_edit_made_again_and_a_chats_change_are_no_routines():
    assert authors("merged").of(OTHER, "Mend a link", BLOBS) is None
    assert authors(routine_id=None).of(OWN, "Mend a link", BLOBS) is None


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_publish_is_the_routines_when_it_brings_out_only_its_work(project, desk, clone, origin):
    routine = project.routine(instructions="Edit.")

    def actor_of(kind, **fields):
        sent = project.emit(kind, **fields)
        return next(one["actor"].get("id") for one in project.events(kind) if one["id"] == sent["id"])

    project.emit("code.changed", commit=OTHER)
    assert actor_of("site.published") is None
    change = desk.approve(desk.proposed(routine, edit()))
    assert actor_of("site.published") == routine.id
    assert actor_of("site.published") is None
    assert actor_of("site.published", commit=origin.head()[:7].upper()) == routine.id
    assert actor_of("site.publish_failed", commit=origin.head()) == routine.id
    assert actor_of("site.published", commit=OTHER) is None
    project.emit("branch.merged", sourceBranch=change["branch"])
    assert [event["actor"]["id"] for event in project.events("branch.merged")] == [routine.id]

    desk.approve(desk.proposed(routine, edit("bread", "cakes")))
    project.emit("content.changed", contentType="post", entryId="1")
    assert actor_of("site.published") is None
