"""Checks the draft of a new page against the site: its internal links, and its overlap with other pages."""

import re
from collections.abc import Collection, Iterator
from html import unescape
from pathlib import PurePosixPath
from urllib.parse import unquote

from wakeful.checks.content.topics import is_a_file
from wakeful.checks.search.overlap import likeness
from wakeful.checks.search.words import stems
from wakeful.fetch.urls import origin_of, path_of, resolve_if_valid
from wakeful.prose import clipped, nearest
from wakeful.shapes import Shape

_SAME_TOPIC = 0.75
_MOST_FAULTS = 10
_SOURCE = re.compile(r"\.(?:md|mdx|markdown|html?|astro|njk|liquid|php)$", re.IGNORECASE)
_CODE = re.compile(r"```[^`]*+```|`[^`\n]*+`")
_LINK = re.compile(
    r"""\]\( *+<?([^\s()<>]++)|^\[[^\]^\n]{1,200}\]: *+<?([^\s<>]++)|\bhref=["']?([^\s"'<>]++)""",
    re.MULTILINE | re.IGNORECASE,
)
_TITLE = re.compile(
    r"^(?:title *+[:=]|# )(.++)|<(?:title|h1)\b[^<>]*+>([^<]++)", re.MULTILINE | re.IGNORECASE
)


class Known(Shape):
    """What `seo-writing` remembers."""

    origins: list[str]
    pages: dict[str, str]
    """What each path is about. Empty for one that works and is not listed in search."""
    folder: str | None
    """The path under which every page is known. None after a capped crawl."""
    told: list[str]


def faults_of(path: str, text: str, known: Known, written: Collection[str] = ()) -> list[str]:
    """What to mend, as sentences. `written` are the other files of the same change."""
    if not _SOURCE.search(path):
        return []
    prose = _CODE.sub("", text)
    return [*_overlap(prose, known), *_dead_links(prose, known, {_slug(one) for one in (path, *written)})]


def _dead_links(text: str, known: Known, new: set[str]) -> Iterator[str]:
    paths = {_plain(path) for path in known.pages}
    slugs = set(map(_slug, paths))
    dead = []
    for link in dict.fromkeys(unescape("".join(groups)) for groups in _LINK.findall(text)):
        url = resolve_if_valid(f"{known.origins[0]}/", link)
        if not url or origin_of(url) not in known.origins or link.startswith(("#", "{")):
            continue
        path = _plain(path_of(url))
        if _slug(path) in new or is_a_file(_SOURCE.sub("", path)) or known.folder is None:
            continue
        # Where the draft will be served is not known, so a relative link is judged by its last name.
        is_relative = not link.lower().startswith(("/", "http"))
        works = (
            _slug(path) in slugs if is_relative else path in paths or not f"{path}/".startswith(known.folder)
        )
        if not works:
            dead.append((link, path))
    for link, path in dead[:_MOST_FAULTS]:
        hint = "".join(f" The nearest is {near}." for near in nearest(path, known.pages, limit=1))
        yield f"The link to {clipped(link, 200)} leads to no page of the site.{hint}"


def _overlap(text: str, known: Known) -> Iterator[str]:
    if title := _TITLE.search(text):
        topic = frozenset(stems(unescape(title[1] or title[2]).partition(" | ")[0][:300]))
        scores = {path: likeness(topic, frozenset(stems(about))) for path, about in known.pages.items()}
        if scores and scores[path := max(scores, key=scores.__getitem__)] >= _SAME_TOPIC:
            yield f'It overlaps with {path}, "{known.pages[path]}". Choose another topic, or edit that page.'


def _plain(path: str) -> str:
    return unquote(path.partition("?")[0]).removesuffix("index.html").rstrip("/")


def _slug(path: str) -> str:
    file = PurePosixPath(_SOURCE.sub("", path))
    return file.parent.name if file.name in ("index", "_index") else file.name
