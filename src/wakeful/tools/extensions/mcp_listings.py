"""From the tools that a server lists to those that a provider takes. One bad tool would fail every call."""

import json
import re
from collections.abc import Sequence
from typing import Any

from jsonschema import Draft7Validator, SchemaError
from mcp import types
from pydantic_ai import UserError
from pydantic_ai.profiles import InlineDefsJsonSchemaTransformer

from wakeful.errors import Invalid
from wakeful.projects.secrets import digest
from wakeful.prose import clipped
from wakeful.tools.extensions.mcp_connections import Connection
from wakeful.tools.extensions.mcp_servers import Listing, StoredTool

NAME_CHARACTERS = 64
DESCRIPTION_CHARACTERS = 1000
SCHEMA_CHARACTERS = 10_000
# Providers refuse these at the top of a schema. The server checks the arguments itself.
_NOT_AT_THE_TOP = ("$schema", "allOf", "anyOf", "oneOf", "not", "enum")


def listing_of(server: str, connection: Connection, listed: Sequence[types.Tool]) -> Listing:
    tools, left_out = dict[str, StoredTool](), dict[str, str]()
    for one in sorted(listed, key=lambda one: one.name):
        name = _name(server, one.name)
        try:
            tools[name] = StoredTool(
                name=name,
                own_name=one.name,
                description=clipped(
                    connection.without_secrets(one.description or ""), DESCRIPTION_CHARACTERS
                ),
                read_only=bool(one.annotations and one.annotations.read_only_hint),
                parameters=_parameters(one, connection),
            )
        except Invalid as fault:
            left_out[name] = str(fault)
    return Listing(list(tools.values()), left_out)


def _name(server: str, own_name: str) -> str:
    """It depends on no other tool, so a permission stays with the tool that it was given to."""
    whole = f"mcp_{server}_{own_name}"
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", whole)
    if plain == whole and len(whole) <= NAME_CHARACTERS:
        return whole
    return f"{plain[: NAME_CHARACTERS - 9]}_{digest(own_name)[:8]}"


def _parameters(tool: types.Tool, connection: Connection) -> dict[str, Any]:
    kept = {key: value for key, value in tool.input_schema.items() if key not in _NOT_AT_THE_TOP}
    schema = {"properties": {}, **kept, "type": "object"}
    _check_size([tool.name, schema])
    if connection.without_secrets(text := json.dumps(schema, ensure_ascii=False)) != text:
        raise Invalid("Its schema repeats a value of the server's environment or headers.")
    try:
        Draft7Validator.check_schema(schema)
        # Some models need every `$ref` written out, and pydantic-ai fails the turn where it cannot do that.
        _check_size(InlineDefsJsonSchemaTransformer(schema).walk())
    except (SchemaError, UserError, RecursionError):
        raise Invalid("Its schema is not valid, or has a `$ref` that cannot be written out.") from None
    return schema


def _check_size(schema: object) -> None:
    if len(json.dumps(schema, ensure_ascii=False)) > SCHEMA_CHARACTERS:
        raise Invalid(f"Its schema has more than {SCHEMA_CHARACTERS:,} characters.")
