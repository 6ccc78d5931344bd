"""The `internal-links` check: how well a site's pages lead to one another."""

import re
from collections.abc import Iterator
from statistics import median

from wakeful.checks.bounds import is_file
from wakeful.checks.causes import Causes, Rule
from wakeful.checks.findings import Finding, finding_id
from wakeful.checks.search.telling import shortlist
from wakeful.checks.seo.addresses import IN_DOUBT
from wakeful.checks.seo.anchors import Anchors, anchors_at_fault
from wakeful.checks.seo.editions import is_continuation
from wakeful.checks.seo.link_graph import LinkGraph, link_scores
from wakeful.checks.seo.mentions import sentence_with, unlinked_mentions
from wakeful.checks.seo.sitemap_files import sitemaps_of
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped, counted
from wakeful.shapes import Shape

_CHECK = "internal-links"
_MOST_CLICKS = 3
_LEAST_SCORED = 8
_FEW_LINKS = 2
_LONG_TEXT = 5000
_SHOWN = 5
_IMPORTANT = re.compile(
    r"/(?:pricing|prices|plans|products?|services|features|shop|sign-?up|demo|contact(?:-us)?|download"
    r"|preise|produkte|kontakt|tarifs|produits|precios|productos|servicios|contacto)(?:/|\.html?)?$"
)

_LINK_IT = "Add a link from a related page, or remove what is no longer wanted."
_RULES = {
    "orphan": Rule("warning", "No link leads to {page}.", "No link leads to {count} pages.", _LINK_IT),
    "cut-off": Rule.having("warning", "no path of links from the home page", _LINK_IT),
    "deep": Rule(
        "advice",
        f"The page {{page}} is more than {_MOST_CLICKS} clicks from the home page.",
        f"{{count}} pages are more than {_MOST_CLICKS} clicks from the home page.",
        "Link to those that matter from a page nearer the top.",
    ),
    "dead-end": Rule.having("warning", "no link to the rest of the site", "Link to a related page, or home."),
    "vague-anchor": Rule.having(
        "advice", "a link whose words do not say where it leads", "Name the linked page in the link's words."
    ),
    "nofollow": Rule.having(
        "warning", "a nofollow link to an indexable page of the site", "Remove nofollow."
    ),
    "nofollow-page": Rule.having("warning", "nofollow in a robots tag", "Unless that was meant, remove it."),
    "weak-page": Rule(
        "advice",
        "The page {page} looks important, but has a low link score.",
        "{count} pages look important, but have a low link score.",
        "Add links from the menu or from pages with a high score.",
    ),
    "unlinked-mention": Rule(
        "advice",
        "A sentence on {page} could link to {cause}.",
        "Sentences on {count} pages could link to {cause}.",
        "If it means that page, make the words a link.",
    ),
}

Linking = Evidence[Anchors | None]


class Memory(Shape):
    mentioned: list[str] = []
    strongest: list[str] = []
    unread: list[str] = []
    """The linked pages that gave no answer."""


def conclude(evidence: Linking) -> Verdict:
    before = Memory.model_validate(evidence.memory or {})
    causes, graph = Causes(_CHECK, _RULES), LinkGraph(evidence.crawl, evidence.index)
    pages = {url: number for number, url in enumerate(graph.urls) if url in evidence.index.pages}
    _add_own_faults(causes, evidence, graph, pages)
    mentioned = _add_mentions(causes, evidence, graph, before.mentioned)
    notices, strongest = [], before.strongest
    unread = _unread(evidence)
    # One page's bad day would make orphans of all that only it leads to, and mend them on the next.
    is_whole = not evidence.crawl.capped and (evidence.memory is None or set(unread) <= set(before.unread))
    if is_whole:
        _add_distances(causes, evidence, graph, pages)
        if len(pages) >= _LEAST_SCORED:
            every_score = link_scores(graph.inbound, graph.outbound)
            scores = {url: every_score[number] for url, number in pages.items()}
            told = {
                url: _score_told(scores[url], len(graph.inbound[pages[url]]))
                for url in sorted(scores, key=lambda url: -scores[url])
            }
            for url in _weak_pages(evidence, graph, pages, scores):
                causes.add("weak-page", url, told[url])
            strongest = sorted(list(told)[:_SHOWN])
            notices = [_score_notice(told)] if strongest != before.strongest else []
    memory = Memory(mentioned=mentioned, strongest=strongest, unread=unread)
    undecided = set() if is_whole else {"orphan", "cut-off", "deep", "weak-page"}
    return Verdict(causes.findings(), notices, undecided=undecided, memory=memory.to_json())


def _unread(evidence: Linking) -> list[str]:
    crawl = evidence.crawl
    silent = (url for url, visit in crawl.visits.items() if visit.state in (*IN_DOUBT, "failing"))
    return sorted(url for url in silent if crawl.owns(url) and not is_file(url))


def _add_own_faults(causes: Causes, evidence: Linking, graph: LinkGraph, pages: dict[str, int]) -> None:
    crawl = evidence.crawl
    for url, number in pages.items():
        if len(pages) > 1 and not graph.outbound[number]:
            # A link to a page that was not read, or that is broken, is still a way on.
            links = (link.url for link in crawl.pages[url] if link.kind == "link" and not link.malformed)
            if not any(crawl.owns(link) and graph.number_of(link) is None for link in links):
                causes.add("dead-end", url)
        if anchors := evidence.notes.get(url):
            if anchors.vague:
                causes.add(
                    "vague-anchor", url, ", ".join(f'"{w}" to {path_of(to)}' for w, to in anchors.vague)
                )
            if barred := [path_of(to) for to in anchors.nofollow if to in pages]:
                causes.add("nofollow", url, f"to {', '.join(barred)}")
            if anchors.follows_none and not evidence.site.staging:
                causes.add("nofollow-page", url)


def _add_distances(causes: Causes, evidence: Linking, graph: LinkGraph, pages: dict[str, int]) -> None:
    crawl = evidence.crawl
    home = graph.number_of(crawl.home)
    clicks = graph.clicks_from([] if home is None else [home])
    for url, number in pages.items():
        if clicks.get(number, 0) > _MOST_CLICKS and not is_continuation(url):
            causes.add("deep", url, f"takes {clicks[number]} clicks")
    if not (lost := {url: number for url, number in pages.items() if number not in clicks}):
        return
    unlinked = [
        number for number, sources in enumerate(graph.inbound) if not sources and number not in clicks
    ]
    # What hangs from an orphan is mended with it.
    explained = graph.clicks_from(unlinked)
    hinted = {graph.number_of(url) for url in _hints(evidence)}
    listed = {graph.number_of(url) for _, sitemap in sitemaps_of(crawl) for url in sitemap.pages}
    unread = any(visit.state == "endless" or visit.status >= 500 for visit in crawl.visits.values())
    doubt = "; a page that was not read may link to it" if unread or path_of(crawl.folder) != "/" else ""
    for url, number in lost.items():
        if number not in explained:
            causes.add("cut-off", url, f"is linked only from pages that are cut off too{doubt}")
        elif not graph.inbound[number] and (number in listed or number not in hinted):
            source = "is in the sitemap" if number in listed else "is known from elsewhere"
            causes.add("orphan", url, source + doubt)


def _hints(evidence: Linking) -> Iterator[str]:
    """What other pages name in their heads, such as a language that a script switches to."""
    for url, links in evidence.crawl.pages.items():
        yield from (link.url for link in links if link.kind == "hint" and link.url != url)


def _weak_pages(
    evidence: Linking, graph: LinkGraph, pages: dict[str, int], scores: dict[str, int]
) -> list[str]:
    profiles = evidence.index.pages
    long = max(_LONG_TEXT, 3 * median(profile.characters for profile in profiles.values()))
    usual = median(scores.values())
    return [
        url
        for url, number in pages.items()
        if 0 < len(graph.inbound[number]) <= _FEW_LINKS and scores[url] < usual and url != evidence.crawl.home
        if _IMPORTANT.search(path_of(url)) or profiles[url].characters >= long
    ]


def _score_told(score: int, sources: int) -> str:
    return f"scores {score}, with links from {counted(sources, 'page')}"


def _score_notice(told: dict[str, str]) -> Finding:
    top = list(told)[:_SHOWN]
    return Finding(
        id=finding_id(_CHECK, "link-score", *sorted(top)),
        check=_CHECK,
        rule="link-score",
        severity="advice",
        message=f"The site's links give most weight to {clipped(path_of(top[0]), 300)}.",
        fix="Check that the pages that matter most are near the top. Scores run from 0 to 100.",
        evidence="; ".join(f"{clipped(path_of(url), 200)} {told[url]}" for url in top),
        pages=list(told),
        details=told,
    )


def _add_mentions(causes: Causes, evidence: Linking, graph: LinkGraph, earlier: list[str]) -> list[str]:
    """The longest names first, since they are the least likely to mean something else."""
    mentions = unlinked_mentions(evidence.crawl, evidence.index, graph, evidence.blocks_of)
    ranked = sorted(mentions, key=lambda page: (-max(map(len, mentions[page].values())), page))
    chosen = shortlist([page for page in ranked if page != evidence.crawl.home], earlier, _SHOWN)
    for page in chosen:
        for url, phrase in mentions[page].items():
            if sentence := sentence_with(phrase, evidence.blocks_of(url)):
                causes.add("unlinked-mention", url, f'"{sentence}"', cause=path_of(page), target=page)
    return chosen


EXAMINER = Examiner(conclude, anchors_at_fault)
