"""A made-up site of any size, with the faults that are costly to find: copies, near copies and overlap."""

import json
import random
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from benchmarks.audit.folders import Handler

MENU_LINKS = 60
IN_A_LIST = 100

_WORDS = [
    "".join(random.Random(seed).choices("etaoinsrhldcumfpgwyb", k=3 + seed % 7)) for seed in range(30_000)
]
_COMMONNESS = list(accumulate(1 / (rank + 3) for rank in range(len(_WORDS))))


def shop(pages: int) -> Callable[..., Handler]:
    """Each page has a menu, 400 words, five links of its own, an image, a dozen anchors and JSON-LD."""

    class Shop(Handler):
        def do_GET(self) -> None:
            body = _answer(self.path, f"http://{self.headers['Host']}", pages)
            self.send_response(404 if body is None else 200)
            kind = {"xml": "text/xml", "png": "image/png"}.get(self.path[-3:], "text/html; charset=utf-8")
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(data := (body or "").encode())))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(data)

        do_HEAD = do_GET

    return Shop


def _answer(path: str, origin: str, pages: int) -> str | None:
    if path == "/sitemap.xml":
        urls = "".join(f"<url><loc>{origin}{_path(number)}</loc></url>" for number in range(pages))
        return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
    if path.endswith(".png"):
        return "PNG"
    number = "0" if path == "/" else path.rstrip("/").rpartition("-")[2]
    is_a_page = number.isdigit() and int(number) < pages and path == _path(int(number))
    return _page(int(number), origin, pages) if is_a_page else None


def _path(number: int) -> str:
    return f"/{_WORDS[number % 40]}/{_title(number).replace(' ', '-')}-{number}/" if number else "/"


@cache
def _title(number: int) -> str:
    """One page in ten is on the topic of the page before it."""
    return " ".join(random.Random(number - (number % 10 == 9)).choices(_WORDS[200:], k=4))


def _link(number: int) -> str:
    return f'<a href="{_path(number)}">{_title(number)}</a>'


def _page(number: int, origin: str, pages: int) -> str:
    # One page in twenty copies its neighbour, and another nearly does. One in fifty is one stock text.
    is_copy, is_near_copy = number % 20 == 1, number % 20 == 2
    dice = random.Random(-1 if number % 50 == 7 else number - number % 20 * (is_copy or is_near_copy))
    sections = [" ".join(dice.choices(_WORDS, cum_weights=_COMMONNESS, k=33)) + "." for _ in range(12)]
    sections[0] += f" Order number {number}." * is_near_copy
    text = "".join(f'<p id="part-{place}">{words}</p>' for place, words in enumerate(sections))
    listed = range(number * IN_A_LIST + 1, min(pages, (number + 1) * IN_A_LIST + 1))
    related = random.Random(number).choices(range(pages), k=5)
    title = _title(number)
    product = {"@context": "https://schema.org", "@type": "Article", "headline": title}
    description = f'<meta name="description" content="{sections[1][:140]}">' if number % 7 else ""
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>{description}'
        f'<meta name="viewport" content="width=device-width">'
        f'<link rel="canonical" href="{origin}{_path(number)}">'
        f'<script type="application/ld+json">{json.dumps(product)}</script></head><body>'
        f"<nav>{''.join(map(_link, range(MENU_LINKS)))}</nav>"
        f'<main><h1>{title}</h1><img src="/images/{number // 10}.png">{text}</main>'
        f"<aside>{''.join(map(_link, [*listed, *related]))}</aside>"
        '<footer><a href="/gone/">Terms</a></footer>'
    )
