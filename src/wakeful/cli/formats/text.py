"""Findings for a terminal: by severity, then by check, and a summary last, where the eye lands."""

from collections import Counter
from collections.abc import Iterator, Sequence

import typer

from wakeful.checks.causes import own_evidence
from wakeful.checks.findings import SEVERITIES, Finding
from wakeful.checks.snapshots import Difference
from wakeful.cli.formats.groups import Group, by_check
from wakeful.cli.terminal import printable
from wakeful.prose import clipped, counted, listed

_COLOURS = {"error": "red", "warning": "yellow", "advice": "blue", "unverified": "magenta"}
_PAGES_SHOWN = 3
_LINE_CHARACTERS = 400
_SHOWN_OF_A_RULE = {"error": 50, "warning": 10, "advice": 3, "unverified": 10}


def as_text(difference: Difference, checks: Sequence[str]) -> str:
    groups = by_check(difference.new, checks)
    blocks: list[str] = []
    for severity in SEVERITIES:
        for check, findings in groups:
            blocks += _section(check, severity, [one for one in findings if one.severity == severity])
    for check, findings in by_check(difference.unverified, checks):
        blocks += _section(check, "unverified", findings)
    if difference.new and len(groups) > 1:
        blocks.append(_table(groups))
    return "\n\n".join([*blocks, _summary(difference)])


def _section(check: str, label: str, findings: Sequence[Finding]) -> Iterator[str]:
    if findings:
        yield typer.style(f"== {check}: {_counted(len(findings), label)}", bold=True)
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.rule] += 1
        if seen[finding.rule] <= _SHOWN_OF_A_RULE[label]:
            yield _block(label, finding)
    for rule, count in seen.items():
        if (more := count - _SHOWN_OF_A_RULE[label]) > 0:
            yield f"And {more:,} more of the rule {rule}, which --format json lists."


def _block(label: str, finding: Finding) -> str:
    lines = [own_evidence(finding), finding.fix and f"Fix: {finding.fix}"]
    pages = [f"{page} {finding.details.get(page, '')}" for page in finding.pages[:_PAGES_SHOWN]]
    if len(finding.pages) > _PAGES_SHOWN:
        pages.append(f"and {counted(len(finding.pages) - _PAGES_SHOWN, 'more page')}")
    return "\n".join(
        [
            f"{typer.style(label, fg=_COLOURS[label], bold=True)}: {printable(finding.message)}",
            *(f"  {printable(clipped(line, _LINE_CHARACTERS))}" for line in lines if line),
            *(f"    {printable(clipped(page, _LINE_CHARACTERS))}" for page in pages),
        ]
    )


def _table(groups: Sequence[Group]) -> str:
    width = max(len(group.check) for group in groups)

    def row(name: str, cells: Sequence[str]) -> str:
        return name.ljust(width) + "".join(cell.rjust(10) for cell in cells)

    rows = [row(group.check, [f"{count:,}" if count else "-" for count in group.counts]) for group in groups]
    return "\n".join([typer.style(row("Check", ("Errors", "Warnings", "Advice")), bold=True), *rows])


def _summary(difference: Difference) -> str:
    severities = Counter(finding.severity for finding in difference.new)
    counts = [_counted(severities[severity], severity) for severity in SEVERITIES if severities[severity]]
    sentences = [f"Checked {counted(difference.pages, 'page')}: {listed(counts) or 'no findings'}."]
    if difference.unverified:
        sentences.append(f"{len(difference.unverified):,} unverified.")
    if difference.capped:
        sentences.append("The crawl stopped at its limit; raise --max-pages to see the rest.")
    return " ".join(sentences)


def _counted(count: int, label: str) -> str:
    return counted(count, label, label if label in ("advice", "unverified") else None)
