"""WordPress's REST API: where a site has it, and asking it."""

import asyncio
import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser

from wakeful.checks.visits import Visit
from wakeful.errors import WakefulError
from wakeful.fetch.client import Fetcher, Response
from wakeful.fetch.urls import origin_of, resolve_if_valid

_RELATION = "https://api.w.org/"
# Security plug-ins hide the index, and leave the posts.
_PLACES = (("wp-json/", ""), ("?rest_route=/", ""), ("wp-json/", "wp/v2/posts?per_page=1"))
# PHP prints its warnings ahead of the answer, and they have brackets of their own.
_JSON_START = re.compile(r'\[\s*\{\s*"|\{\s*"|\[\s*\](?=\s*(?:<|$))')
_MOST_FALSE_STARTS = 20
_WRONG_LOGIN = ("incorrect_password", "invalid_username", "invalid_email", "application_passwords_disabled")


class Declined(WakefulError):
    """The site answered, but not with what was asked for."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Answer:
    data: Any
    total: int | None
    """How many items all the pages of a list have."""
    pages: int | None
    sent_at: datetime
    """By the site's clock."""


class Rest:
    def __init__(self, fetcher: Fetcher, root: str, login_origin: str | None, now: datetime) -> None:
        """`login_origin` is where the application password goes, if there is one."""
        self._fetcher = fetcher
        self._root = root
        self._login_origin = login_origin
        self._now = now

    async def get(self, route: str, **query: str | int) -> Answer:
        # With plain permalinks the route is itself a parameter.
        joint = "&" if "?" in self._root else "?"
        url = f"{self._root.rstrip('/')}/{route}" + (joint + urlencode(query, safe=",") if query else "")
        response = await self._fetcher.get(url)
        data = await asyncio.to_thread(json_in, response.body)
        if not response.ok or data is None:
            raise Declined(self._fault(response, data), response.status)
        counts = (response.headers.get(name, "") for name in ("X-WP-Total", "X-WP-TotalPages"))
        total, pages = (int(count) if re.fullmatch("[0-9]{1,9}", count) else None for count in counts)
        return Answer(data, total, pages, response.sent_at or self._now)

    def _fault(self, response: Response, data: Any) -> str:
        words = Visit.answered(response).words
        if not response.is_refusal or response.status == 429:
            fault = "It does not answer with JSON." if response.ok else words
            return f"WordPress's REST API at {self._root} cannot be read. {fault}"
        if self._login_origin is None:
            advice = "Make an application password in WordPress (Users, Profile), and give it to the project."
        elif self._login_origin != origin_of(response.url):
            advice = f"The password goes only to the project's site. Set that to {origin_of(response.url)}."
        elif isinstance(data, dict) and data.get("code") in _WRONG_LOGIN:
            advice = "It does not take the user name and application password. Enter them again."
        else:
            advice = "Check the application password, and that no firewall or plug-in blocks the API."
        return f"WordPress's REST API at {self._root} is closed. {words} {advice}"


def json_in(body: bytes) -> Any:
    """The last list or object in it, whatever PHP has printed around that. None if it has none."""
    text = body.decode(errors="replace")
    found, position = None, 0
    for _ in range(_MOST_FALSE_STARTS):
        if not (start := _JSON_START.search(text, position)):
            break
        try:
            found, position = json.JSONDecoder().raw_decode(text, start.start())
        except json.JSONDecodeError as fault:
            # An answer that was cut short must not pass for one of its own parts.
            found, position = None, max(fault.pos, start.end())
        except (ValueError, RecursionError):
            return None
    return found if text[position:].lstrip()[:1] not in (",", "]", "}") else None


async def find_root(fetcher: Fetcher, home: Response, folder: str) -> str | None:
    if named := await asyncio.to_thread(_named_root, home):
        return named
    for root, route in _PLACES:
        if _is_wordpress(await asyncio.to_thread(json_in, (await fetcher.get(folder + root + route)).body)):
            return folder + root
    return None


def _named_root(home: Response) -> str | None:
    in_header = [link["url"] for link in home.links if link.get("rel") == _RELATION]
    tags = [] if in_header else LexborHTMLParser(home.text).css(f'link[rel="{_RELATION}"]')
    named = [*in_header, *(tag.attrs.get("href") for tag in tags)]
    return resolve_if_valid(home.url, named[0]) if named and named[0] else None


def _is_wordpress(data: Any) -> bool:
    """Its index, its posts, or an error in its own shape."""
    match data:
        case {"namespaces": list(namespaces)}:
            return "wp/v2" in namespaces
        case [{"id": int(), "modified_gmt": _}, *_] | {
            "code": str(),
            "message": str(),
            "data": {"status": 401 | 403},
        }:
            return True
    return False
