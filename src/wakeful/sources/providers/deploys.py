"""Which deploys are publishes. A publish names no branch: whatever production is built from is the site."""

import re

from wakeful.sources.providers.provider import Ignored
from wakeful.triggers.wording import quoted

_LIVE = {"production", "prod", "live"}
_NOT_LIVE = {"preview", "review", "staging", "pre", "non", "test"}


def is_production(environment: str) -> bool:
    """By its name, such as `Production`, `shop (Production)` or Vercel's `Preview - live-scores`."""
    name = environment.lower()
    words = re.findall("[a-z]+", name)
    if name == "github-pages" or words[:1] == ["production"]:
        return _NOT_LIVE.isdisjoint(words[1:2]) or " " in name
    return not _LIVE.isdisjoint(words) and _NOT_LIVE.isdisjoint(words)


def not_production(environment: str) -> Ignored:
    return Ignored(f"A deploy to {quoted(environment)} is not a publish. Only production counts.")


def not_an_end(state: str) -> Ignored:
    return Ignored(f"The deploy's state is {quoted(state)}. Only a success or a failure counts.")
