"""Every check, by name. A check's module is imported only when it runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wakeful.errors import Invalid
from wakeful.prose import clipped, listed, nearest

if TYPE_CHECKING:
    from wakeful.checks.verdicts import Examiner


@dataclass(frozen=True)
class Check:
    summary: str
    module: str | None
    """None for one that needs a project and no crawl."""
    uses_search: bool = False

    def examiner(self) -> "Examiner[Any]":
        examiner: Examiner[Any] = import_module(f"wakeful.checks.{self.module}").EXAMINER
        return examiner


CHECKS = {
    "broken-links": Check(
        "Links, images, scripts, styles, frames and anchors that lead nowhere.", "broken_links"
    ),
    "monitoring": Check("Pages that came, went or changed, and a certificate about to expire.", "monitoring"),
}


def on_the_site(names: Iterable[str]) -> list[str]:
    """Those that read a crawl."""
    return [name for name in names if CHECKS[name].module]


def known_checks(names: list[str]) -> list[str]:
    """`names` without repeats, if each is a check."""
    for name in names:
        if name not in CHECKS:
            near = nearest(name, CHECKS)
            hint = (
                f"Did you mean {listed(near, 'or')}?" if near else f"The checks are {listed(list(CHECKS))}."
            )
            raise Invalid(f"There is no check named {clipped(name, 80)!r}. {hint}")
    return list(dict.fromkeys(names))
