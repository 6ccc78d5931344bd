"""Which findings a change is meant to fix, and what a later crawl says of them."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from wakeful.changes.changes import Verdict
from wakeful.changes.diffs import signed_lines
from wakeful.changes.drafts import Draft
from wakeful.changes.proposals import Proposal
from wakeful.checks.findings import OUTAGE, Finding
from wakeful.checks.snapshots import Difference
from wakeful.fetch.urls import origin_of, site_url
from wakeful.prose import escaped
from wakeful.routines.inspections import load_snapshot
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader

FINDINGS = 100

_ADDRESS_OR_WORD = re.compile(r"""[^\s"'`()<>\[\]{},;=|]+""")


def meant_findings(db: Reader, project_id: str, draft: Draft) -> list[Finding]:
    """Among the routine's open ones. A notice, such as of a new title, is told once and is never open."""
    url = db.get(projects, project_id).site_url
    snapshot = load_snapshot(db, draft.routine_id, site_url(url)) if draft.routine_id and url else None
    return meant_among(snapshot.findings(), draft.proposal, draft.diff) if snapshot else []


def meant_among(findings: Sequence[Finding], proposal: Proposal, diff: str) -> list[Finding]:
    findings = [finding for finding in findings if finding.rule != OUTAGE]
    said = "\n".join(proposal.fixes)
    words = _words([said])
    named = [one for one in findings if one.id in words or one.message in said or _spellings(one) & words]
    # A link that stands in the line before and after the edit was not touched.
    touched = _words(signed_lines(diff, "-")) ^ _words(signed_lines(diff, "+"))
    created = {_page_name(file.path) for file in proposal.files if file.action == "created"}
    read = [one for one in findings if _spellings(one) & touched or _missing_name(one) in created]
    return (named or read)[:FINDINGS]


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
    return [finding.model_copy(update={"message": ""}) for finding in findings]


def judged(findings: Sequence[Finding], found: Difference) -> tuple[Verdict | None, str]:
    """With the words for the chat. `found` was compared with `as_questions`."""
    if found.blocked or not found.pages:
        why = "The site kept Wakeful out" if found.blocked else "The site is down"
        return None, f"{why}, so it is not known whether this is fixed."
    ids = {finding.id for finding in findings}
    if still := [one for one in found.still_open if one.id in ids and one.message]:
        return "not_fixed", f"**Not fixed.** It is published, and the checks still find this: {_told(still)}"
    if ids <= {finding.id for finding in found.fixed}:
        return "fixed", f"**Fixed.** It is published, and the checks no longer find this: {_told(findings)}"
    return None, "The checks did not see all the pages, so it is not known whether this is fixed."


def _told(findings: Sequence[Finding]) -> str:
    more = [f"And {len(findings) - 5} more."] if len(findings) > 5 else []
    return " ".join([*(escaped(finding.message) for finding in findings[:5]), *more])
