"""Reads a stranger's JSON, in which anything may be missing or of another type."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wakeful.errors import Invalid, Malformed
from wakeful.triggers.catalog import COMMON_FIELDS
from wakeful.triggers.fields import read_field


@dataclass(frozen=True, slots=True)
class Payload:
    """Each method takes a dotted path, and gives an empty value where there is none of the right type."""

    fields: dict[str, Any]

    def get(self, path: str) -> Any:
        value: Any = self.fields
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def text(self, *paths: str) -> str:
        """The first that is there."""
        values = (self.get(path) for path in paths)
        return next((str(value) for value in values if type(value) in (str, int) and value != ""), "")

    def required(self, *paths: str) -> str:
        if text := self.text(*paths):
            return text
        raise Malformed(f"The payload has no `{paths[0]}`. Send the provider's own payload, unchanged.")

    def time(self, *paths: str) -> datetime | None:
        try:
            instant: datetime = read_field("at", COMMON_FIELDS["at"], self.text(*paths))
        except Invalid:
            return None
        return instant

    def part(self, path: str) -> "Payload":
        value = self.get(path)
        return Payload(value if isinstance(value, dict) else {})

    def parts(self, path: str) -> list["Payload"]:
        return [Payload(value) for value in self._list(path) if isinstance(value, dict)]

    def texts(self, path: str) -> list[str]:
        return [value for value in self._list(path) if isinstance(value, str)]

    def _list(self, path: str) -> list[Any]:
        value = self.get(path)
        return value if isinstance(value, list) else []
