"""How commands call a running server."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any, Self
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from wakeful.data_folder import SERVER_FILE
from wakeful.errors import Invalid, WakefulError
from wakeful.prose import listed
from wakeful.settings import Settings


@dataclass(frozen=True)
class Client:
    url: str
    token: str = field(repr=False)
    is_local: bool

    @classmethod
    def find(cls, settings: Settings) -> Self:
        note = settings.data / SERVER_FILE
        local = {}
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            local = json.loads(note.read_text())
        url = settings.url or local.get("url")
        if url is None:
            raise WakefulError(
                f"No server is running on the data folder {settings.data}. Start one with `wakeful serve`, "
                "or name one with WAKEFUL_URL and WAKEFUL_TOKEN."
            )
        is_local = url == local.get("url")
        # This machine's token is never sent to another server.
        token = settings.token or (local["token"] if is_local else None)
        if token is None:
            raise WakefulError(f"The server at {url} needs its API token. Set WAKEFUL_TOKEN.")
        return cls(url, token, is_local)

    def call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            f"{self.url}/api/v1{path}", data, {"Content-Type": "application/json"}, method=method
        )
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        opener = build_opener(ProxyHandler({} if self.is_local else None))
        try:
            with opener.open(request, timeout=30) as response:
                return json.load(response)
        except HTTPError as refusal:
            if refusal.headers.get_content_type() == "application/problem+json":
                raise WakefulError(json.load(refusal)["detail"]) from None
            raise WakefulError(
                f"{self.url} answered {refusal.code}, and not as Wakeful does. Check the address."
            ) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            cause = getattr(cause, "strerror", None) or cause
            raise WakefulError(
                f"The server at {self.url} cannot be reached: {cause}. Is it running?"
            ) from None
        except json.JSONDecodeError:
            raise WakefulError(f"{self.url} does not answer as Wakeful does. Check the address.") from None

    def project_id(self, name: str | None) -> str:
        """The project with this name or id, or else the only one."""
        projects, cursor = [], ""
        while cursor is not None:
            page = self.call("GET", f"/projects?limit=500&cursor={cursor}")
            projects += page["items"]
            cursor = page["next"]
        if not projects:
            raise WakefulError(
                "There is no project yet. Make one with `wakeful serve --site URL`, or in the app."
            )
        named = [p for p in projects if name is None or name.casefold() in (p["id"], p["name"].casefold())]
        if len(named) != 1:
            choices = listed([f"{p['name']!r} ({p['id']})" for p in (named or projects)[:10]], "or")
            fault = "There are several projects." if named else f"There is no project {name!r}."
            raise Invalid(f"{fault} Name one of them: {choices}.", field="--project")
        return str(named[0]["id"])
