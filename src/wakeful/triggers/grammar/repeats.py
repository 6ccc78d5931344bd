"""The cron line for one reading of a schedule that repeats."""

from collections.abc import Collection

from wakeful.errors import Invalid
from wakeful.triggers.cron import DAY, parse_cron
from wakeful.triggers.grammar.drafts import Senseless
from wakeful.triggers.grammar.parser import Part
from wakeful.triggers.grammar.times import stepped, times_of

_MINUTES_IN = {"second": 0, "minute": 1, "hour": 60}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_WEEK = frozenset(range(7))
_BY_CALENDAR = (
    "A schedule goes by the calendar, so it cannot count days or weeks from the last run. Name the days, "
    "as in “every Monday and Thursday”, “the 1st and 15th of the month” or “every 3 months”."
)


def cron_line(said: Part) -> str:
    periods, step, months_apart = {*map(str, said.values_of("period"))}, None, None
    for every in said.parts("every"):
        count, unit = int(every.values[0]), str(every.values[1])
        if unit in _MINUTES_IN and count * _MINUTES_IN[unit] < DAY:
            step = count * _MINUTES_IN[unit]
        elif (count, unit) in ((1, "day"), (24, "hour"), (1, "week")):
            periods.add("week" if unit == "week" else "day")
        elif unit == "month" and count and 12 % count == 0:
            periods.add("month")
            months_apart = count
        else:
            raise Invalid(_BY_CALENDAR)
    if len(periods) > 1:
        raise Senseless
    period = next(iter(periods), "")
    # "Every second Monday" may be every other one.
    if "needs-month" in said.values and period not in _MONTHS_IN:
        raise Invalid(_BY_CALENDAR)
    if not (period or step is not None or _names_days(said)):
        raise Invalid(
            "This could be once or again and again. Say “every Monday at 8”, or “next Monday at 8”."
        )
    minutes = _counted_times(said) if step is None else stepped(said, step)
    # "Monday night at 1" is on a Tuesday.
    if (
        said.values_of("daypart") == ["night"]
        and minutes[0] < 6 * 60
        and said.parts("weekdays", "skipped", "dates", "nth")
    ):
        raise Senseless
    line = f"{_clock_fields(minutes)} {_day_fields(said, period, months_apart or _MONTHS_IN.get(period))}"
    parse_cron(line)
    return line


def _names_days(said: Part) -> bool:
    """Whether its days repeat by themselves: "Mondays" does, and "on Monday" may not."""
    if "repeats" in said.values or said.parts("skipped"):
        return True
    return any(len(_weekdays(part)) > 1 or "plural" in part.values for part in said.parts("weekdays"))


def _counted_times(said: Part) -> list[int]:
    minutes = times_of(said)
    for count in map(int, said.values_of("count")):
        if not said.parts("time", "daypart") and count and 24 % count == 0:
            return sorted((minutes[0] + DAY // count * index) % DAY for index in range(count))
        if count != len(minutes):
            raise Senseless
    return minutes


def _clock_fields(times: list[int]) -> str:
    hours, minutes = {time // 60 for time in times}, {time % 60 for time in times}
    if len(hours) * len(minutes) != len(times):
        raise Invalid(
            "One schedule has the same minutes in each of its hours. Use times such as 9:30 and 17:30, or "
            "make a second routine."
        )
    return f"{_field(minutes, 0, 60)} {_field(hours, 0, 24)}"


def _day_fields(said: Part, period: str, months_apart: int | None) -> str:
    dates = [str(date) for date in said.values_of("dates")]
    months = {int(month) for month in said.values_of("months")}
    weekdays = set().union(*map(_weekdays, said.parts("weekdays")))
    skipped = set().union(*map(_weekdays, said.parts("skipped")))
    nths = [
        f"{day}{'L' if nth == 'L' else f'#{nth}'}"
        for nth in said.values_of("nth")
        for day in said.values_of("of")
    ]
    is_monthly = bool(dates or nths or months_apart)
    # Cron takes a date and a weekday as either, never as both.
    if (is_monthly and (weekdays or skipped or period in ("day", "week"))) or (dates and nths):
        raise Senseless
    for slot, days in (("aweek", weekdays), ("amonth", dates + nths)):
        if said.values_of(slot) not in ([], [len(days) or 1]):
            raise Senseless
    if months_apart and months_apart > 1:
        if months and period != "year":
            raise Senseless
        # The end of a quarter is in its last month. Which month has its first Monday and its last day?
        ends = {str(one).startswith("L") for one in (*dates, *said.values_of("nth"))} or {False}
        if len(ends) > 1:
            raise Senseless
        months = months or set(range(months_apart if True in ends else 1, 13, months_apart))
    if not months and any(date.isdecimal() and 28 < int(date) < 32 for date in dates):
        raise Invalid(
            "Not every month has that day. Use a day up to the 28th, or “the last day of the month”."
        )
    if months and not (period or weekdays or dates or nths or said.parts("every")):  # "Every December."
        raise Senseless
    if period == "week" and not weekdays:
        weekdays = {1}
    if not (days_left := (weekdays or _WEEK) - skipped):
        raise Senseless
    day_of_month = ",".join(dates) or ("1" if months_apart and not nths else "*")
    return (
        f"{day_of_month} {_field(months or range(1, 13), 1, 13)} {','.join(nths) or _field(days_left, 0, 7)}"
    )


def _weekdays(said: Part) -> set[int]:
    days = {int(day) for day in said.values if day != "plural"}
    for first, last in (map(int, run.values) for run in said.parts("range")):
        days |= {(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)}
    return days


def _field(values: Collection[int], start: int, stop: int) -> str:
    """The shortest usual way to write them."""
    ordered = sorted(values)
    if len(ordered) == stop - start:
        return "*"
    step = ordered[1] - ordered[0] if len(ordered) > 1 else 0
    if stop > 13 and step and (stop - start) % step == 0 and ordered == list(range(start, stop, step)):
        return f"*/{step}"
    if len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"{ordered[0]}-{ordered[-1]}"
    return ",".join(map(str, ordered))
