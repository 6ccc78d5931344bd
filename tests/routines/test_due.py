"""Schedules in the running app. Its clock starts on a Monday at 12:01 UTC."""

import pytest

from tests.api import on
from tests.model import Held, calls

HOURLY = {"cron": "0 * * * *", "timezone": "UTC"}
LINKS = ["broken-links"]


def test_a_due_time_starts_one_run_and_never_early(app, project):
    routine = project.routine(checks=LINKS, schedule=HOURLY)
    assert routine.get()["nextTimes"] == [f"2030-01-07T{hour}:00:00Z" for hour in (13, 14, 15)]
    app.later(minutes=58, seconds=59.9)
    assert routine.runs() == []
    app.later(seconds=0.1)
    app.later(seconds=1)
    assert routine.ended(1)[0]["wake"] == {"kind": "schedule", "dueAt": "2030-01-07T13:00:00Z"}


def test_downtime_leaves_one_missed_receipt_and_one_late_run_that_is_told_so(app, project, model):
    routine = project.routine(instructions="Look.", schedule=HOURLY)
    app.restart(hours=5)
    missed, late = routine.ended(2)
    assert (missed["state"], missed["wake"]["missed"]) == ("missed", 5)
    assert (late["state"], late["wake"]["late"]) == ("completed", True)
    assert "due at Monday 2030-01-07 17:00" in model.requests[0].text
    assert routine.get()["nextTimes"][0] == "2030-01-07T18:00:00Z"


@pytest.mark.parametrize(("late_by", "states"), [(10, ["completed"]), (11, ["missed"])])
def test_without_catch_up_a_time_more_than_ten_seconds_past_is_only_missed(app, project, late_by, states):
    routine = project.routine(checks=LINKS, schedule=HOURLY, catchUp=False)
    app.later(minutes=59, seconds=late_by)
    assert [run["state"] for run in routine.ended(1)] == states


def test_due_times_that_find_a_run_going_join_one_queued_run(app, project, model):
    model.will(first := Held(calls("quiet")), calls("quiet"))
    routine = project.routine(instructions="Look.", schedule=HOURLY)
    for minutes in 59, 60, 60, 60:
        app.later(minutes=minutes)
    assert [run["state"] for run in routine.runs()] == ["active", "queued"]
    first.release.set()
    routine.ended(2)


def test_an_instant_fires_once_although_the_clock_goes_back_and_the_schedule_is_edited(app, project):
    routine = project.routine(checks=LINKS, schedule=HOURLY)
    app.later(minutes=59)
    routine.ended(1)
    app.later(minutes=-5)
    routine.change(schedule={"cron": "0 13 * * *", "timezone": "UTC"})
    app.later(minutes=5)
    assert len(routine.runs()) == 1


def test_a_schedule_for_once_fires_once_and_one_in_the_past_is_refused(app, project):
    routine = project.routine(checks=LINKS, schedule={"at": "2030-01-07T14:01:00+01:00"})
    app.later(hours=1)
    app.later(days=1)
    routine.ended(1)
    assert routine.change(name="Done")["nextTimes"] == []
    assert app.patch(routine.path, 422, schedule={"at": "2020-01-01T00:00:00Z"})["field"] == "schedule.at"


def test_times_that_pass_while_paused_are_not_missed(app, project):
    routine = project.routine(checks=LINKS, schedule=HOURLY, paused=True)
    app.later(hours=5)
    routine.change(paused=False)
    app.later(seconds=1)
    assert routine.runs() == []


def test_changing_one_wake_up_changes_nothing_else(project):
    routine = project.routine(schedule=HOURLY, event=on("site.down"), paused=True, limits={"steps": 3})
    routine.hook()
    before = routine.get()
    after = routine.change(event=on("site.up"))
    assert after == before | {"event": after["event"]}
    assert after["event"]["explanation"] != before["event"]["explanation"]
    assert routine.change(schedule=None) == after | {"schedule": None}
    assert routine.change(limits={"cost": 2})["limits"]["steps"] == 3
