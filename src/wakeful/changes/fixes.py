"""Which findings a change is meant to fix, and what a later crawl says of them."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from wakeful.changes.changes import Verdict
from wakeful.changes.diffs import signed_lines
from wakeful.changes.drafts import Draft
from wakeful.changes.page_sources import page_of
from wakeful.changes.proposals import Proposal
from wakeful.checks.findings import OUTAGE, Finding
from wakeful.checks.registry import on_the_site
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.fetch.urls import origin_of, path_of, site_url
from wakeful.prose import escaped, listed
from wakeful.routines.findings.dismissals import dismissed_ids
from wakeful.routines.inspections import load_snapshot
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader

FINDINGS = 100

_ADDRESS_OR_WORD = re.compile(r"""[^\s"'`()<>\[\]{},;=|]+""")


def meant_findings(db: Reader, project_id: str, draft: Draft) -> list[Finding]:
    """Among the routine's open ones. A notice, such as of a new title, is told once and is never open."""
    snapshot = snapshot_of(db, project_id, draft.routine_id)
    if snapshot is None:
        return []
    dismissed = dismissed_ids(db, project_id)
    findings = [
        one
        for one in snapshot.findings()
        if one.rule != OUTAGE and on_the_site([one.check]) and one.id not in dismissed
    ]
    links = meant_among([one for one in findings if _is_a_link(one)], draft.proposal, draft.diff)
    others = [one for one in findings if not _is_a_link(one)]
    return [*links, *on_its_pages(others, draft.proposal, snapshot.pages)][:FINDINGS]


def snapshot_of(db: Reader, project_id: str, routine_id: str | None) -> Snapshot | None:
    url = db.get(projects, project_id).site_url
    return load_snapshot(db, routine_id, site_url(url)) if routine_id and url else None


def on_its_pages(findings: Sequence[Finding], proposal: Proposal, pages: Sequence[str]) -> list[Finding]:
    """Each with only the pages that the change edits. A file that is no one page's may change them all."""
    edited = {page_of(file.path, pages) for file in proposal.files}
    said = "\n".join(proposal.fixes)
    named = [one for one in findings if one.id in said or one.message in said]
    narrowed = (
        one.model_copy(update={"pages": [page for page in one.pages if page in edited or None in edited]})
        for one in named or findings
    )
    return [one for one in narrowed if one.pages]


def _is_a_link(finding: Finding) -> bool:
    return finding.check == "broken-links"


def meant_among(findings: Sequence[Finding], proposal: Proposal, diff: str) -> list[Finding]:
    """The broken addresses that the model names, or else those that the diff touches."""
    said = "\n".join(proposal.fixes)
    words = _words([said])
    named = [one for one in findings if one.id in words or one.message in said or _spellings(one) & words]
    # A link that stands in the line before and after the edit was not touched.
    touched = _words(signed_lines(diff, "-")) ^ _words(signed_lines(diff, "+"))
    created = {_page_name(file.path) for file in proposal.files if file.action == "created"}
    read = [one for one in findings if _spellings(one) & touched or _missing_name(one) in created]
    return named or read


def _words(lines: Sequence[str]) -> set[str]:
    return {_plain(word) for line in lines for word in _ADDRESS_OR_WORD.findall(line)}


def _plain(address: str) -> str:
    bare = re.sub(r"^(\.\./|\./)+", "/", unquote(address).rstrip(".:"))
    return re.sub(r"(\.mdx?|\.html?|/)(?=#|$)", "", bare)


def _spellings(finding: Finding) -> set[str]:
    """How a source file may write the address that is broken."""
    if not finding.target:
        return set()
    spellings = {finding.target}
    if finding.pages and finding.target.startswith(f"{origin_of(finding.pages[0])}/"):
        path = finding.target.removeprefix(origin_of(finding.pages[0]))
        page, _, anchor = path.partition("#")
        ends = [page[slash.start() :] for slash in re.finditer("/(?=.)", page)]
        file_name = page.rpartition("/")[2]
        spellings |= (
            {path, f"#{anchor}"} if anchor else {*ends, page[1:], file_name if "." in file_name else ""}
        )
    return {_plain(one) for one in spellings} - {""}


def _missing_name(finding: Finding) -> str | None:
    is_missing = finding.rule == "missing" and finding.target
    return _page_name(unquote(urlsplit(finding.target or "").path)) if is_missing else None


def _page_name(path: str) -> str:
    file = PurePosixPath(path)
    name = file.name.partition(".")[0]
    return file.parent.name if name in ("index", "_index") else name


def as_questions(findings: Sequence[Finding]) -> list[Finding]:
    """A crawl hands back a finding that it could not judge just as it was given. This tells those apart."""
    pages: dict[str, list[str]] = {}
    for finding in findings:
        pages.setdefault(finding.id, []).extend(finding.pages)
    by_id = {finding.id: finding for finding in findings}
    return [one.model_copy(update={"message": "", "pages": pages[id]}) for id, one in by_id.items()]


def judged(findings: Sequence[Finding], found: Difference) -> tuple[Verdict | None, str]:
    """With the words for the chat. `found` was compared with `as_questions`."""
    if found.blocked or not found.pages:
        why = "The site kept Wakeful out" if found.blocked else "The site is down"
        return None, f"{why}, so it is not known whether this is fixed."
    now, fixed = {one.id: one for one in found.still_open}, {one.id for one in found.fixed}
    gone = [one for one in findings if one.id in fixed or _has_left_its_pages(one, now.get(one.id))]
    still = [one for one in findings if one not in gone and one.id in now and now[one.id].message]
    links, others = [one for one in findings if _is_a_link(one)], [one for one in gone if not _is_a_link(one)]
    # An edit is known to aim at a broken link. Of its page's other faults, it may aim at any one.
    if all(one in gone for one in links) and (links or others):
        return "fixed", f"**Fixed.** It is published, and the checks no longer find this: {_told(gone)}"
    if still := [one for one in still if _is_a_link(one) or not links]:
        return "not_fixed", f"**Not fixed.** It is published, and the checks still find this: {_told(still)}"
    return None, "The checks did not see all the pages, so it is not known whether this is fixed."


def _has_left_its_pages(meant: Finding, now: Finding | None) -> bool:
    return bool(now and now.message and not _is_a_link(meant) and set(meant.pages).isdisjoint(now.pages))


def _told(findings: Sequence[Finding]) -> str:
    more = [f"And {len(findings) - 5} more."] if len(findings) > 5 else []
    return " ".join([*(escaped(_in_words(finding)) for finding in findings[:5]), *more])


def _in_words(finding: Finding) -> str:
    """Its message may count pages that the change left alone."""
    paths = [path_of(page) for page in finding.pages]
    is_plain = _is_a_link(finding) or len(paths) > 3 or all(path in finding.message for path in paths)
    return finding.message if is_plain else f"{finding.message} (Here: {listed(paths)}.)"
