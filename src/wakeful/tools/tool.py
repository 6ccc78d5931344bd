"""How a tool is written: an async function, whose name, docstring and parameters the model is told.

@tool(in_chat="allow", in_run="ask", acts=True)
async def wave(use: Use, at: str) -> Done:
    '''Wave at someone.'''
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from wakeful.chats.permissions import Permission
from wakeful.chats.tools import Call, Done, MustAsk
from wakeful.chats.turns import Turn
from wakeful.routines.assignments import Assignment
from wakeful.shapes import invalid_from
from wakeful.store.database import Database
from wakeful.store.transactions import Reader, Row
from wakeful.tools.kit import Kit


@dataclass(frozen=True)
class Situation:
    """Where a tool may be offered."""

    kit: Kit
    agent: Row
    assignment: Assignment | None
    """None in a chat."""


@dataclass(frozen=True)
class Use(Situation):
    call: Call

    @property
    def turn(self) -> Turn:
        return self.call.turn

    @property
    def db(self) -> Database:
        return self.kit.db

    def needs_approval(self, reason: str) -> None:
        """Returns only once a person has approved this call. Call it before doing anything."""
        if not self.call.is_approved:
            raise MustAsk(reason)


@dataclass(frozen=True)
class Definition:
    name: str
    description: str
    parameters: Mapping[str, Any]
    run: Callable[[Use], Awaitable[Done]]
    in_chat: Permission | None
    """The default. None if no setting can give the tool to a chat."""
    in_run: Permission | None
    acts: bool
    is_useful: Callable[[Reader, Situation], bool] = lambda _db, _situation: True
    """Each tool costs tokens on every call, so one that cannot help is left out."""


def tool(
    *,
    in_chat: Permission | None,
    in_run: Permission | None,
    acts: bool,
    is_useful: Callable[[Reader, Situation], bool] = Definition.is_useful,
) -> Callable[[Callable[..., Awaitable[Done]]], Definition]:
    def define(function: Callable[..., Awaitable[Done]]) -> Definition:
        arguments = _arguments_of(function)

        async def run(use: Use) -> Done:
            # Small models send null for what they mean to leave out.
            given = {name: value for name, value in use.call.arguments.items() if value is not None}
            try:
                checked = arguments.model_validate(given)
            except ValidationError as error:
                raise invalid_from(error.errors()[0]) from None
            return await function(use, **dict(checked))

        description = " ".join((function.__doc__ or "").split())
        parameters = _lean(arguments.model_json_schema())
        return Definition(function.__name__, description, parameters, run, in_chat, in_run, acts, is_useful)

    return define


def _arguments_of(function: Callable[..., object]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in list(inspect.signature(function).parameters.items())[1:]
    }
    return create_model(
        function.__name__, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields
    )


def _lean(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Only what helps the model to call it. The limits are checked here, and named in the error."""
    [choice, *_] = schema.get("anyOf", [schema])
    lean = {
        key: value
        for key, value in {**choice, **schema}.items()
        if key in ("type", "enum", "description", "required")
    }
    if "items" in choice:
        lean["items"] = _lean(choice["items"])
    if "properties" in choice:
        lean["properties"] = {name: _lean(part) for name, part in choice["properties"].items()}
    return lean
