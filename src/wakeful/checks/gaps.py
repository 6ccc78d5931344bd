"""What an inspection could not look at."""

from collections.abc import Mapping, Sequence

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.findings import Finding

_RULES = {
    "not-rendered": Rule(
        "warning",
        "The page {page} is empty without JavaScript, and no browser could show it.",
        "{count} pages are empty without JavaScript, and no browser could show them.",
    ),
    "fault": Rule(
        "warning",
        "The check {cause} met a fault in Wakeful on {page}.",
        "The check {cause} met a fault in Wakeful on {count} pages.",
        "Please report it, with the traceback from the log.",
    ),
}


def not_rendered(check: str, failures: Mapping[str, str]) -> list[Finding]:
    causes = Causes(check, _RULES)
    for page, why in failures.items():
        causes.add("not-rendered", page, why)
    return causes.findings()


def fault_of(check: str, pages: Sequence[str]) -> Finding:
    causes = Causes(check, _RULES)
    for page in pages:
        causes.add("fault", page, cause=check)
    return causes.findings()[0]
