"""When a recipient's next message goes out."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

# What comes sooner than this after a message is bundled into the next.
SPACING = timedelta(minutes=1)
PAUSES = [timedelta(minutes=minutes) for minutes in (1, 2, 5, 15, 30, 60, 120, 240, 480, 480)]
ATTEMPTS = len(PAUSES) + 1


def due_at(
    waiting_since: datetime, last_sent: datetime | None, digest_hour: int | None, zone: ZoneInfo
) -> datetime:
    if digest_hour is None:
        return max(waiting_since, last_sent + SPACING) if last_sent else waiting_since

    def digest_on(day: date) -> datetime:
        return datetime.combine(day, time(digest_hour), zone).astimezone(UTC)

    day = waiting_since.astimezone(zone).date()
    if digest_on(day) <= waiting_since:
        day += timedelta(days=1)
    if last_sent:
        # One that went out late is that day's digest.
        day = max(day, last_sent.astimezone(zone).date() + timedelta(days=1))
    return digest_on(day)
