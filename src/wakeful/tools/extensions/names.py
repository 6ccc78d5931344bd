"""The names of skills and MCP servers, which become parts of paths and of tools' names."""

import re


def hyphenated(typed: str) -> str:
    """`Brand Voice` and `brand_voice` are both `brand-voice`."""
    return "-".join(re.findall(r"[^\W_]+", typed.lower()))
