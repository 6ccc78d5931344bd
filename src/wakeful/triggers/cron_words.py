"""A cron line in everyday words, on a clock that may run ahead of or behind the line's own."""

from calendar import day_name, month_name
from collections.abc import Collection, Sequence
from itertools import pairwise

from cronsim import CronSim

from wakeful.prose import listed
from wakeful.triggers.cron import DAY, Cron, clock
from wakeful.triggers.wording import capitalised

_EVERY_DAY = "every day"
_WEEKS = {frozenset(range(7)): _EVERY_DAY, frozenset(range(5)): "weekdays", frozenset({5, 6}): "weekends"}
_NTH = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", CronSim.LAST: "last"}
_LAST = {CronSim.LAST: "last day", CronSim.LAST_WEEKDAY: "last weekday"}
_SHIFTS = {-2: "two days before ", -1: "the day before ", 0: "", 1: "the day after ", 2: "two days after "}


def describe_cron(cron: Cron, minutes_ahead: int) -> str:
    """`Weekdays at 08:00`. Times that the other clock puts on another day are told with that day."""
    by_shift: dict[int, list[int]] = {}
    for minute in cron.minutes:
        shift, seen = divmod(minute + minutes_ahead, DAY)
        by_shift.setdefault(shift, []).append(seen)
    by_days: dict[str, list[int]] = {}
    for shift, minutes in by_shift.items():
        by_days.setdefault(_days(cron.parsed, shift), []).extend(minutes)
    return capitalised(", and ".join(_phrase(days, sorted(minutes)) for days, minutes in by_days.items()))


def _phrase(days: str, minutes: Sequence[int]) -> str:
    steps = {later - earlier for earlier, later in pairwise(minutes)}
    if len(minutes) <= 4 or len(steps) > 1:
        return f"{days} at {listed([*map(clock, minutes)])}"
    step = steps.pop()
    every = (
        "every hour" if step == 60 else f"every {step} minutes" if step % 60 else f"every {step // 60} hours"
    )
    if step * len(minutes) != DAY:
        return f"{days}, {every} from {clock(minutes[0])} to {clock(minutes[-1])}"
    start = f", starting at {clock(minutes[0])}" if minutes[0] else ""
    return f"{every}{start}" if days == _EVERY_DAY else f"{days}, {every}{start}"


def _days(line: CronSim, shift: int) -> str:
    weekdays = {(day - 1) % 7 for day in line.weekdays if isinstance(day, int)}
    nths = sorted({((day[0] - 1) % 7, day[1]) for day in line.weekdays if isinstance(day, tuple)})
    any_date, any_weekday = line.days >= set(range(1, 32)), len(weekdays) == 7
    if not line.day_and and (any_date or any_weekday):  # Either field is enough, and one names every day.
        any_date, any_weekday, weekdays = True, True, set(range(7))
    all_year = len(line.months) == 12
    months = "each month" if all_year else listed([month_name[month] for month in sorted(line.months)])
    if any_date and all_year and (any_weekday or not nths):
        return _weekdays({(day + shift) % 7 for day in weekdays})
    if any_weekday and not any_date:
        if all(1 <= day <= 28 and 1 <= day + shift <= 28 for day in line.days):
            return _dates({day + shift for day in line.days}, months)
        if all_year and (line.days, shift) in (({1}, -1), ({CronSim.LAST}, 1)):
            return _dates({CronSim.LAST if shift < 0 else 1}, months)
        return _SHIFTS[shift] + _dates(line.days, months)
    weekly = [_weekdays(weekdays) + ("" if all_year else f" in {months}")] if weekdays else []
    if nths and not any_weekday:
        weekly.append(f"the {listed([f'{_NTH[nth]} {day_name[day]}' for day, nth in nths])} of {months}")
    if any_date:
        return _SHIFTS[shift] + listed(weekly)
    if line.day_and:
        return f"{_SHIFTS[shift]}{_dates(line.days, months)}, but only on {listed(weekly)},"
    return _SHIFTS[shift] + listed([*weekly, _dates(line.days, months)])


def _weekdays(days: Collection[int]) -> str:
    return _WEEKS.get(frozenset(days)) or listed([f"{day_name[day]}s" for day in sorted(days)])


def _dates(days: Collection[int], months: str) -> str:
    numbers = sorted(day for day in days if day > 0)
    names = [*map(_ordinal, numbers)]
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        names = [f"{names[0]} to {names[-1]}"]
    return f"the {listed([*names, *(name for day, name in _LAST.items() if day in days)])} of {months}"


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
