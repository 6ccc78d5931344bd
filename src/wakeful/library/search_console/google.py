"""Search Console's API, as a service account."""

import asyncio
import json
import re
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from typing import Any, Self
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, ValidationError

from wakeful.checks.search.figures import Figures, Row, summed
from wakeful.errors import Invalid, WakefulError
from wakeful.fetch.client import Fetcher
from wakeful.fetch.urls import folder_of, host_of, path_of
from wakeful.prose import clipped, listed

TOKEN_URL = "https://oauth2.googleapis.com/token"
API_URL = "https://searchconsole.googleapis.com/webmasters/v3"
ROWS_AT_ONCE = 10_000
MOST_ROWS = 30_000
"""Of each kind and period. Google gives those with the most clicks first."""

_OLD_TOKEN_URL = "https://accounts.google.com/o/oauth2/token"
_SCOPE = "https://www.googleapis.com/auth/webmasters.readonly"
_GRANT = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_PERIOD = timedelta(days=28)
_UNTIL_COMPLETE = timedelta(days=3)
_NOT_A_KEY = (
    "This is not a service account's key. In Google Cloud, open the service account, "
    "choose Keys, Add key and JSON, and give that file."
)


class Key(BaseModel):
    client_email: str = Field(max_length=320)
    private_key: str = Field(repr=False, max_length=20_000)
    token_uri: str | None = None

    @classmethod
    def read(cls, content: str | bytes) -> Self:
        try:
            key = cls.model_validate(json.loads(content))
        except (ValueError, RecursionError):
            raise Invalid(_NOT_A_KEY) from None
        if key.token_uri not in (None, TOKEN_URL, _OLD_TOKEN_URL):
            raise Invalid("The key's token_uri is not Google's. Give the file as Google made it.")
        return key

    def assertion(self, now: datetime) -> str:
        import jwt

        issued = int(now.timestamp())
        claims = {"iss": self.client_email, "scope": _SCOPE, "aud": TOKEN_URL}
        try:
            key = jwt.Key.load(self.private_key, "RS256")
            return jwt.encode(claims | {"iat": issued, "exp": issued + 3600}, key, "RS256")
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            raise Invalid("The key's private_key is damaged. Give the file as Google made it.") from None


class _Row(BaseModel):
    keys: list[str]
    clicks: int
    impressions: int
    position: float


class _Property(BaseModel):
    url: str = Field(alias="siteUrl")
    permission: str = Field("", alias="permissionLevel")


class _Answer(BaseModel):
    """Google leaves out a list that is empty."""

    access_token: str = Field("", repr=False)
    properties: list[_Property] = Field([], alias="siteEntry")
    rows: list[_Row] = []


async def fetch_figures(
    key: Key, site_url: str, now: datetime, allow_private: Collection[str]
) -> tuple[str, Figures]:
    """The site's property, and its last 28 complete days with the 28 before."""
    form = urlencode({"grant_type": _GRANT, "assertion": await asyncio.to_thread(key.assertion, now)})
    async with Fetcher(allow_private, seconds=60) as fetcher:
        token = await _ask(fetcher, TOKEN_URL, {"Content-Type": "application/x-www-form-urlencoded"}, form)
        headers = {"Authorization": f"Bearer {token.access_token}", "Content-Type": "application/json"}
        properties = (await _ask(fetcher, f"{API_URL}/sites", headers)).properties
        readable = [one.url for one in properties if one.permission != "siteUnverifiedUser"]
        if not (name := property_of(site_url, readable)):
            sees = f" It can read {clipped(listed(readable), 200)}." if readable else ""
            raise WakefulError(
                f"{key.client_email} can read no property for {site_url}. "
                f"In Search Console, add it under Settings, Users and permissions.{sees}"
            )
        url = f"{API_URL}/sites/{quote(name, safe='')}/searchAnalytics/query"
        last = now.astimezone(ZoneInfo("America/Los_Angeles")).date() - _UNTIL_COMPLETE
        periods = [
            await _period(fetcher, url, headers, _question(name, site_url, end))
            for end in (last, last - _PERIOD)
        ]
    return name, Figures(*periods)


def property_of(site_url: str, properties: Sequence[str]) -> str | None:
    """A domain comes first: it has the figures whichever of `www` and `https` the site ends up at."""
    host = host_of(site_url).partition(":")[0]
    domains = [one for one in properties if f".{host}".endswith("." + one.removeprefix("sc-domain:"))]
    prefixes = [one for one in properties if site_url.startswith(one)]
    variants = [one for one in properties if "://" in one and _bare(site_url).startswith(_bare(one))]
    return max(domains or prefixes or variants, key=len, default=None)


def _bare(url: str) -> str:
    return host_of(url).removeprefix("www.") + path_of(url)


def _question(name: str, site_url: str, last: date) -> dict[str, Any]:
    first, folder = last - _PERIOD + timedelta(days=1), _bare(folder_of(site_url))
    question: dict[str, Any] = {"startDate": str(first), "endDate": str(last), "dataState": "final"}
    if "://" not in name or _bare(name) != folder:
        own = rf"^https?://(www\.)?{re.escape(folder)}"
        only = {"dimension": "page", "operator": "includingRegex", "expression": own}
        question["dimensionFilterGroups"] = [{"filters": [only]}]
    return question


async def _period(fetcher: Fetcher, url: str, headers: dict[str, str], question: dict[str, Any]) -> list[Row]:
    rows = []
    for dimensions in (["query"], ["page"], ["query", "page"]):
        for start in range(0, MOST_ROWS, ROWS_AT_ONCE):
            part = {"dimensions": dimensions, "rowLimit": ROWS_AT_ONCE, "startRow": start}
            answer = await _ask(fetcher, url, headers, json.dumps(question | part))
            for row in answer.rows:
                keys = dict(zip(dimensions, row.keys, strict=False))
                rows.append(
                    Row(keys.get("query"), keys.get("page"), row.clicks, row.impressions, row.position)
                )
            if len(answer.rows) < ROWS_AT_ONCE:
                break
    return await asyncio.to_thread(summed, rows)


async def _ask(fetcher: Fetcher, url: str, headers: dict[str, str], body: str = "") -> _Answer:
    response = await fetcher.send("POST" if body else "GET", url, headers, body.encode() or None)
    if not response.ok:
        is_passing = response.status == 429 or response.status >= 500
        advice = "Try again later." if is_passing else "Check that the key is live and the API is enabled."
        raise WakefulError(f"Google answered {response.status}{_reason(response.body)}. {advice}")
    try:
        return await asyncio.to_thread(_Answer.model_validate_json, response.body)
    except ValidationError:
        raise WakefulError(
            f"The answer from {host_of(url)} is not Search Console's. Try again later."
        ) from None


def _reason(body: bytes) -> str:
    try:
        answer = json.loads(body)
        words = answer.get("error_description") or answer["error"]["message"]
        return f": {clipped(words, 400).rstrip('.')}"
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""
