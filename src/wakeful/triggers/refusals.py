"""Why a sentence did not become a rule."""

from typing import Literal

from wakeful.errors import Invalid

RefusalCode = Literal[
    "routine_trigger_unsupported",
    "routine_trigger_needs_watch",
    "routine_trigger_unknown_name",
    "routine_trigger_needs_model",
]


class Refused(Invalid):
    """Its message says what to do instead."""

    def __init__(self, code: RefusalCode, message: str, *, field: str = "") -> None:
        super().__init__(message, field=field)
        self.code = code

    def under(self, parent: str) -> "Refused":
        return Refused(self.code, self.message, field=super().under(parent).field)
