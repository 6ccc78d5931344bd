"""The fence that keeps outside text from being read as a prompt."""

from wakeful.prose import clipped


def fenced(text: str, marker: str) -> str:
    """Outside text as data. The marker is random, so the text cannot close its own fence."""
    return f"<data-{marker}>\n{text.replace(marker, '?')}\n</data-{marker}>"


def has_fence(text: str, marker: str) -> bool:
    return f"<data-{marker}>" in text


def clipped_inside(text: str, marker: str, length: int) -> str:
    """Cut a text that may be fenced, and leave its fence closed."""
    end = f"\n</data-{marker}>" if has_fence(text, marker) else ""
    return clipped(text.removesuffix(end), length) + end
