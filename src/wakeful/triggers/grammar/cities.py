"""The time zones that a schedule in words may end with."""

import re
from functools import cache
from zoneinfo import available_timezones

from wakeful.triggers.grammar.words import squashed

_CONTINENTS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Pacific")
_ALSO_WORDS = ("easter", "wake", "midway", "center", "north", "south", "west", "act")
# People write EST in summer too, and mean the clock on the wall. CST and IST each name several zones.
_OTHER_NAMES = {
    "UTC": "utc gmt zulu",
    "America/New_York": "et est edt eastern useastern nyc boston",
    "America/Chicago": "ct cdt central uscentral",
    "America/Denver": "mt mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific uspacific sanfrancisco seattle",
    "Europe/London": "uk bst",
    "Europe/Paris": "cet cest centraleuropean",
    "Asia/Kolkata": "india delhi newdelhi mumbai",
    "Asia/Shanghai": "china beijing",
    "Asia/Tokyo": "jst japan",
}
_OFFSET = re.compile(r"(?:utc|gmt)([+-])0?([1-9]|1[0-2])(?::00)?")


def zone_called(text: str) -> str | None:
    """The IANA name for `Europe/Paris`, `new york`, `PST` or `UTC+2`."""
    if offset := _OFFSET.fullmatch(text.lower()):
        return (
            f"Etc/GMT{'-' if offset[1] == '+' else '+'}{offset[2]}"  # IANA's signs are the other way round.
        )
    return _zones().get(squashed(text))


@cache
def _zones() -> dict[str, str]:
    names = sorted((name for name in available_timezones() if name.startswith(_CONTINENTS)), reverse=True)
    cities = {squashed(name.rpartition("/")[2]): name for name in names}
    return (
        {city: name for city, name in cities.items() if city not in _ALSO_WORDS}
        | {squashed(name): name for name in names}
        | {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
    )
