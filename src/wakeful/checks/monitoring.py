"""The `monitoring` check: what changed on the site since the last crawl. Its first run is the baseline."""

from collections.abc import Iterator
from datetime import timedelta
from difflib import unified_diff
from typing import NamedTuple

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.directives import canonical_of, is_noindex, title_of
from wakeful.checks.findings import Finding, finding_id
from wakeful.checks.pages import Page
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.checks.visits import Crawl, Visit
from wakeful.fetch.text import text_length
from wakeful.fetch.urls import host_of, origin_of, path_of
from wakeful.prose import clipped, counted
from wakeful.shapes import Shape

_CHECK = "monitoring"
_EXPIRY_NOTICE = timedelta(days=14)
_LEAST_LOST = 200
_ITSELF = "itself"

_MEANT = "Check that it was meant."
_RULES = {
    "page-new": Rule("advice", "The page {page} is new.", "{count} pages are new."),
    "page-gone": Rule(
        "warning",
        "The page {page} is gone.",
        "{count} pages are gone.",
        "Unless that was meant, restore or redirect it.",
    ),
    "page-failing": Rule(
        "warning",
        "The page {page} now gives a server error.",
        "{count} pages now give a server error.",
        "Look for the cause in the server's log.",
    ),
    "page-redirected": Rule(
        "advice",
        "The page {page} now redirects.",
        "{count} pages now redirect.",
        "Point links at the new address.",
    ),
    "noindex": Rule(
        "warning",
        "The page {page} is now noindex.",
        "{count} pages are now noindex.",
        "Unless that was meant, remove the directive.",
    ),
    "title-changed": Rule("advice", "The page {page} has a new title.", "{count} pages have new titles."),
    "canonical-changed": Rule(
        "warning", "The page {page} has a new canonical.", "{count} pages have new canonicals.", _MEANT
    ),
    "text-lost": Rule(
        "warning", "The page {page} lost most of its text.", "{count} pages lost most of their text.", _MEANT
    ),
}


class Facts(NamedTuple):
    title: str
    canonical: str
    noindex: bool
    length: int
    forwards: bool


class Memory(Shape):
    pages: dict[str, Facts]
    """By path, so that a move to `https://` or `www.` is not a whole new site."""
    robots: list[str]
    complete: bool
    failing: tuple[str, ...] = ()
    """The pages that gave a server error and have not been seen since."""


def read(page: Page) -> Facts:
    canonical = canonical_of(page)
    canonical = _ITSELF if canonical == page.response.url else canonical
    return Facts(title_of(page)[:300], canonical, is_noindex(page), text_length(page.tree), page.forwards)


def conclude(evidence: Evidence[Facts]) -> Verdict:
    crawl = evidence.crawl
    pages = {path_of(url): facts for url, facts in evidence.notes.items()}
    robots = _rule_lines(crawl.robots.text)
    notices = []
    failing: tuple[str, ...] = ()
    if evidence.memory is not None:
        before = Memory.model_validate(evidence.memory)
        notices = [*_page_notices(before, pages, evidence), *_robots_notices(before.robots, robots, crawl)]
        unknown = {path: facts for path, facts in before.pages.items() if _is_unknown(path, crawl)}
        starting = {
            path for path in unknown.keys() - before.failing if _visit(path, crawl).state == "failing"
        }
        notices += _failure_notices(starting, evidence)
        failing = tuple(sorted(starting | (unknown.keys() & before.failing)))
        pages |= unknown
    memory = Memory(pages=pages, robots=robots, complete=not crawl.capped, failing=failing)
    return Verdict(findings=list(_certificate_findings(crawl)), notices=notices, memory=memory.to_json())


def changes(before: Facts, now: Facts, staging: bool) -> Iterator[tuple[str, str]]:
    """Each rule that a page's change falls under, with the detail."""
    if now.forwards:
        if not before.forwards:
            yield "page-redirected", "by a meta refresh"
        return
    if now.noindex and not before.noindex and not staging:
        yield "noindex", ""
    if now.title != before.title:
        yield "title-changed", f'from "{before.title}" to "{now.title}"'
    if now.canonical != before.canonical:
        yield "canonical-changed", f"from {before.canonical or 'none'} to {now.canonical or 'none'}"
    if now.length < before.length / 2 and before.length - now.length >= _LEAST_LOST:
        yield "text-lost", f"from {before.length:,} characters to {now.length:,}"


def _visit(path: str, crawl: Crawl) -> Visit:
    return crawl.visit(origin_of(crawl.home) + path)


def _is_unknown(path: str, crawl: Crawl) -> bool:
    """Whether this crawl cannot say what became of a page, which is then remembered as it was."""
    visit = _visit(path, crawl)
    if visit.url in crawl.pages:
        return False
    return crawl.capped if visit.state in ("missing", "ok") else not visit.is_settled


def _page_notices(before: Memory, pages: dict[str, Facts], evidence: Evidence[Facts]) -> list[Finding]:
    """One for each rule, since a change to a template changes every page."""
    crawl, causes = evidence.crawl, Causes(_CHECK, _RULES)
    for path in sorted(before.pages.keys() | pages.keys()):
        visit = _visit(path, crawl)
        if path not in before.pages:
            # After a capped crawl, a page may be new only to Wakeful.
            if before.complete:
                causes.add("page-new", visit.url)
        elif path in pages:
            for rule, detail in changes(before.pages[path], pages[path], evidence.site.staging):
                causes.add(rule, visit.url, detail)
        elif visit.location:
            causes.add("page-redirected", visit.url, f"to {visit.location}")
        elif visit.state == "missing" and not crawl.capped:
            causes.add("page-gone", visit.url, f"answers {visit.status}")
    return causes.notices()


def _failure_notices(paths: set[str], evidence: Evidence[Facts]) -> list[Finding]:
    """Without the pages that `broken-links` tells of."""
    crawl, causes = evidence.crawl, Causes(_CHECK, _RULES)
    is_shared = paths and "broken-links" in evidence.beside
    linked = {link.url for links in crawl.pages.values() for link in links} if is_shared else set()
    for visit in (_visit(path, crawl) for path in sorted(paths)):
        if visit.url not in linked:
            causes.add("page-failing", visit.url, f"answers {visit.status}")
    return causes.notices()


def _rule_lines(robots: str) -> list[str]:
    """Without comments, or the page that some sites serve for any address."""
    lines = (" ".join(line.partition("#")[0].split()) for line in robots.replace("\0", "").splitlines())
    return [] if robots.lstrip().startswith("<") else [line for line in lines if line]


def _robots_notices(before: list[str], now: list[str], crawl: Crawl) -> Iterator[Finding]:
    if before != now:
        lines = [line for line in list(unified_diff(before, now, n=0))[2:] if not line.startswith("@@")]
        yield Finding(
            id=finding_id(_CHECK, "robots-changed", *lines),
            check=_CHECK,
            rule="robots-changed",
            severity="warning",
            message="robots.txt has changed.",
            fix="Check that it still lets search engines in.",
            evidence=clipped(
                "; ".join(f"{'added' if x[0] == '+' else 'removed'} {x[1:]}" for x in lines), 600
            ),
            pages=[f"{origin_of(crawl.home)}/robots.txt"],
        )


def _certificate_findings(crawl: Crawl) -> Iterator[Finding]:
    certificate = crawl.certificate
    if certificate is None:
        return
    left = certificate.expires - crawl.at
    # A certificate that lasts six days is renewed with two to go, and that is no cause for alarm.
    if left < min(_EXPIRY_NOTICE, (certificate.expires - certificate.issued) / 5):
        when = f"in {counted(left.days, 'day')}" if left.days > 0 else "within a day"
        yield Finding(
            id=finding_id(_CHECK, "certificate-expiring", certificate.expires.isoformat()),
            check=_CHECK,
            rule="certificate-expiring",
            severity="warning",
            message=f"The certificate of {host_of(crawl.home)} expires {when}.",
            fix="Renew it, or find out why its renewal has stopped.",
            evidence=f"It is valid until {certificate.expires:%Y-%m-%d %H:%M} UTC.",
            pages=[crawl.home],
        )


EXAMINER = Examiner(conclude, read, needs_index=False)
