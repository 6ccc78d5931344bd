"""Reads a page, a piece at a time."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from wakeful.chats.tools import Done, Shown
from wakeful.tools.page_text import text_of
from wakeful.tools.reach import reach_of
from wakeful.tools.tool import Use, tool
from wakeful.watcher.watches import HIDDEN

CHARACTERS = 20_000
_SHORTEST_SECRET = 6


@tool(in_chat="allow", in_run="allow", acts=False)
async def fetch_page(use: Use, url: str, offset: Annotated[int, Field(ge=0)] = 0) -> Done:
    """Read the text of a web page or PDF."""
    reach = await use.db.read(reach_of, use)
    address = reach.address(url)
    response = await reach.get(address)
    shown = Shown(title=f"Read {address}")
    if response.location:
        answer = f"It redirects to another site: {response.location}"
    else:
        text = await use.kit.watcher.apart(text_of, response)
        answer = f"Status {response.status} from {response.url}\n{text}"
    # Before it is cut, so that no offset can show a secret in two halves.
    answer = _without(reach.site.headers.values() if reach.site else (), answer)
    end = offset + CHARACTERS
    onward = f"\n(For the rest, call fetch_page with offset {end}.)" if len(answer) > end else ""
    return Done(answer[offset:end] + onward or f"The page ends at offset {len(answer)}.", shown)


def _without(login: Iterable[str], text: str) -> str:
    """A page may echo the headers that it was sent."""
    for value in login:
        for secret in (value, value.rpartition(" ")[2]):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, HIDDEN)
    return text
