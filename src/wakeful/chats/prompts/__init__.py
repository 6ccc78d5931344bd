"""The fixed prompts, and the fence that keeps outside text from being read as one."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    """A prompt, followed by the rule on outside text that every prompt needs."""
    return "\n".join((files(__name__) / f"{part}.md").read_text(encoding="utf-8") for part in (name, "data"))


def fenced(text: str, marker: str) -> str:
    """Outside text as data. The marker is random for each turn, so the text cannot close its own fence."""
    return f"<data-{marker}>\n{text.replace(marker, '?')}\n</data-{marker}>"
