"""From the tools that a server lists to those that a provider takes. One bad tool would fail every call."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from jsonschema import Draft7Validator
from mcp import types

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
    text = json.dumps(schema, ensure_ascii=False)
    if len(text) + len(tool.name) > SCHEMA_CHARACTERS:
        raise Invalid(f"Its schema has more than {SCHEMA_CHARACTERS:,} characters.")
    if connection.without_secrets(text) != text:
        raise Invalid("Its schema repeats a value of the server's environment or headers.")
    is_valid = Draft7Validator(Draft7Validator.META_SCHEMA).is_valid(schema)
    if not (is_valid and all(_leads_somewhere(reference, schema) for reference in _references(schema))):
        raise Invalid("Its schema is not valid JSON Schema.")
    return schema


def _references(part: object) -> Iterator[str]:
    if isinstance(part, dict):
        if isinstance(reference := part.get("$ref"), str):
            yield reference
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from _references(inner)


def _leads_somewhere(reference: str, schema: Any) -> bool:
    start, *steps = reference.split("/")
    try:
        for step in steps:
            schema = schema[int(step) if isinstance(schema, list) else step]
    except (LookupError, TypeError, ValueError):
        return False
    return start == "#"
