"""Findings as `wakeful check` prints them."""

from typing import Any

import typer

from wakeful.checks.findings import SEVERITIES, Finding
from wakeful.checks.snapshots import Difference
from wakeful.cli.terminal import printable
from wakeful.prose import counted, listed

_COLOURS = {"error": "red", "warning": "yellow", "advice": "blue", "unverified": "magenta"}
_PAGES_SHOWN = 3
_UNVERIFIED_SHOWN = 20


def as_json(difference: Difference) -> dict[str, Any]:
    return {
        "pages": difference.pages,
        "capped": difference.capped,
        "findings": [finding.to_json() for finding in difference.new],
        "unverified": [finding.to_json() for finding in difference.unverified],
    }


def as_text(difference: Difference) -> str:
    blocks = [_block(finding) for finding in difference.new]
    if difference.unverified:
        blocks.append(_unverified(difference.unverified))
    return "\n\n".join([*blocks, _summary(difference)])


def _block(finding: Finding) -> str:
    lines = [
        finding.evidence,
        finding.fix and f"Fix: {finding.fix}",
        f"On {counted(len(finding.pages), 'page')}:",
    ]
    pages = finding.pages[:_PAGES_SHOWN]
    if len(finding.pages) > _PAGES_SHOWN:
        pages.append(f"and {len(finding.pages) - _PAGES_SHOWN:,} more")
    return "\n".join(
        [
            _headline(finding.severity, finding),
            *(f"  {printable(line)}" for line in lines if line),
            *(f"    {printable(page)}" for page in pages),
        ]
    )


def _unverified(findings: list[Finding]) -> str:
    lines = [f"{_headline('unverified', f)}\n  {printable(f.evidence)}" for f in findings[:_UNVERIFIED_SHOWN]]
    if len(findings) > _UNVERIFIED_SHOWN:
        lines.append(f"and {len(findings) - _UNVERIFIED_SHOWN:,} more, which --format json lists")
    return "\n".join(lines)


def _headline(label: str, finding: Finding) -> str:
    return f"{typer.style(label, fg=_COLOURS[label], bold=True)}: {printable(finding.message)}"


def _summary(difference: Difference) -> str:
    severities = [finding.severity for finding in difference.new]
    counts = [
        counted(severities.count(severity), severity, "advice" if severity == "advice" else None)
        for severity in SEVERITIES
        if severity in severities
    ]
    unverified = f" {len(difference.unverified):,} unverified." if difference.unverified else ""
    capped = (
        " The crawl stopped at its limit; raise --max-pages to see the rest." if difference.capped else ""
    )
    return (
        f"Checked {counted(difference.pages, 'page')}: {listed(counts) or 'no findings'}.{unverified}{capped}"
    )
