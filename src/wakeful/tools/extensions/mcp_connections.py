"""How an MCP server is reached, and which parts of that are secret."""

import re
from typing import Annotated, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from wakeful.errors import Invalid
from wakeful.fetch.urls import resolve_if_valid
from wakeful.shapes import HeaderName, HeaderValue, Shape

_PASSWORD = re.compile(r"://[^/:@\s]*:([^/\s]+)@")
# Blanking a value as short as "1" or "true" would only garble the words.
_SHORTEST_SECRET = 8


def _address(typed: str) -> str:
    """The error does not repeat the address, which may hold a key."""
    url = typed.strip()
    if not (url.lower().startswith(("http://", "https://")) and resolve_if_valid(url, url)):
        raise Invalid("This is not a web address. Write it like https://mcp.example.com/mcp.")
    return url


Argument = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=8000)]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,99}$")]
Address = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_address)]


class Outline(Shape):
    """What may be shown of a connection."""

    command: str | None
    arguments: list[str]
    environment: list[str] = Field(description="Names only.")
    url: str | None = Field(description="Without its path and query, which may hold a key.")
    headers: list[str] = Field(description="Names only.")


class Connection(Shape):
    command: Argument | None = Field(None, description="A program that speaks MCP over stdio.")
    arguments: list[Argument] = Field([], max_length=100)
    environment: dict[Variable, Argument] = Field({}, max_length=50, repr=False)
    url: Address | None = Field(None, description="A streamable HTTP endpoint.", repr=False)
    headers: dict[HeaderName, HeaderValue] = Field({}, max_length=20, repr=False)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise Invalid("Give either a command or a url.")
        if self.url and (self.arguments or self.environment):
            raise Invalid("Arguments and an environment go with a command. A url takes headers.")
        if self.command and self.headers:
            raise Invalid("Headers go with a url. A command takes an environment.", field="headers")
        return self

    def outline(self) -> Outline:
        address = urlsplit(self.url or "")
        return Outline(
            command=self.command,
            arguments=[self.without_secrets(argument) for argument in self.arguments],
            environment=list(self.environment),
            url=self.url and f"{address.scheme}://{address.netloc.rpartition('@')[2]}",
            headers=list(self.headers),
        )

    def without_secrets(self, text: str) -> str:
        """A server may repeat what it was given, above all in an error."""
        values = [*self.environment.values(), *self.headers.values(), self.url or ""]
        secrets = {
            *(value.strip() for value in values),
            *(value.strip().rpartition(" ")[2] for value in self.headers.values()),
            *(value for _, value in parse_qsl(urlsplit(self.url or "").query)),
            *_PASSWORD.findall(" ".join([*values, *self.arguments])),
        }
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[secret]")
        return text
