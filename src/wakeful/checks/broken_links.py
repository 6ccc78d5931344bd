"""The `broken-links` check: everything that a page refers to must be there."""

from urllib.parse import unquote

from wakeful.checks.link_findings import UNVERIFIED, Cause, Hints, Rule, finding_for
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.checks.visits import Crawl, State, Visit
from wakeful.fetch.urls import origin_of

Fault = tuple[Rule, str]
"""A rule, and what all links with the same cause have in common."""

_CERTAIN_INSIDE: dict[State, Rule] = {
    "missing": "missing",
    "failing": "server-error",
    "loop": "redirect-loop",
}


def conclude(evidence: Evidence[None]) -> Verdict:
    crawl = evidence.crawl
    verdict = Verdict()
    causes: dict[Fault, Cause] = {}
    faulty: dict[tuple[str, str], Cause] = {}
    targets = {(link.url, link.fragment): link for link in set().union(*crawl.pages.values())}
    for (url, fragment), link in sorted(targets.items()):
        landing = crawl.landing(url)
        fault: Fault | None = ("malformed", url) if link.malformed else _fault(landing, fragment, crawl)
        if fault is None and landing.state == "ok":
            continue
        anchored = f"{url}#{_anchor(fragment)}"
        # A dead anchor is not mended by the loss of its page.
        verdict.undecided.add(anchored)
        if landing.state not in ("ok", "missing", "unreachable"):
            verdict.undecided.update((url, landing.url))
        if fault:
            cause = faulty[url, fragment] = causes.setdefault(fault, Cause(*fault, landing))
            cause.targets.add(anchored if landing.state == "ok" else url)
            if fault[0] == "dead-host":
                verdict.undecided.add(url)
    for page in sorted(crawl.pages) if faulty else ():
        for link in crawl.pages[page]:
            if met := faulty.get(link[:2]):
                met.links.append((page, link))
    hints = Hints(crawl)
    for cause in causes.values():
        listed_with = verdict.unverified if cause.rule in UNVERIFIED else verdict.findings
        listed_with.append(finding_for(cause, crawl, hints))
    return verdict


def _fault(landing: Visit, fragment: str, crawl: Crawl) -> Fault | None:
    url, inside = landing.url, crawl.owns(landing.url)
    match landing.state:
        case "ok":
            return _anchor_fault(landing, fragment, inside) if fragment else None
        case "skipped" | "redirect":
            return None
        case "disallowed" | "endless" as rule:
            return rule, ""
        case state if inside:
            return _CERTAIN_INSIDE.get(state, "unverified-link"), url
        case "missing":
            return "missing", url
        case "unreachable":
            return "dead-host", origin_of(url)
        case _:
            return "unverified-link", f"{origin_of(url)} {landing.words}"


def _anchor_fault(landing: Visit, fragment: str, inside: bool) -> Fault | None:
    anchors = landing.anchors
    if anchors is None or fragment in anchors.names:
        return None
    anchor = _anchor(fragment)
    # GitHub and its kin prefix the ids that authors write, and find them again by script.
    if anchor in anchors.names or (not inside and f"user-content-{anchor}" in anchors.names):
        return None
    is_route_or_state = anchor.startswith(("/", "!")) or "=" in anchor
    if anchor.lower() in ("", "top") or is_route_or_state:
        return None
    in_doubt = anchors.hollow or (anchors.scripted and not inside)
    return "unverified-anchor" if in_doubt else "missing-anchor", f"{landing.url}#{anchor}"


def _anchor(fragment: str) -> str:
    """The id that a fragment asks for, without any text to highlight."""
    # The HTML parser makes the same swap in ids, and PostgreSQL cannot store the character.
    return unquote(fragment.partition(":~:")[0]).replace("\0", "\ufffd")


EXAMINER = Examiner(conclude, needs_index=False, needs_targets=True)
