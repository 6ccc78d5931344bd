import json
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim
from hypothesis import given
from hypothesis import strategies as st

from wakeful.errors import Invalid
from wakeful.routines.schedules import GRACE, Due, Schedule, due

CASES = json.loads((Path(__file__).parents[1] / "cases/schedules.json").read_text())["cases"]
NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)
at = datetime.fromisoformat


def cron(line, timezone="UTC"):
    return Schedule.parse({"cron": line, "timezone": timezone})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_sample_schedules_hold(case):
    if case.get("refused"):
        with pytest.raises(Invalid):
            cron(case["cron"], case["timezone"])
    else:
        times = cron(case["cron"], case["timezone"]).upcoming(at(case["after"]), len(case["times"]))
        assert times == [at(time) for time in case["times"]]


def test_a_schedule_gives_back_only_the_keys_of_its_form():
    assert cron("@daily", "europe/paris").to_json() == {"cron": "@daily", "timezone": "Europe/Paris"}
    assert Schedule.parse({"at": "2030-01-31T09:00:00+01:00"}).to_json() == {"at": "2030-01-31T08:00:00Z"}


@pytest.mark.parametrize(
    ("given", "field", "words"),
    [
        ({}, "", "either a cron line or one time"),
        ({"cron": "@daily", "timezone": "UTC", "at": "2030-01-01T00:00:00Z"}, "", "either"),
        ({"cron": "@daily"}, "timezone", "needs its time zone"),
        ({"at": "2030-01-01T00:00:00"}, "at", "offset"),
        ({"at": "2030-01-01T00:00:00Z", "timezone": "UTC"}, "timezone", "own offset"),
    ],
)
def test_a_schedule_in_neither_form_is_refused(given, field, words):
    with pytest.raises(Invalid, match=words) as refusal:
        Schedule.parse(given)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "5 parts, not 0"),
        ("0 0 8 * * *", "5 parts, not 6"),
        ("60 8 * * *", "The minute cannot be “60”"),
        ("0 24 * * *", "The hour"),
        ("0 */0 * * *", "The hour"),
        ("0 8 0 * *", "The day of the month"),
        ("0 8 * 13 *", "The month"),
        ("0 8 * * FRI-MON", "The day of the week"),
        ("@dayly", "Did you mean @daily"),
        ("0 8 31 4,6 *", "never fires"),
        ("0 8 */31 * MON#2", "never fires"),
        ("*/25 * * * *", "00:50 and again at 01:00"),
        ("0,50 0,23 * * *", "23:50 and again at 00:00"),
        ("0," * 1000, "at most 200"),
    ],
)
def test_a_faulty_cron_line_is_refused_with_its_fault(line, words):
    with pytest.raises(Invalid, match=words) as refusal:
        cron(line)
    assert refusal.value.field == "cron"


def test_times_either_side_of_midnight_are_fine_if_the_days_never_touch():
    assert cron("0,50 0,23 * * MON").next_after(NOW) == at("2027-01-04T23:00Z")


def test_a_rare_day_is_still_found():
    assert cron("0 0 * 2 MON#5").next_after(NOW) == at("2044-02-29T00:00Z")


@pytest.mark.parametrize("after", ["2027-03-27T20:00Z", "2027-10-30T20:00Z"])
def test_an_interval_keeps_its_pace_through_a_clock_change(after):
    times = cron("*/30 * * * *", "Europe/Berlin").upcoming(at(after), 20)
    assert {later - earlier for earlier, later in pairwise(times)} == {timedelta(minutes=30)}


def test_a_skipped_time_does_not_crowd_the_next_one():
    times = cron("5 2,3 * * *", "Europe/Berlin").upcoming(at("2027-03-27T20:00Z"), 2)
    assert times == [at("2027-03-28T03:05+02:00"), at("2027-03-29T02:05+02:00")]


def test_a_single_time_comes_once():
    once = Schedule.parse({"at": "2027-01-05T09:00:00+01:00"})
    assert once.upcoming(NOW, 3) == [at("2027-01-05T08:00Z")]
    assert once.next_after(once.at) is None
    assert due(once, once.at, once.at) == Due(0, None, None, once.at, None)
    assert due(once, once.at, once.at + timedelta(days=1)) == Due(1, once.at, once.at, None, None)


def test_a_due_time_is_on_time_for_ten_seconds_and_never_early():
    hourly, later, tick = cron("@hourly"), NOW + timedelta(hours=1), timedelta(microseconds=1)
    assert due(hourly, NOW, NOW - tick) == Due(0, None, None, None, NOW)
    assert due(hourly, NOW, NOW + GRACE) == Due(0, None, None, NOW, later)
    assert due(hourly, NOW, NOW + GRACE + tick) == Due(1, NOW, NOW, None, later)


def test_ten_years_of_downtime_are_counted_exactly():
    now, step = NOW.replace(year=2037), timedelta(minutes=15)
    result = due(cron("*/15 * * * *", "Europe/Berlin"), NOW, now)
    assert result == Due((now - NOW) // step, NOW, now - step, now, now + step)


@pytest.mark.parametrize(
    ("line", "zone", "viewer", "words"),
    [
        ("0 8 * * 1-5", "Europe/Paris", "Europe/Paris", "Weekdays at 08:00"),
        ("0 8 * * 1-5", "Europe/Paris", "America/New_York", "Weekdays at 02:00"),
        ("0 8 * * 1", "Europe/Paris", "America/Los_Angeles", "Sundays at 23:00"),
        ("0 8,17 * * 1", "UTC", "Asia/Tokyo", "Mondays at 17:00, and Tuesdays at 02:00"),
        ("0 8,17 * * *", "UTC", "Asia/Tokyo", "Every day at 02:00 and 17:00"),
        ("30 9 * * 6,7", "UTC", "UTC", "Weekends at 09:30"),
        ("*/15 * * * *", "UTC", "Asia/Kolkata", "Every 15 minutes"),
        ("@hourly", "UTC", "Asia/Kolkata", "Every hour, starting at 00:30"),
        ("0 9-17 * * 1-5", "UTC", "UTC", "Weekdays, every hour from 09:00 to 17:00"),
        ("0 9 1,22 * *", "UTC", "UTC", "The 1st and 22nd of each month at 09:00"),
        ("@monthly", "UTC", "America/New_York", "The last day of each month at 19:00"),
        ("@yearly", "UTC", "America/New_York", "The day before the 1st of January at 19:00"),
        ("0 9 15 * mon", "UTC", "UTC", "Mondays and the 15th of each month at 09:00"),
        ("0 9 * * 1#1,5L", "UTC", "UTC", "The first Monday and last Friday of each month at 09:00"),
        ("0 9 * 6,7 *", "UTC", "UTC", "Every day in June and July at 09:00"),
        ("0 9 */15 * 1", "UTC", "UTC", "The 1st, 16th and 31st of each month, but only on Mondays, at 09:00"),
    ],
)
def test_a_cron_line_is_told_by_the_viewers_clock(line, zone, viewer, words):
    assert cron(line, zone).describe(viewer, NOW) == words


def test_a_single_time_is_told_by_the_viewers_clock():
    once = Schedule.parse({"at": "2027-01-05T01:00:00Z"})
    assert once.describe("America/New_York", NOW) == "Once, on Monday 4 January 2027 at 20:00"


ZONES = [
    "UTC",
    "Europe/Berlin",
    "America/New_York",
    "America/Santiago",
    "America/Nuuk",
    "Australia/Lord_Howe",
]
CHANGES = ["03-14", "03-28", "04-04", "09-05", "10-03", "10-31", "11-07"]
lines = st.tuples(
    st.sampled_from(["0", "30", "15,45", "*/30"]),
    st.sampled_from(["0", "1", "2", "23", "1-3", "0,23", "*", "*/2"]),
    st.sampled_from(["*", "*", "1-15", "L", "*/2"]),
    st.sampled_from(["*", "*", "3,10"]),
    st.sampled_from(["*", "*", "0", "1-5", "6L"]),
).map(" ".join)
instants = st.builds(
    lambda day, seconds: at(f"2027-{day}T00:00Z") + timedelta(seconds=seconds),
    st.sampled_from(CHANGES),
    st.integers(-90_000, 40_000),
)


@given(lines, st.sampled_from(["UTC", "Europe/Berlin", "America/New_York"]), instants)
def test_the_times_are_those_that_cronsim_finds_in_the_future(line, zone, after):
    theirs = CronSim(line, after.astimezone(ZoneInfo(zone)))
    future = [time for time in (next(theirs).astimezone(UTC) for _ in range(16)) if time > after]
    assert cron(line, zone).upcoming(after, 10) == future[:10]


@given(lines, st.sampled_from(ZONES), instants)
def test_each_time_is_the_next_after_the_one_before_and_far_enough_from_it(line, zone, after):
    schedule = cron(line, zone)
    for earlier, later in pairwise(schedule.upcoming(after, 8)):
        assert schedule.next_after(earlier) == later
        assert later - earlier >= timedelta(minutes=15)
    assert schedule.describe("Pacific/Kiritimati", after)[0].isupper()


@given(st.times(), st.sampled_from(ZONES), instants)
def test_a_daily_time_fires_once_a_day_whatever_the_clocks_do(time, zone, after):
    times = cron(f"{time.minute} {time.hour} * * *", zone).upcoming(after - timedelta(days=1), 5)
    assert all(timedelta(hours=23) <= b - a <= timedelta(hours=25) for a, b in pairwise(times))


@given(lines, st.sampled_from(ZONES), instants, st.integers(0, 150), st.integers(0, 20))
def test_missed_times_are_those_that_stepping_would_find(line, zone, after, steps, seconds):
    schedule = cron(line, zone)
    *passed, following = schedule.upcoming(after, steps + 2)
    on_time = passed[-1] if seconds <= 10 else None
    missed = [time for time in passed if time != on_time]
    first, last = (missed[0], missed[-1]) if missed else (None, None)
    result = due(schedule, passed[0], passed[-1] + timedelta(seconds=seconds))
    assert result == Due(len(missed), first, last, on_time, following)


@given(
    st.lists(st.text("0123*/,-#LW²\x00", min_size=1, max_size=4), min_size=1, max_size=2), st.integers(0, 3)
)
def test_any_line_is_refused_or_has_a_next_time(noise, position):
    parts = ["0", "0", "*", "*", "*"]
    parts[position : position + len(noise)] = noise
    try:
        schedule = cron(" ".join(parts))
    except Invalid as refusal:
        assert refusal.message.isprintable()
    else:
        assert schedule.next_after(NOW) > NOW
