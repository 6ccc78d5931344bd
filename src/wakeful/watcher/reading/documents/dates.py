"""The dates of entries."""

from datetime import UTC, datetime


def in_utc(written: str) -> str | None:
    """An ISO 8601 date or time as RFC 3339. One that names no zone is taken to be in UTC."""
    try:
        instant = datetime.fromisoformat(written)
        instant = instant.astimezone(UTC) if instant.tzinfo else instant
    except (ValueError, OverflowError):
        return None
    return instant.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
