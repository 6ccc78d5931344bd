"""What keeps an AI crawler from reading or quoting a page that it may fetch."""

import re

from selectolax.lexbor import LexborNode

from wakeful.checks.blocks import blocks_in, content_of
from wakeful.checks.pages import Page

_LITTLE_TEXT = 200
_NEXT_TO_NO_TEXT = 50
_RUNS = 'script:is(:not([type]), [type=""], [type="module" i], [type*="javascript" i])'
_MOUNTS = "main, [role=main], article, #root, #app, #__next, #__nuxt, #___gatsby, #content, #main, app-root"
_NO_TEXT_EXPECTED = "img, video, audio, iframe, canvas, form, input, h1, h2, a[href]"
_WAITING = re.compile(r"(?:(?:loading|please wait|.*javascript).*)?", re.IGNORECASE)
_SNIPPET_LIMIT = re.compile(r"nosnippet|max-snippet\s*+:\s*+[1-4]?\d\b")
_FOR_A_CRAWLER = re.compile(r"\s*+(?!max-|unavailable_after)([\w-]++)\s*+:")
_MOST_MOUNTS = 10


def text_needs_script(page: Page) -> str | None:
    """The evidence, if the page's own text is not in what the server sends."""
    if page.as_sent:
        sent, shown = len(Page(page.as_sent).text), len(page.text)
        return f"{sent:,} characters as sent, {shown:,} in a browser" if shown > 2 * sent else None
    if len(page.text) >= _LITTLE_TEXT or not page.tree.css_first(_RUNS):
        return None
    if mount := next(filter(_is_waiting, page.tree.css(_MOUNTS)[:_MOST_MOUNTS]), None):
        return f"its {f'#{mount.id[:40]}' if mount.id else f'<{mount.tag}>'} has no text as sent"
    return (
        "it has no text as sent" if page.is_shell and page.tree.body and _is_waiting(page.tree.body) else None
    )


def snippet_limit(page: Page) -> str | None:
    """The directive that forbids quoting the page, or all but a few words of it."""
    metas = page.tree.css('meta[name="robots" i], meta[name="googlebot" i], meta[name="bingbot" i]')
    said = [(meta.attrs.sget("content").lower(), "a robots meta tag") for meta in metas]
    for name, value in page.response.headers.items():
        if name.lower() == "x-robots-tag":
            crawler = _FOR_A_CRAWLER.match(value.lower())
            if not crawler or crawler[1] in ("googlebot", "bingbot"):
                said.append((value.lower(), "the X-Robots-Tag header"))
    for directives, where in said:
        if limit := _SNIPPET_LIMIT.search(directives):
            return f"{limit[0]} in {where}"
    return "data-nosnippet on most of its text" if _is_mostly_withheld(page) else None


def _is_waiting(mount: LexborNode) -> bool:
    text = " ".join(block.text for block in blocks_in(mount))
    is_empty = len(text) < _NEXT_TO_NO_TEXT and _WAITING.fullmatch(text) is not None
    return is_empty and not mount.css_first(_NO_TEXT_EXPECTED)


def _is_mostly_withheld(page: Page) -> bool:
    if b"data-nosnippet" not in page.response.body or not content_of(page.tree):
        return False
    outermost = page.tree.css("[data-nosnippet]:not([data-nosnippet] *)")
    withheld = {block.text for node in outermost for block in blocks_in(node)}
    return 2 * sum(len(block.text) for block in page.blocks if block.text in withheld) > len(page.text)
