"""The SearXNG that the owner names, and its JSON API."""

from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from wakeful.errors import WakefulError
from wakeful.fetch.client import Fetcher
from wakeful.prose import clipped, listed
from wakeful.settings import Settings
from wakeful.shapes import Shape
from wakeful.store.tables import search_engines
from wakeful.store.transactions import Reader, Transaction

RESULTS = 8
SECONDS = 20

_SAVED = sa.select(search_engines.c.url)
_ADVICE = {
    403: "Add json to search.formats in its settings.yml.",
    429: "Add this machine to pass_ip in its limiter.toml.",
}


class Search(Shape):
    url: str | None = Field(
        description="The SearXNG in use. With none, agents search through their provider."
    )
    source: Literal["saved", "environment"] | None


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Answer(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[tuple[str, str]] = []


def get_search(db: Reader, settings: Settings) -> Search:
    if saved := db.scalar(_SAVED):
        return Search(url=saved, source="saved")
    return Search(url=settings.searxng_url, source="environment" if settings.searxng_url else None)


def save_searxng(tx: Transaction, url: str) -> None:
    tx.upsert(search_engines, [{"kind": "searxng", "url": url}])


def forget_searxng(tx: Transaction) -> None:
    tx.execute(search_engines.delete())


async def search(base: str, query: str) -> str:
    answer = await ask(base, query)
    found = [
        f"{_line(one.title, 200)}\n{_line(one.url, 1000)}\n{_line(one.content, 500)}".strip()
        for one in answer.results
        if one.url
    ]
    if not found and answer.unresponsive_engines:
        failures = listed([f"{engine} ({cause})" for engine, cause in answer.unresponsive_engines])
        raise WakefulError(f"SearXNG found nothing, and these engines failed: {clipped(failures, 500)}.")
    return "\n\n".join(found[:RESULTS]) or "Nothing was found."


async def ask(base: str, query: str) -> _Answer:
    home = URL(base)
    url = home.with_path(home.path.removesuffix("/search").rstrip("/") + "/search")
    # It may be private, since the owner named it. No redirect is followed: a query like `!!g` asks for one.
    async with Fetcher([url.host or ""], seconds=SECONDS, max_bytes=2_000_000) as fetcher:
        response = await fetcher.send("GET", str(url.with_query(q=query, format="json")), {}, None)
    if not response.ok:
        advice = _ADVICE.get(response.status, "Check its address.")
        raise WakefulError(f"SearXNG answered with status {response.status}. {advice}")
    try:
        return _Answer.model_validate_json(response.body)
    except ValidationError:
        raise WakefulError("The answer is not SearXNG's JSON. Check its address.") from None


def _line(text: str | None, length: int) -> str:
    return clipped(" ".join((text or "").split()), length)
