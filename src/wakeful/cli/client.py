"""How commands call a running server."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from typing import Any, Self, cast
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from wakeful.data_folder import SERVER_FILE
from wakeful.errors import Invalid, WakefulError
from wakeful.prose import listed
from wakeful.settings import Settings


class Unreachable(WakefulError):
    """No server answers."""


@dataclass(frozen=True)
class Client:
    url: str
    token: str = field(repr=False)
    is_local: bool

    @classmethod
    def find(cls, settings: Settings) -> Self:
        note = settings.data / SERVER_FILE
        local = {}
        try:
            with suppress(FileNotFoundError, NotADirectoryError, ValueError):
                local = json.loads(note.read_text())
        except OSError as error:
            if not settings.url:
                raise WakefulError(
                    f"{note} cannot be read: {error.strerror}. Run this as the server's user, "
                    "or set WAKEFUL_URL and WAKEFUL_TOKEN."
                ) from None
        url = settings.url or local.get("url")
        if url is None:
            raise Unreachable(
                f"No server is running on the data folder {settings.data}. Start one with `wakeful serve`, "
                "or name one with WAKEFUL_URL and WAKEFUL_TOKEN."
            )
        is_local = url == local.get("url")
        # This machine's token is never sent to another server.
        token = settings.token or (local["token"] if is_local else None)
        if token is None:
            raise WakefulError(f"The server at {url} needs its API token. Set WAKEFUL_TOKEN.")
        return cls(url, token, is_local)

    def call(self, method: str, path: str, body: object = None, *, seconds: float = 30) -> Any:
        with self._explaining_faults(), self._open(method, path, body, seconds) as response:
            return json.loads(response.read() or "null")

    def each(self, path: str, *, at_once: int = 500) -> Iterator[Any]:
        """The items of a list, newest first."""
        cursor = ""
        while cursor is not None:
            page = self.call("GET", f"{path}?limit={at_once}&cursor={cursor}")
            yield from page["items"]
            cursor = page["next"]

    @contextmanager
    def events(self, path: str) -> Iterator[Iterator[tuple[str, Any]]]:
        """Server-sent events by name and data, for as long as the server runs."""
        with self._explaining_faults():
            response = self._open("GET", path, None, None)
        with response:
            yield self._events_in(response)

    def project_id(self, name: str | None) -> str:
        """The project with this name or id, or else the only one."""
        if not (projects := list(self.each("/projects"))):
            raise WakefulError(
                "There is no project yet. Make one with `wakeful serve --site URL`, or in the app."
            )
        return _the_one("project", name, projects)

    def agent_id(self, project_id: str, name: str) -> str:
        """The agent with this name or id, or else the chat."""
        agents = list(self.each(f"/projects/{project_id}/agents"))
        chats = [] if _named(name, agents) else _named(name, self.each(f"/projects/{project_id}/chats"))
        return _the_one("agent", name, chats or agents)

    def _open(self, method: str, path: str, body: object, seconds: float | None) -> HTTPResponse:
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            f"{self.url}/api/v1{path}", data, {"Content-Type": "application/json"}, method=method
        )
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        opener = build_opener(ProxyHandler({} if self.is_local else None))
        return cast(HTTPResponse, opener.open(request, timeout=seconds))

    def _events_in(self, response: HTTPResponse) -> Iterator[tuple[str, Any]]:
        name = ""
        with self._explaining_faults():
            for line in response:
                label, _, value = line.decode().strip().partition(": ")
                if label == "event":
                    name = value
                elif label == "data":
                    yield name, json.loads(value)
        raise Unreachable(f"The server at {self.url} hung up. Its work goes on when it runs again.")

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except HTTPError as refusal:
            if refusal.headers.get_content_type() == "application/problem+json":
                raise WakefulError(json.load(refusal)["detail"]) from None
            raise WakefulError(
                f"{self.url} answered {refusal.code}, and not as Wakeful does. Check the address."
            ) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            cause = getattr(cause, "strerror", None) or cause
            raise Unreachable(
                f"The server at {self.url} cannot be reached: {cause}. Is it running?"
            ) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise WakefulError(f"{self.url} does not answer as Wakeful does. Check the address.") from None


def _named(name: str | None, things: Iterable[Any]) -> list[Any]:
    return [one for one in things if name is None or name.casefold() in (one["id"], one["name"].casefold())]


def _the_one(noun: str, name: str | None, things: list[Any]) -> str:
    named = _named(name, things)
    if len(named) != 1:
        choices = listed([f"{one['name']!r} ({one['id']})" for one in (named or things)[:10]], "or")
        fault = f"There are several {noun}s." if named else f"There is no {noun} {name!r}."
        raise Invalid(f"{fault} Name one of them: {choices}." if choices else fault, field=f"--{noun}")
    return str(named[0]["id"])
