"""Cron lines: reading one, and finding its times on a real clock.

cronsim reads the line and says which days it names. The times of a day are placed here, because
cronsim can give a past time inside the repeated hour, and can only count times one by one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from cronsim.cronsim import Field

from wakeful.errors import Invalid
from wakeful.triggers.wording import quoted, suggestion

LEAST_GAP = 15
"""Minutes between two times of one schedule."""
DAY = 24 * 60

_LONGEST_LINE = 200
_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_PARTS = (
    (Field.MINUTE, "minute", "0 to 59"),
    (Field.HOUR, "hour", "0 to 23"),
    (Field.DAY, "day of the month", "1 to 31, or L for the last"),
    (Field.MONTH, "month", "1 to 12, or JAN to DEC"),
    (Field.DOW, "day of the week", "0 (Sunday) to 7, or SUN to SAT"),
)
# Dates and weekdays repeat every 28 years, so what does not happen in these never does.
_CYCLE = (date(2000, 1, 1), date(2028, 1, 2))
_LAST_DAY = date(9999, 12, 29)
_NEVER = "This line never fires, because the day that it names never comes. Check the day and the month."


@dataclass(frozen=True)
class Cron:
    parsed: CronSim
    minutes: tuple[int, ...]
    """Its times of day, as minutes after midnight."""
    is_interval: bool
    """As in Debian's cron, a line with `*` for its minute or hour follows the clock when that changes."""

    def days(self, first: date, last: date = _LAST_DAY) -> Iterator[date]:
        for ordinal in range(first.toordinal(), last.toordinal() + 1):
            day = date.fromordinal(ordinal)
            if day.month in self.parsed.months and self.parsed.match_day(day):
                yield day

    def days_after(self, instant: datetime, zone: ZoneInfo) -> Iterator[list[datetime]]:
        """Its times after `instant`, in UTC, a day's at a time."""
        instant = instant.astimezone(UTC)
        for day in self.days(_day_before(instant, zone)):
            if times := [one for one in self._times_on(day, zone) if one > instant]:
                instant = times[-1]
                yield times

    def count_between(self, start: datetime, end: datetime, zone: ZoneInfo) -> tuple[int, datetime | None]:
        """How many times lie strictly between two instants, and the last of them."""
        count, last = 0, start
        first, final = timedelta(minutes=self.minutes[0]), timedelta(minutes=self.minutes[-1])
        for day in self.days(_day_before(start, zone), end.astimezone(zone).date()):
            midnight = _steady_midnight(day, zone)
            # Whole days are counted without listing their times, which keeps years of downtime quick.
            if midnight and last < midnight + first and midnight + final < end:
                count, last = count + len(self.minutes), midnight + final
            elif times := [one for one in self._times_on(day, zone) if last < one < end]:
                count, last = count + len(times), times[-1]
        return count, last if count else None

    def _times_on(self, day: date, zone: ZoneInfo) -> list[datetime]:
        if midnight := _steady_midnight(day, zone):
            return [midnight + timedelta(minutes=minute) for minute in self.minutes]
        times, skipped = set(), []
        for minute in self.minutes:
            wall = datetime.combine(day, time(*divmod(minute, 60)), zone)
            if not _exists(wall):
                skipped.append(wall)
                continue
            times.add(wall.astimezone(UTC))
            if self.is_interval:
                times.add(wall.replace(fold=1).astimezone(UTC))
        if skipped and not self.is_interval:
            wall = skipped[-1]
            while not _exists(wall):
                wall += timedelta(minutes=1)
            # The skipped times fire when the gap ends, unless one of the line's own times is that close.
            if all(abs(wall.astimezone(UTC) - one) >= timedelta(minutes=LEAST_GAP) for one in times):
                times.add(wall.astimezone(UTC))
        return sorted(times)


def _day_before(instant: datetime, zone: ZoneInfo) -> date:
    # A time that was skipped just before midnight fires on the next day.
    return instant.astimezone(zone).date() - timedelta(days=1)


def _steady_midnight(day: date, zone: ZoneInfo) -> datetime | None:
    """The start of the day in UTC, or `None` if the clocks change on that day."""
    start = datetime.combine(day, time.min, zone)
    end = datetime.combine(day, time(23, 59, fold=1), zone)
    return start.astimezone(UTC) if start.utcoffset() == end.utcoffset() else None


def _exists(wall: datetime) -> bool:
    return wall.astimezone(UTC).astimezone(wall.tzinfo) == wall


@lru_cache(maxsize=4096)
def parse_cron(line: str) -> Cron:
    parts = _parts(line)
    try:
        parsed = CronSim(" ".join(parts), datetime(2000, 1, 1, tzinfo=UTC))
    except CronSimError:  # Each part is sound, so it is the day and the month together.
        raise Invalid(_NEVER) from None
    minutes = tuple(sorted(hour * 60 + minute for hour in parsed.hours for minute in parsed.minutes))
    cron = Cron(parsed, minutes, len(minutes) > 1 and "*" in (parts[0][0], parts[1][0]))
    if not any(cron.days(*_CYCLE)):
        raise Invalid(_NEVER)
    _check_gaps(cron)
    return cron


def _parts(line: str) -> list[str]:
    if len(line) > _LONGEST_LINE:
        raise Invalid(f"This cron line has {len(line):,} characters. Use at most {_LONGEST_LINE}.")
    alias = line.strip().lower()
    if alias.startswith("@") and alias not in _ALIASES:
        raise Invalid(f"There is no schedule {quoted(line)}. {suggestion(alias, _ALIASES)}")
    parts = _ALIASES.get(alias, line).upper().split()
    if len(parts) != len(_PARTS):
        raise Invalid(
            f"A cron line has 5 parts, not {len(parts)}: minute, hour, day of the month, month and "
            'day of the week. "0 8 * * 1-5" is weekdays at 08:00.'
        )
    for part, (field, name, allowed) in zip(parts, _PARTS, strict=True):
        try:
            field.parse(part)
        except CronSimError:
            raise Invalid(
                f"The {name} cannot be {quoted(part)}. Use {allowed}; or *, a list (1,3), "
                "a rising range (1-5) or a step (*/2)."
            ) from None
    return parts


def _check_gaps(cron: Cron) -> None:
    pairs = list(pairwise(cron.minutes))
    overnight = (cron.minutes[-1], cron.minutes[0] + DAY)
    if overnight[1] - overnight[0] < LEAST_GAP and any(
        (b - a).days == 1 for a, b in pairwise(cron.days(*_CYCLE))
    ):
        pairs.append(overnight)
    for earlier, later in pairs:
        if later - earlier < LEAST_GAP:
            raise Invalid(
                f"This line fires at {clock(earlier)} and again at {clock(later)}. "
                f"Keep its times at least {LEAST_GAP} minutes apart."
            )


def clock(minute: int) -> str:
    return f"{minute % DAY // 60:02}:{minute % 60:02}"
