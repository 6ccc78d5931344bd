"""Findings by check."""

from collections.abc import Sequence
from typing import NamedTuple

from wakeful.checks.findings import SEVERITIES, Finding


class Group(NamedTuple):
    check: str
    findings: list[Finding]

    @property
    def counts(self) -> list[int]:
        """By severity, the gravest first."""
        return [sum(one.severity == severity for one in self.findings) for severity in SEVERITIES]


def by_check(findings: Sequence[Finding], checks: Sequence[str]) -> list[Group]:
    """Every check that ran, those with the gravest findings first."""
    groups = [Group(check, [one for one in findings if one.check == check]) for check in checks]
    return sorted(groups, key=lambda group: group.counts, reverse=True)
