"""Whether a sitemap's `lastmod` dates can be believed."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta

_W3C_DATE = re.compile(
    r"\d{4}(?:-\d\d(?:-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?)?)?", re.ASCII
)
_BEFORE_THE_WEB = datetime(1991, 1, 1, tzinfo=UTC)
# Somewhere it is tomorrow already.
_LEEWAY = timedelta(days=1)
_ONE_BUILD = timedelta(minutes=10)
_LEAST_ALIKE = 10
_LEAST_JUST_NOW = 3


def date_faults(dates: Mapping[str, str], now: datetime) -> Iterator[tuple[str, str, str]]:
    """Each rule that is broken, with the address and the detail."""
    believed = {}
    for url, written in dates.items():
        moment = _moment(written)
        if moment is None:
            yield "date-invalid", url, f'"{written[:60]}"'
        elif not _BEFORE_THE_WEB <= moment <= now + _LEEWAY:
            yield "date-impossible", url, written
        else:
            believed[url] = moment
    if len(believed) >= _LEAST_JUST_NOW:
        first, last = min(believed.values()), max(believed.values())
        is_just_now = now - first < _ONE_BUILD and all("T" in dates[url] for url in believed)
        if last - first < _ONE_BUILD and (len(believed) >= _LEAST_ALIKE or is_just_now):
            yield from (("dates-alike", url, f"{first:%Y-%m-%d}") for url in believed)


def _moment(written: str) -> datetime | None:
    if not _W3C_DATE.fullmatch(written):
        return None
    try:
        moment = datetime.fromisoformat(written + "0000-01-01"[len(written) :])
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
