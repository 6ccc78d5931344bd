"""The times of day in one reading of a schedule, as minutes after midnight."""

from wakeful.errors import Invalid
from wakeful.triggers.cron import DAY, LEAST_GAP
from wakeful.triggers.grammar.drafts import Senseless
from wakeful.triggers.grammar.parser import Part

_NOON = DAY // 2
_USUAL = 9 * 60
_DAYPARTS = {"morning": 8 * 60, "afternoon": 14 * 60, "evening": 18 * 60, "night": 22 * 60}
_HOURS_OF = {
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": [*range(18, 24), *range(6)],
}
_WHICH_HALF = "That could be in the morning or the afternoon. Add am or pm, or use the 24-hour clock."


def times_of(said: Part) -> list[int]:
    """The times that it names, or else the usual one for its part of the day."""
    times, dayparts = said.parts("time"), [*map(str, said.values_of("daypart"))]
    if said.parts("window", "past", "start") or (times and len(dayparts) > 1):
        raise Senseless
    if not times:
        return sorted({_DAYPARTS[name] for name in dayparts}) or [_USUAL]
    if dayparts:
        return sorted({_in_daypart(time, dayparts[0]) for time in times})
    if all(map(_is_open, times)) and any(map(_is_small_hour, times)):
        raise Invalid(_WHICH_HALF)
    minutes = [_minute(time) for time in times]
    for index, time in enumerate(times):
        # "At 9 and 5" and "at 2 and 4pm" do not mean what the 24-hour clock makes of them.
        is_late = any(earlier > minutes[index] for earlier in minutes[:index])
        shares_pm = any(
            later.values_of("half") == ["pm"] and _minute(later) > minutes[index] + _NOON
            for later in times[index + 1 :]
        )
        if _is_open(time) and (is_late or shares_pm):
            raise Invalid(_WHICH_HALF)
    return sorted(set(minutes))


def stepped(said: Part, step: int) -> list[int]:
    """Every `step` minutes, all day or between two times."""
    if step < LEAST_GAP:
        raise Invalid(
            f"A schedule's times are at least {LEAST_GAP} minutes apart. Try “every {LEAST_GAP} minutes”."
        )
    past, windows = [int(minute) for minute in said.values_of("past")], said.parts("window")
    # "Starting at 9" may also mean that it does not run before 9, unless no time of the day comes earlier.
    starts = [_minute(time) for start in said.parts("start") for time in start.parts("time")]
    if starts and (past or windows or len(starts) > 1 or starts[0] >= step):
        raise Senseless
    if (
        said.parts("time", "daypart", "count")
        or len(past + windows) > 1
        or any(one >= min(step, 60) for one in past)
    ):
        raise Senseless
    if (60 % step and step % 60) or (DAY % step and not windows):
        raise Invalid(
            "That does not fit evenly into an hour or a day, so the gaps would differ. Use every 15, 20 or "
            "30 minutes, or every 1, 2, 3, 4, 6, 8 or 12 hours."
        )
    if not windows:
        return list(range(sum(past + starts), DAY, step))
    start, end = windows[0].parts("time")
    if _is_open(end) and _is_small_hour(start):
        raise Invalid(_WHICH_HALF)
    first, last = _minute(start), _minute(end) or DAY
    if _is_open(end) and first - _NOON < last <= first:  # "From 9 to 5."
        last += _NOON
    if _is_open(start) and end.values_of("half") == ["pm"] and first + _NOON < last:
        raise Invalid(_WHICH_HALF)
    if last <= first:
        raise Invalid("These hours run past midnight, into another day. Give hours within one day.")
    # With several times in an hour, cron cannot stop after the first of the last hour's.
    return list(range(first, min(last + (step >= 60), DAY), step))


def _minute(time: Part) -> int:
    hours, _, minutes = str(time.values[-1]).partition(":")
    halves = time.values_of("half")
    if not hours.isdecimal() or int(hours) > (12 if halves else 23) or int(minutes or 0) > 59:
        raise Invalid(
            f"There is no time {time.values[-1]}{''.join(map(str, halves))}. Write it as 9:30pm or 21:30."
        )
    if time.values[:-1] not in ([], [12]):
        raise Senseless
    hour = int(hours) % 12 + 12 * (halves == ["pm"]) if halves else int(hours)
    minute = hour * 60 + int(minutes or 0) + sum(map(int, time.values_of("shift")))
    if minute < 0:
        raise Senseless
    return minute


def _is_open(time: Part) -> bool:
    """Whether it could be in either half of the day. `05:00` could not."""
    return not time.parts("half") and not str(time.values[-1]).startswith("0") and _minute(time) < _NOON + 60


def _is_small_hour(time: Part) -> bool:
    """A bare "at 3" is the night on the 24-hour clock, and the afternoon to most who say it."""
    return _is_open(time) and _minute(time) < 6 * 60


def _in_daypart(time: Part, daypart: str) -> int:
    minute = _minute(time)
    for one in (minute, (minute + _NOON) % DAY) if _is_open(time) else (minute,):
        if one // 60 in _HOURS_OF[daypart]:
            return one
    raise Senseless
