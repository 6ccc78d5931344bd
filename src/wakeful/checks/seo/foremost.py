"""Which of many causes get a finding of their own."""

from collections.abc import Collection, Iterable


def foremost(ranked: Iterable[str], earlier: Collection[str], room: int) -> list[str]:
    """The first few. One that was chosen last time keeps its place, or it would seem to be fixed."""
    return sorted(ranked, key=lambda cause: cause not in earlier)[:room]
