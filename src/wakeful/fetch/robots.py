"""What a site's robots.txt lets Wakeful do (RFC 9309)."""

from protego import Protego

from wakeful.fetch.responses import Response

AGENT = "Wakeful"
# The least that the RFC asks a crawler to read.
_MAX_BYTES = 512_000


class Robots:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self._rules = Protego.parse(text)
        self.delay = self._rules.crawl_delay(AGENT) or 0.0
        self.sitemaps = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)


def read_robots(response: Response) -> Robots | None:
    """No file means no rules. None means that the server failed, which the RFC reads as "keep out"."""
    if response.status == 429 or 500 <= response.status < 600:
        return None
    # Decoding drops the byte order mark, behind which Protego would miss the first line.
    return Robots(response.text[:_MAX_BYTES] if response.ok else "")
