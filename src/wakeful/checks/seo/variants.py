"""One page under several addresses: with and without `www.`, `https`, a slash or `index.html`."""

import asyncio
from heapq import nsmallest
from typing import Any

from wakeful.checks.causes import Rule
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.profiles import profile_of
from wakeful.checks.seo.addresses import Grouped, is_local, shown
from wakeful.checks.verdicts import Evidence
from wakeful.fetch.responses import Response
from wakeful.fetch.urls import host_of, origin_of, path_of

_SLASHES_TRIED = 3
_CHOOSE = "Redirect one address to the other with a 301, or name one as the canonical."
RULES = {
    "host-variant": Rule(
        "warning",
        "The site answers both with and without www.",
        "The site answers both with and without www.",
        "Redirect one host to the other with a 301.",
    ),
    "scheme-variant": Rule(
        "warning",
        "The site answers on both http:// and https://.",
        "The site answers on both http:// and https://.",
        "Redirect http:// to https:// with a 301.",
    ),
    "slash-variant": Rule(
        "warning",
        "The page {page} answers both with and without a final slash.",
        "{count} pages answer both with and without a final slash.",
        _CHOOSE,
    ),
    "index-variant": Rule(
        "advice",
        "The page {page} is also linked as its folder.",
        "{count} index files are also linked as their folders.",
        _CHOOSE,
    ),
    "link-to-variant": Rule(
        "warning",
        "The page {page} links to this site under another scheme or host.",
        "{count} pages link to this site under another scheme or host.",
        "Link to the address that the site ends up at.",
    ),
}

Variant = tuple[str, str, str]
"""A rule, a page, and its other address."""


def variants_to_try(home: str, pages: list[str]) -> list[Variant]:
    scheme, host, path = home.partition(":")[0], host_of(home), path_of(home)
    variants = []
    if not is_local(home):
        other = host.removeprefix("www.") if host.startswith("www.") else f"www.{host}"
        variants.append(("host-variant", home, f"{scheme}://{other}{path}"))
        if ":" not in host:
            other = "http" if scheme == "https" else "https"
            variants.append(("scheme-variant", home, f"{other}://{host}{path}"))
    plain = (
        url for url in pages if path_of(url) != "/" and "?" not in url and "." not in url.rpartition("/")[2]
    )
    return variants + [
        ("slash-variant", url, _other_slash(url)) for url in nsmallest(_SLASHES_TRIED, plain, key=len)
    ]


async def answering_variants(prober: Prober, evidence: Evidence[Any]) -> list[Variant]:
    crawl, index = evidence.crawl, evidence.index

    async def answers(rule: str, url: str, other: str) -> bool:
        answer = None if other in crawl.pages else await prober.get(other, html_only=True)
        if not (isinstance(answer, Response) and answer.ok and url in index.profiles):
            return False
        ours, theirs = index.profiles[url], await asyncio.to_thread(profile_of, Page(answer))
        is_same = ours.title == theirs.title and (
            rule != "slash-variant" or ours.text_digest == theirs.text_digest
        )
        is_settled = theirs.noindex or (ours.canonical and theirs.canonical == ours.canonical)
        # No canonical keeps a reader off an insecure page.
        return is_same and (rule == "scheme-variant" or not is_settled)

    tried = variants_to_try(crawl.home, list(index.pages))
    return [variant for variant in tried if await answers(*variant)]


def add_variants(causes: Grouped, evidence: Evidence[Any], answering: list[Variant]) -> set[str]:
    """Returns the pages that are only another address of a page."""
    crawl, index = evidence.crawl, evidence.index
    for rule, url, other in answering:
        causes.about(rule, other, url, f"{shown(other, crawl)} gives the same page")
    seconds = set()
    for url, profile in index.pages.items():
        twin = index.pages.get(other := f"{url}/")
        if twin and twin.text_digest == profile.text_digest:
            causes.about("slash-variant", other, url, f"{path_of(other)} gives the same page")
            seconds.add(other)
    for url, profile in index.profiles.items():
        if not profile.canonical and not profile.noindex and (folder := index.twin_of(url)):
            causes.add("index-variant", url, f"same as {path_of(folder)}")
    _add_links(causes, evidence)
    return seconds


def _add_links(causes: Grouped, evidence: Evidence[Any]) -> None:
    crawl = evidence.crawl
    host = host_of(crawl.home).removeprefix("www.")
    origins = {f"{scheme}://{www}{host}" for scheme in ("http", "https") for www in ("", "www.")}
    origins -= {origin_of(crawl.home), evidence.index.published_at}
    starts = tuple(f"{origin}/" for origin in origins)
    astray = {
        link
        for link in set().union(*crawl.pages.values())
        if link.kind == "link" and link.url.startswith(starts)
    }
    for page in sorted(crawl.pages) if astray else ():
        for link in filter(astray.__contains__, crawl.pages[page]):
            causes.about("link-to-variant", link.url, page, link.url)


def _other_slash(url: str) -> str:
    return url.removesuffix("/") if url.endswith("/") else f"{url}/"
