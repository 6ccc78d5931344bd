"""Time zones, by their IANA names."""

from functools import cache
from importlib.resources import files
from typing import Annotated

from pydantic import AfterValidator

from wakeful.errors import Invalid
from wakeful.prose import clipped, listed, nearest


@cache
def _zones() -> dict[str, str]:
    # tzdata's list is the same on every machine. The system's adds names such as "localtime".
    names = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return {name.lower(): name for name in names if name != "Factory"}


def zone_name(given: str) -> str:
    """The zone's name as IANA spells it, whatever the letter case of `given`."""
    typed = given.strip().lower().replace(" ", "_")
    if typed in _zones():
        return _zones()[typed]
    same_city = [name for key, name in _zones().items() if key.endswith("/" + typed)]
    close = same_city or nearest(typed, _zones().values())
    hint = f" Did you mean {listed(close, 'or')}?" if close else ""
    raise Invalid(
        f"There is no time zone {clipped(given, 60)!r}. Use an IANA name, such as Europe/Paris or UTC.{hint}"
    )


ZoneName = Annotated[str, AfterValidator(zone_name)]
