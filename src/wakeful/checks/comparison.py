"""Sets what the checks found against the last snapshot: what is new, what is fixed, what is still open."""

from collections.abc import Collection, Mapping

from wakeful.checks.bounds import is_excluded
from wakeful.checks.findings import OUTAGE, Finding, finding_id, ranked
from wakeful.checks.site import Site
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.checks.verdicts import Verdict
from wakeful.checks.visits import Crawl


def compare(
    previous: Snapshot, site: Site, crawl: Crawl, verdicts: Mapping[str, Verdict], endless: Collection[str]
) -> tuple[Difference, Snapshot]:
    before = {finding.id: finding for finding in previous.findings()}
    found = {finding.id: finding for verdict in verdicts.values() for finding in verdict.findings}
    new = [finding for finding in found.values() if finding.id not in before]
    fixed, still_open = [], []
    for old in before.values():
        unseen = [
            page
            for page in old.pages
            if not crawl.visit(page).is_settled and not _is_left_out(page, site, crawl)
        ]
        if now := found.get(old.id):
            still_open.append(now.model_copy(update={"pages": sorted({*now.pages, *unseen})}))
        elif old.rule == OUTAGE:
            fixed.append(old)
        elif old.check in verdicts and not _is_out_of_sight(old, site, crawl):
            in_doubt = crawl.capped or unseen or old.target in verdicts[old.check].undecided
            (still_open if in_doubt else fixed).append(old)

    # A deleted page that is still linked is one cause, and the broken link says more.
    told = {finding.target for finding in new}
    notices = [n for verdict in verdicts.values() for n in verdict.notices if not told.issuperset(n.pages)]
    difference = Difference(
        new=ranked(new + notices),
        fixed=ranked(fixed),
        still_open=ranked(still_open),
        unverified=ranked(finding for verdict in verdicts.values() for finding in verdict.unverified),
        pages=len(crawl.pages),
        capped=crawl.capped,
    )
    snapshot = Snapshot(
        url=site.url,
        pages=_pages_to_revisit(previous, site, crawl),
        endless=sorted(endless),
        memory={name: verdict.memory for name, verdict in verdicts.items() if verdict.memory is not None},
    )
    return difference, snapshot.holding(new + still_open)


def after_outage(previous: Snapshot, check: str, cause: str) -> tuple[Difference, Snapshot]:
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


def after_block(previous: Snapshot, advice: str) -> tuple[Difference, Snapshot]:
    return Difference(still_open=ranked(previous.findings()), blocked=advice), previous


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


def _is_out_of_sight(finding: Finding, site: Site, crawl: Crawl) -> bool:
    """Such a finding is dropped without a word: it is not fixed, and it could never be closed."""
    target = finding.target
    if target and crawl.owns(target) and is_excluded(target, site.exclude):
        return True
    return all(_is_left_out(page, site, crawl) for page in finding.pages)
