"""A schedule: when a routine wakes by the clock."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, model_validator

from wakeful.errors import Invalid
from wakeful.shapes import Instant, Name, Shape, shown_if_set
from wakeful.triggers.cron import parse_cron
from wakeful.triggers.cron_words import describe_cron
from wakeful.triggers.schedule_words import parse_schedule
from wakeful.zones import ZoneName

GRACE = timedelta(seconds=10)
"""A due time that is older than this passed while the app was off."""

_FORMS = (
    'Give {"text": "weekdays at 8"}, {"cron": "0 8 * * 1-5", "timezone": "Europe/Paris"}, '
    'or {"at": "2030-01-31T09:00:00+01:00"}.'
)


def _cron_line(line: str) -> str:
    parse_cron(line)
    return line


class AskedSchedule(Shape):
    """A schedule, or words for one. With both, the words are only its label."""

    cron: Annotated[Annotated[str, AfterValidator(_cron_line)] | None, shown_if_set()] = None
    timezone: Annotated[ZoneName | None, shown_if_set()] = None
    at: Annotated[Instant | None, shown_if_set()] = None
    text: Annotated[Name | None, shown_if_set()] = None

    def spelled_out(self, zone: str, now: datetime) -> "Schedule":
        """Words are read in their own `timezone`, or else in `zone`."""
        if self.text is None or self.cron or self.at:
            return Schedule.parse(self.to_json())
        try:
            return Schedule.parse(
                {**parse_schedule(self.text, self.timezone or zone, now), "text": self.text}
            )
        except Invalid as fault:
            raise Invalid(fault.message, field="text") from None


class Schedule(AskedSchedule):
    """Either a cron line with the zone of its clock, or one instant."""

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.cron is None) == (self.at is None):
            raise Invalid(f"A schedule has either a cron line or one time. {_FORMS}")
        if self.cron and not self.timezone:
            raise Invalid("A cron line needs its time zone, such as Europe/Paris or UTC.", field="timezone")
        if self.at and self.timezone:
            raise Invalid("A single time has its own offset. Leave the time zone out.", field="timezone")
        return self

    def next_after(self, instant: datetime) -> datetime | None:
        """The first due time that is strictly later, in UTC."""
        return next(self._times_after(instant), None)

    def upcoming(self, after: datetime, count: int) -> list[datetime]:
        return list(islice(self._times_after(after), max(count, 0)))

    def describe(self, viewer_zone: str, now: datetime) -> str:
        """In everyday words, by the viewer's clock as it will stand at the next due time."""
        upcoming = self.next_after(now) or self.at or now
        seen = upcoming.astimezone(ZoneInfo(viewer_zone))
        if self.cron is None or self.timezone is None:
            return f"Once, on {seen:%A} {seen.day} {seen:%B %Y at %H:%M}"
        local = upcoming.astimezone(ZoneInfo(self.timezone))
        ahead = seen.replace(tzinfo=None) - local.replace(tzinfo=None)
        return describe_cron(parse_cron(self.cron), ahead // timedelta(minutes=1))

    def _times_after(self, instant: datetime) -> Iterator[datetime]:
        if self.cron and self.timezone:
            return chain.from_iterable(parse_cron(self.cron).days_after(instant, ZoneInfo(self.timezone)))
        return iter([self.at] if self.at and self.at > instant else [])


@dataclass(frozen=True)
class Due:
    missed: int
    """How many due times are more than `GRACE` past."""
    first_missed: datetime | None
    last_missed: datetime | None
    on_time: datetime | None
    """The due time within the last `GRACE`."""
    next: datetime | None


def due(schedule: Schedule, first_due: datetime, now: datetime) -> Due:
    """What became of the due times from `first_due`, the one that was stored as next, until now."""
    if first_due > now:
        return Due(0, None, None, None, first_due)
    cutoff = now - GRACE
    if first_due >= cutoff:
        return Due(0, None, None, first_due, schedule.next_after(now))
    later, last = 0, None
    if schedule.cron and schedule.timezone:
        later, last = parse_cron(schedule.cron).count_between(first_due, cutoff, ZoneInfo(schedule.timezone))
    recent = schedule.next_after(last or first_due)
    on_time = recent if recent and recent <= now else None
    return Due(1 + later, first_due, last or first_due, on_time, schedule.next_after(now))
