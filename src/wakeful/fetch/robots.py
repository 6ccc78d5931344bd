"""What a site's robots.txt lets a crawler do (RFC 9309)."""

import re

from protego import Protego

from wakeful.fetch.responses import Response

AGENT = "Wakeful"
# The least that the RFC asks a crawler to read.
_MAX_BYTES = 512_000
_AGENT_LINE = re.compile(r"[ \t]*+user[- ]?agent[ \t]*+:?[ \t]*+(\*?([\w-]++)[^#]*)")


class Robots:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self._rules = Protego.parse(text)
        named = filter(None, map(_AGENT_LINE.match, text.lower().splitlines()))
        self._groups = {line[2]: line[1].strip() for line in named}
        self.delay = self._rules.crawl_delay(self.group_of(AGENT)) or 0.0
        self.sitemaps = list(self._rules.sitemaps)

    def group_of(self, agent: str) -> str:
        """The `User-agent` that binds `agent`. Alone, Protego would let `Claude` bind `ClaudeBot`."""
        return self._groups.get(agent.lower(), "*")

    def allows(self, url: str, agent: str = AGENT) -> bool:
        return self._rules.can_fetch(url, self.group_of(agent))


def read_robots(response: Response) -> Robots | None:
    """No file means no rules. None means that the server failed, which the RFC reads as "keep out"."""
    if response.status == 429 or 500 <= response.status < 600:
        return None
    # Decoding drops the byte order mark, behind which Protego would miss the first line.
    return Robots(response.text[:_MAX_BYTES] if response.ok else "")
