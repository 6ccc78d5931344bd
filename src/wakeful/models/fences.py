"""The fence that keeps outside text from being read as a prompt."""


def fenced(text: str, marker: str) -> str:
    """Outside text as data. The marker is random, so the text cannot close its own fence."""
    return f"<data-{marker}>\n{text.replace(marker, '?')}\n</data-{marker}>"
