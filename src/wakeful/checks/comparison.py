"""Sets what the checks found against the last snapshot: what is new, what is fixed, what is still open."""

from collections.abc import Collection, Mapping

from wakeful.checks.bounds import is_excluded
from wakeful.checks.causes import examples
from wakeful.checks.findings import OUTAGE, Finding, finding_id, ranked
from wakeful.checks.orders import Result
from wakeful.checks.site import Site
from wakeful.checks.snapshots import Difference, Snapshot, as_memory
from wakeful.checks.verdicts import Verdict
from wakeful.checks.visits import Crawl
from wakeful.prose import counted

_TEMPLATE_SHARE = 0.5


def compare(
    previous: Snapshot, site: Site, crawl: Crawl, verdicts: Mapping[str, Verdict], endless: Collection[str]
) -> Result:
    before = {finding.id: finding for finding in previous.findings()}
    found = {finding.id: finding for verdict in verdicts.values() for finding in verdict.findings}
    new = [finding for finding in found.values() if finding.id not in before]
    fixed, still_open, spread = [], [], []
    lacks_links = _lacks_links(previous, site, crawl)
    for old in before.values():
        verdict = verdicts.get(old.check, Verdict())
        is_of_addresses = old.rule in verdict.of_addresses
        unseen = _unseen(old, verdict, site, crawl)
        if now := found.get(old.id):
            still_open.append(now.model_copy(update={"pages": sorted({*now.pages, *unseen})}))
            spread += _where_it_spread(old, now, previous)
        elif old.rule == OUTAGE:
            fixed.append(old)
        elif old.check in verdicts and not _is_out_of_sight(old, site, crawl, is_of_addresses):
            in_doubt = unseen or _is_undecided(old, verdict) or (is_of_addresses and lacks_links)
            (still_open if crawl.capped or in_doubt else fixed).append(old)

    # A deleted page that is still linked is one cause, and the broken link says more.
    told = {finding.target for finding in new}
    notices = [
        notice
        for verdict in verdicts.values()
        for notice in verdict.notices
        if not (notice.pages and told.issuperset(notice.pages))
    ]
    difference = Difference(
        new=ranked(new + spread + notices),
        fixed=ranked(fixed),
        still_open=ranked(still_open),
        unverified=ranked(finding for verdict in verdicts.values() for finding in verdict.unverified),
        excerpts=[excerpt for verdict in verdicts.values() for excerpt in verdict.excerpts],
        pages=len(crawl.pages),
        capped=crawl.capped,
    )
    snapshot = Snapshot(url=site.url, pages=_pages_to_revisit(previous, site, crawl), endless=sorted(endless))
    return difference, snapshot.holding(new + still_open)


def with_verdicts(previous: Snapshot, result: Result, verdicts: Mapping[str, Verdict]) -> Result:
    """Adds what the checks found that need no crawl."""
    found, snapshot = result
    before = {finding.id: finding for finding in previous.findings() if finding.check in verdicts}
    now = {finding.id: finding for verdict in verdicts.values() for finding in verdict.findings}
    now |= {
        id: old for id, old in before.items() if id not in now and _is_undecided(old, verdicts[old.check])
    }
    notices = [notice for verdict in verdicts.values() for notice in verdict.notices]
    others = [finding for finding in found.still_open if finding.check not in verdicts]
    lists = {
        "new": ranked([*found.new, *notices, *(now[id] for id in now.keys() - before.keys())]),
        "fixed": ranked([*found.fixed, *(before[id] for id in before.keys() - now.keys())]),
        "still_open": ranked([*others, *(now[id] for id in now.keys() & before.keys())]),
        "unverified": [*found.unverified, *(one for v in verdicts.values() for one in v.unverified)],
        "excerpts": [*found.excerpts, *(one for v in verdicts.values() for one in v.excerpts)],
    }
    kept = [finding for finding in snapshot.findings() if finding.check not in verdicts]
    memory = snapshot.memory | {name: as_memory(verdict.memory) for name, verdict in verdicts.items()}
    snapshot = snapshot.model_copy(update={"memory": memory})
    return found.model_copy(update=lists), snapshot.holding([*kept, *now.values()])


def after_outage(previous: Snapshot, check: str, cause: str) -> Result:
    """The outage is the one finding. All else stays as it was, to be compared when the site is back."""
    outage = Finding(
        id=finding_id(OUTAGE),
        check=check,
        rule=OUTAGE,
        severity="error",
        message=f"{previous.url} cannot be reached.",
        fix="Check the address, and that the site is up.",
        evidence=cause,
        pages=[previous.url],
    )
    before = previous.findings()
    others = [finding for finding in before if finding.id != outage.id]
    if len(others) == len(before):
        difference = Difference(new=[outage], still_open=ranked(others))
    else:
        difference = Difference(still_open=[outage, *ranked(others)])
    return difference, previous.holding([outage, *others])


def after_block(previous: Snapshot, advice: str) -> Result:
    return Difference(still_open=ranked(previous.findings()), blocked=advice), previous


def _where_it_spread(old: Finding, now: Finding, previous: Snapshot) -> list[Finding]:
    """A new post with no description is news. One more page with a dead link or a template's fault is not."""
    added = sorted(set(now.pages) - set(old.pages))
    if not added or now.target or len(old.pages) >= _TEMPLATE_SHARE * len(previous.pages):
        return []
    details = {page: now.details[page] for page in added if page in now.details}
    message = f"{now.message} It is new on {counted(len(added), 'page')}."
    told = {"message": message, "pages": added, "details": details}
    return [now.model_copy(update={**told, "evidence": examples(details) or now.evidence})]


def _unseen(finding: Finding, verdict: Verdict, site: Site, crawl: Crawl) -> list[str]:
    """Its pages that this crawl could not judge."""
    if finding.rule in verdict.of_addresses and not crawl.capped:
        doubted = {page for doubt in verdict.unverified for page in doubt.pages}
        return [page for page in finding.pages if page in doubted]
    return [
        page for page in finding.pages if page.startswith(crawl.folder) and _is_unsettled(page, site, crawl)
    ]


def _lacks_links(previous: Snapshot, site: Site, crawl: Crawl) -> bool:
    """Whether a page that was read last time gave no answer now, so that where it leads is not known."""
    read = (url for url, digest in zip(previous.pages, previous.digests, strict=False) if digest)
    return any(_is_unsettled(url, site, crawl) for url in read)


def _is_unsettled(url: str, site: Site, crawl: Crawl) -> bool:
    visit = crawl.visit(url)
    return not (visit.is_settled or visit.state == "disallowed" or _is_left_out(url, site, crawl))


def _is_undecided(finding: Finding, verdict: Verdict) -> bool:
    return not verdict.undecided.isdisjoint((finding.target, finding.rule))


def _pages_to_revisit(previous: Snapshot, site: Site, crawl: Crawl) -> list[str]:
    unsettled = [
        url
        for url in previous.pages
        if (crawl.capped or not crawl.visit(url).is_settled) and not _is_left_out(url, site, crawl)
    ]
    return list(dict.fromkeys([*crawl.pages, *unsettled]))


def _is_left_out(url: str, site: Site, crawl: Crawl) -> bool:
    """Excluded since the last crawl, or on an origin that the site has left. It will not be seen again."""
    return not crawl.owns(url) or is_excluded(url, site.exclude)


def _is_out_of_sight(finding: Finding, site: Site, crawl: Crawl, is_of_addresses: bool) -> bool:
    """Such a finding is dropped without a word: it is not fixed, and it could never be closed."""
    target = finding.target
    if target and crawl.owns(target) and is_excluded(target, site.exclude):
        return True
    return all(
        _is_left_out(page, site, crawl) or (crawl.visit(page).state == "disallowed" and not is_of_addresses)
        for page in finding.pages
    )
