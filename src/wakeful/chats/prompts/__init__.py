"""The fixed prompts."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    """A prompt, followed by the rule on outside text that every prompt needs."""
    return "\n".join((files(__name__) / f"{part}.md").read_text(encoding="utf-8") for part in (name, "data"))
