"""Findings as SARIF 2.1.0, in the part of it that GitHub code scanning takes."""

from importlib.metadata import version
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from wakeful.checks.findings import Finding
from wakeful.checks.registry import CHECKS
from wakeful.checks.snapshots import Difference
from wakeful.prose import clipped, counted

RESULTS = 5000
"""GitHub shows no more."""
LOCATIONS = 10

_LEVELS = {"error": "error", "warning": "warning", "advice": "note"}


def as_sarif(difference: Difference, url: str) -> dict[str, Any]:
    """What could not be verified is a notification, so that it raises no alert."""
    findings = difference.new[:RESULTS]
    gravest = {_rule_id(finding): finding for finding in reversed(findings)}
    notes = [f"Not verified: {one.message} {one.evidence}".strip() for one in difference.unverified[:RESULTS]]
    if difference.capped:
        notes.append("The crawl stopped at its page limit.")
    if len(difference.new) > RESULTS:
        notes.append(f"Only the gravest {RESULTS:,} of {len(difference.new):,} findings are listed.")
    rules = [_rule(gravest[id]) for id in sorted(gravest)]
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "Wakeful", "version": version("wakeful"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, url) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule_id(finding: Finding) -> str:
    return f"{finding.check}/{finding.rule}"


def _rule(finding: Finding) -> dict[str, Any]:
    summary = CHECKS[finding.check].summary
    return {
        "id": _rule_id(finding),
        "shortDescription": {"text": f"{finding.check}: {finding.rule.replace('-', ' ')}"},
        "fullDescription": {"text": summary},
        "help": {"text": f"{summary} Each alert says what to do. Its file is the page's host and path."},
        "defaultConfiguration": {"level": _LEVELS[finding.severity]},
        "properties": {"tags": [finding.check]},
    }


def _result(finding: Finding, url: str) -> dict[str, Any]:
    pages = finding.pages[:LOCATIONS]
    where = f"On {counted(len(finding.pages), 'page')}: {' '.join(pages)}" if pages else ""
    lines = (finding.message, finding.evidence, finding.fix and f"Fix: {finding.fix}", where)
    return {
        "ruleId": _rule_id(finding),
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(clipped(line, 2000) for line in lines if line)),
        "locations": [_location(page) for page in pages or [url]],
        # The only fingerprint that GitHub reads has this name.
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.id}:1"},
        "properties": {"id": finding.id, "pageCount": len(finding.pages), "target": finding.target},
    }


def _location(page: str) -> dict[str, Any]:
    """GitHub refuses a whole file for one `https:` location, so a page is a relative path."""
    parts = urlsplit(page)
    path = f"{parts.hostname or 'site'}{unquote(parts.path) or '/'}"
    uri = quote(path + "index.html" if path.endswith("/") else path)
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}}


def _message(text: str) -> dict[str, str]:
    """In a message, brackets make a link and braces a placeholder."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": text.translate(str.maketrans(escapes))}
