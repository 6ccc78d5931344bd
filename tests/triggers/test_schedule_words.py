"""Schedules from words."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from wakeful.errors import Invalid
from wakeful.routines.schedules import Schedule
from wakeful.triggers.grammar.notation import load_forms
from wakeful.triggers.schedule_words import parse_schedule

NOW = datetime(2030, 1, 9, 10, tzinfo=UTC)  # A Wednesday.
DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
CRON = {
    "mon/wed/fri 7:15": "15 7 * * 1,3,5",
    "at 9 a.m. on Mondays": "0 9 * * 1",
    "evrey wendesday at half past 8": "30 8 * * 3",
    "friday to monday at 12am": "0 0 * * 0,1,5,6",
    "weekdays except friday at 12pm": "0 12 * * 1-4",
    "every evening at 6": "0 18 * * *",
    "every night at 2": "0 2 * * *",
    "daily at 9 and 5pm": "0 9,17 * * *",
    "daily at 03:00": "0 3 * * *",
    "daily at 3 and 15": "0 3,15 * * *",
    "every 1st day of the month": "0 9 1 * *",
    "twice a day": "0 9,21 * * *",
    "every half hour": "*/30 * * * *",
    "every hour at :15": "15 * * * *",
    "every 6 hours starting at 3": "0 3,9,15,21 * * *",
    "every 30 minutes between 9am and 5pm": "*/30 9-16 * * *",
    "every 5 hours from 8 to 18": "0 8,13,18 * * *",
    "weekly": "0 9 * * 1",
    "on the 1st and 15th of each month": "0 9 1,15 * *",
    "every month on the first monday": "0 9 * * 1#1",
    "last day of the month": "0 9 L * *",
    "end of every quarter": "0 9 L 3,6,9,12 *",
    "every year on March 5": "0 9 5 3 *",
    "0 8 * * 1-5": "0 8 * * 1-5",
}


@pytest.mark.parametrize(("text", "line"), CRON.items())
def test_words_that_repeat_become_a_cron_line_in_the_persons_zone(text, line):
    assert parse_schedule(text, "Asia/Tokyo", NOW) == {"cron": line, "timezone": "Asia/Tokyo"}


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("tomorrow morning", "2030-01-10T08:00"),
        ("tonight at 11", "2030-01-09T23:00"),
        ("tonight at 1", "2030-01-10T01:00"),
        ("in 2 hours", "2030-01-09T13:00"),
        ("next wednesday", "2030-01-16T09:00"),
        ("on 5 January at 10", "2031-01-05T10:00"),
        ("2030-02-01 at 17:30", "2030-02-01T17:30"),
    ],
)
def test_words_for_one_time_become_an_instant_on_the_persons_clock(text, at):
    assert parse_schedule(text, "Europe/Paris", NOW) == {"at": f"{at}:00+01:00"}


def test_tomorrow_is_counted_from_the_date_in_the_zone_and_not_in_utc():
    assert parse_schedule("tomorrow at 9", "Pacific/Kiritimati", NOW) == {"at": "2030-01-11T09:00:00+14:00"}


@pytest.mark.parametrize(
    ("ending", "zone"),
    [
        ("in New York", "America/New_York"),
        ("Paris time", "Europe/Paris"),
        ("(Europe/Berlin)", "Europe/Berlin"),
        ("PST", "America/Los_Angeles"),
        ("UTC+2", "Etc/GMT-2"),
    ],
)
def test_a_zone_at_the_end_replaces_the_persons_own(ending, zone):
    assert parse_schedule(f"daily at 9 {ending}", "Asia/Tokyo", NOW)["timezone"] == zone


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("every 5 minutes", "at least 15 minutes"),
        ("daily at 8 and 8:05", "at least 15 minutes|same minutes"),
        ("every 45 minutes", "evenly"),
        ("every 2 days", "calendar"),
        ("every other monday", "calendar"),
        ("every second monday", "calendar"),
        ("daily at 9:00 and 17:30", "same minutes"),
        ("daily at 9 and 5", "am or pm"),
        ("daily at 2 and 4pm", "am or pm"),
        ("tomorrow at 3", "am or pm"),
        ("weekdays at 5:30", "am or pm"),
        ("hourly from 1 to 5", "am or pm"),
        ("next thursday", "a week later"),
        ("every third day", "calendar"),
        ("daily at 25", "no time"),
        ("the 31st of every month", "last day"),
        ("hourly from 10pm to 2am", "midnight"),
        ("at 8", "once or"),
        ("today at 8", "has passed"),
        ("on 30 february", "no day"),
        ("on 31 march at 2:30am", "clocks change"),
        ("every friday the 13th", "weekdays at 8"),
        ("every monday at 9 and friday at 5pm", "weekdays at 8"),
        ("every monday night at 1", "weekdays at 8"),
        ("twice a day at 8", "weekdays at 8"),
        ("every morning at 9pm", "weekdays at 8"),
        ("tomorrow, every hour", "weekdays at 8"),
        ("daily at 9 IST", "weekdays at 8"),
        ("", "weekdays at 8"),
        ("daily " * 100, "characters"),
    ],
)
def test_what_cannot_be_said_exactly_is_refused_with_the_reason(text, why):
    with pytest.raises(Invalid, match=why):
        parse_schedule(text, "Europe/Paris", NOW)


@seed(1)
@given(st.sets(st.sampled_from(DAYS), min_size=1), st.integers(0, 23), st.integers(0, 59), st.booleans())
def test_days_and_a_time_fire_on_those_days_at_that_time(days, hour, minute, is_twelve_hour):
    clock = (
        f"{hour % 12 or 12}:{minute:02}{'ap'[hour >= 12]}m" if is_twelve_hour else f"{hour:02}:{minute:02}"
    )
    schedule = Schedule.parse(parse_schedule(f"every {' and '.join(sorted(days))} at {clock}", "UTC", NOW))
    fired = {(DAYS[one.weekday()], one.hour, one.minute) for one in schedule.upcoming(NOW, 7)}
    assert fired == {(day, hour, minute) for day in days}


@pytest.mark.parametrize("text", CRON)
def test_a_word_that_is_not_understood_is_never_passed_over(text):
    words = text.split()
    for at in range(len(words) + 1):
        with pytest.raises(Invalid):
            parse_schedule(" ".join([*words[:at], "sunny", *words[at:]]), "UTC", NOW)


WORDS = [
    *sorted(load_forms("schedules").words),
    "0",
    "7",
    "31st",
    "99",
    "9999",
    "9:75",
    "2030-03-31",
    "paris",
]


@seed(2)
@settings(max_examples=400)
@given(st.text(max_size=60) | st.lists(st.sampled_from([*WORDS, *CRON]), max_size=4).map(" ".join))
def test_any_text_gives_a_valid_schedule_or_a_message(text):
    schedule = None
    with suppress(Invalid):
        schedule = parse_schedule(text, "Europe/Paris", NOW)
    assert schedule is None or Schedule.parse(schedule).next_after(NOW)
