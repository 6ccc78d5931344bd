"""Real pages, each with one line in the middle of its main content that can be changed."""

import random
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

_PLACE = "PLACE-OF-THE-CHANGING-LINE"


def line_of(edition: int) -> str:
    return f"This is edition {edition} of the page."


@dataclass(frozen=True)
class Page:
    name: str
    template: str

    def html(self, edition: int) -> str:
        return self.template.replace(_PLACE, f"\n<p>{line_of(edition)}</p>\n")


@dataclass(frozen=True)
class Folder:
    path: Path
    select: str

    def sample(self, count: int, least_kb: int, most_kb: int) -> list[Page]:
        """The same pages every time."""
        files = sorted(self.path.rglob("*.html"))
        files = [file for file in files if least_kb <= file.stat().st_size / 1000 < most_kb]
        random.Random(0).shuffle(files)
        pages = list(islice(filter(None, map(self._page, files)), count))
        if not pages:
            sys.exit(f"No page of {least_kb} to {most_kb} KB in {self.path} has paragraphs in {self.select}.")
        return pages

    def _page(self, file: Path) -> Page | None:
        document = LexborHTMLParser(file.read_text(encoding="utf-8", errors="replace"))
        paragraphs = [paragraph for part in document.css(self.select) for paragraph in part.css("p")]
        if not paragraphs:
            return None
        paragraphs[len(paragraphs) // 2].insert_before(_PLACE)
        return Page("-".join(file.relative_to(self.path).parts), document.html or "")


def mean_kb(pages: list[Page]) -> float:
    return sum(len(page.template.encode()) for page in pages) / len(pages) / 1000
