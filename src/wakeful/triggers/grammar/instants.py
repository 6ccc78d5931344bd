"""The instant for one reading of a schedule that fires once."""

from datetime import UTC, date, datetime, time, timedelta

from wakeful.errors import Invalid
from wakeful.triggers.grammar.drafts import Senseless
from wakeful.triggers.grammar.parser import Part
from wakeful.triggers.grammar.times import times_of

_DAY_SLOTS = ("day", "date", "next", "this", "after")
_REPEATING = ("period", "every", "skipped", "nth")
_LONGEST_WAIT = 1000


def is_single(said: Part) -> bool:
    is_dated = "dated" in said.values and "repeats" not in said.values and not said.parts(*_REPEATING)
    return bool(is_dated or "once" in said.values or said.parts(*_DAY_SLOTS, "year"))


def instant_of(said: Part, now: datetime) -> datetime:
    """`now` is on the schedule's clock."""
    if (
        "repeats" in said.values
        or said.parts(*_REPEATING)
        or len(said.parts(*_DAY_SLOTS, "dates", "weekdays")) != 1
    ):
        raise Senseless
    if said.parts("months") and "dated" not in said.values:
        raise Senseless
    count, unit = said.values_of("after") or (0, "")
    if int(count) > _LONGEST_WAIT:
        raise Senseless
    if unit in ("minute", "hour"):
        if said.parts("time", "daypart", "window", "past", "start"):
            raise Senseless
        instant = (now.astimezone(UTC) + timedelta(**{f"{unit}s": int(count)})).astimezone(now.tzinfo)
    else:
        instant = _on_the_clock(said, now)
    if instant.timestamp() <= now.timestamp():
        raise Invalid(
            f"{instant:%H:%M} on {instant.day} {instant:%B %Y} has passed. Give a time that is to come."
        )
    return instant.replace(microsecond=0)


def _on_the_clock(said: Part, now: datetime) -> datetime:
    minute, *more = times_of(said)
    if more:
        raise Senseless
    # "Tonight at 1" is after midnight.
    is_next_day = said.values_of("daypart") == ["night"] and minute < 6 * 60
    wall = datetime.combine(
        _day(said, now.date()) + timedelta(days=is_next_day), time(*divmod(minute, 60)), now.tzinfo
    )
    if wall.utcoffset() != wall.replace(fold=1).utcoffset():
        raise Invalid(
            f"The clocks change on that day, and {wall:%H:%M} comes twice or not at all. Give another time."
        )
    return wall


def _day(said: Part, today: date) -> date:
    (part,) = said.parts(*_DAY_SLOTS, "dates", "weekdays")
    match part.slot, part.items:
        case "day", (str(days),):
            return today + timedelta(days=int(days))
        case "after", (int() | "1" as count, "day" | "week" as unit):
            return today + timedelta(**{f"{unit}s": int(count)})
        case "next" | "this" | "weekdays", (str(weekday),):
            ahead = (int(weekday) - today.isoweekday()) % 7
            if part.slot == "next" and ahead == 1 and today.isoweekday() < 7:
                raise Invalid("That could be tomorrow or a week later. Say “tomorrow”, or give the date.")
            return today + timedelta(days=ahead or 7 * (part.slot == "next"))
        case "date", (str(written),):
            return date.fromisoformat(written)
        case "dates", (int(day),) if "dated" in said.values:
            (month,) = map(int, said.values_of("months"))
            is_over = (month, day) < (today.month, today.day)
            (year,) = said.values_of("year") or [today.year + is_over]
            try:
                return date(int(year), month, day)
            except ValueError:
                raise Invalid(f"That month has no day {day} in {year}. Give another date.") from None
    raise Senseless
