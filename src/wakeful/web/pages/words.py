"""How pages write times, lengths of time, money and wake-ups."""

import re
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from wakeful.prose import counted
from wakeful.routines.runs import Run
from wakeful.routines.schedules import Schedule

_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}


def moment(instant: datetime, zone: str, now: datetime, *, seconds: bool = False) -> str:
    """`Today 08:00`, `Mon 4 Jan 08:00`, and with the year when it is another."""
    then, today = (time.astimezone(ZoneInfo(zone)) for time in (instant, now))
    year = "" if then.year == today.year else f" {then.year}"
    day = _NEAR_DAYS.get((then.date() - today.date()).days, f"{then:%a} {then.day} {then:%b}{year}")
    return f"{day} {then:%H:%M:%S}" if seconds else f"{day} {then:%H:%M}"


def wall_clock(instant: datetime, zone: str) -> str:
    """As a date-and-time input takes it."""
    return f"{instant.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}"


class Weekly(NamedTuple):
    days: set[int]
    time: str


def weekly(schedule: Schedule | None) -> Weekly | None:
    """The schedule as days of the week at a time, if the form that offers those could have written it."""
    if line := re.fullmatch(r"(\d+) (\d+) \* \* (\*|[0-6](?:,[0-6])*)", (schedule and schedule.cron) or ""):
        minute, hour, days = line.groups()
        return Weekly(set(range(7) if days == "*" else map(int, days.split(","))), f"{hour:0>2}:{minute:0>2}")
    return None


def duration(start: datetime, end: datetime) -> str:
    seconds = max((end - start).total_seconds(), 0)
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def woken_by(run: Run) -> str:
    wake = run.wake
    match wake.kind:
        case "hand":
            return "Run again" if wake.again_of else "By hand"
        case "schedule" if wake.missed:
            return f"Schedule, {counted(wake.missed, 'time')} missed"
        case "schedule":
            return "Schedule, late" if wake.late else "Schedule"
        case "event":
            return (
                counted(run.item_count, "event")
                if run.item_count > 1
                else f"Event {''.join(wake.event_kinds or ())}"
            )
        case "webhook":
            return "Webhook"
