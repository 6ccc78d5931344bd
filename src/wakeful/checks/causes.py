"""One cause, one finding: gathers the pages on which a rule is broken."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from wakeful.checks.findings import Finding, Severity, finding_id
from wakeful.fetch.urls import path_of
from wakeful.prose import clipped

_EXAMPLES = 5


@dataclass(frozen=True)
class Rule:
    """`one` and `many` are whole sentences, with `{page}`, `{count}` and `{cause}` to fill in."""

    severity: Severity
    one: str
    many: str
    fix: str = ""

    @classmethod
    def having(cls, severity: Severity, what: str, fix: str) -> "Rule":
        """A rule whose message says what the pages have, such as "no title"."""
        return cls(severity, f"The page {{page}} has {what}.", f"{{count}} pages have {what}.", fix)


class Causes:
    def __init__(self, check: str, rules: Mapping[str, Rule]) -> None:
        self._check = check
        self._rules = rules
        self._details: dict[tuple[str, str], dict[str, str]] = {}
        self._targets: dict[tuple[str, str], str] = {}

    def add(
        self, rule: str, page: str, detail: str = "", *, cause: str = "", target: str | None = None
    ) -> None:
        """Each `cause` of a rule is a finding of its own. It is part of the id, so it must be steady."""
        self._details.setdefault((rule, cause), {}).setdefault(page, detail)
        if target:
            self._targets.setdefault((rule, cause), target)

    def findings(self) -> list[Finding]:
        return [self._finding(rule, cause, (rule, cause)) for rule, cause in self._details]

    def notices(self) -> list[Finding]:
        """Changes, whose ids differ from one time to the next."""
        return [
            self._finding(rule, cause, (rule, cause, *_lines(details)))
            for (rule, cause), details in self._details.items()
        ]

    def _finding(self, name: str, cause: str, identity: tuple[str, ...]) -> Finding:
        rule, details = self._rules[name], self._details[name, cause]
        pages = sorted(details)
        words = {"page": clipped(path_of(pages[0]), 300), "count": f"{len(pages):,}"}
        words["cause"] = clipped(cause, 200)
        told = {page: clipped(details[page], 300) for page in pages if details[page]}
        return Finding(
            id=finding_id(self._check, *identity),
            check=self._check,
            rule=name,
            severity=rule.severity,
            message=(rule.one if len(pages) == 1 else rule.many).format_map(words),
            fix=rule.fix.format_map(words),
            evidence=examples(told),
            pages=pages,
            target=self._targets.get((name, cause)),
            details=told if len(set(told.values())) > 1 else {},
        )


def examples(details: Mapping[str, str]) -> str:
    """What the first few pages show, or what all of them do."""
    if len(distinct := set(details.values())) <= 1:
        return "".join(distinct)
    lines = _lines(details)
    more = [f"and {len(lines) - _EXAMPLES:,} more"] if len(lines) > _EXAMPLES else []
    return "; ".join(lines[:_EXAMPLES] + more)


def own_evidence(finding: Finding) -> str:
    """Empty where it is only `examples`, for a reader who is shown the details."""
    first = _lines(dict(islice(finding.details.items(), 1)))
    return "" if first and first[0] in finding.evidence else finding.evidence


def _lines(details: Mapping[str, str]) -> list[str]:
    return [f"{path_of(page)} {detail}".rstrip() for page, detail in sorted(details.items())]
