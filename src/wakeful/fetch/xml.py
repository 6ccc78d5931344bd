"""The faults that feeds and sitemaps most often have."""

import re

_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&#(x[0-9a-fA-F]+|[0-9]+);|&(?!\w+;)", re.DOTALL)


def mended(xml: str) -> str:
    """Parsers drop part of an address at a bare `&`, and fail on a reference to half of a surrogate pair."""
    return _AMPERSAND.sub(_mend, xml)


def _mend(found: re.Match[str]) -> str:
    cdata, number = found.groups()
    if number is None:
        return cdata or "&amp;"
    code = int(number.lstrip("x0")[:8] or "0", 16 if number.startswith("x") else 10)
    return found[0] if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else ""
