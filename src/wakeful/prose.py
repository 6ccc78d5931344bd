"""Small pieces of the sentences and Markdown that code writes for people."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*\[\]<>~|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=\d)[.)](?= )")
_CODE = re.compile(r"(?<!`)(`[^`]+`)(?!`)")
_LINKABLE = re.compile(r"https?://[^\s<>\\]+")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 page`, `1,400 pages`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def hyphenated(typed: str) -> str:
    """`Brand Voice` and `brand_voice` are both `brand-voice`."""
    return "-".join(re.findall(r"[^\W_]+", typed.lower()))


def nearest(name: str, known: Iterable[str], limit: int = 3) -> list[str]:
    """The known names that `name` may be a slip for, likeliest first."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        name[:200],
        list(known),
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=limit,
        score_cutoff=60,
    )
    return [match for match, _, _ in found]


def escaped(text: str) -> str:
    """Someone else's text as one line of Markdown that shows exactly those words."""
    return _escape(" ".join(text.split()))


def escaped_with_code(text: str) -> str:
    """As `escaped`, for our own sentences that quote a selector or a name between backticks."""
    parts = _CODE.split(" ".join(text.split()))
    return "".join(part if place % 2 else _escape(part) for place, part in enumerate(parts))


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda match: "\\" + match[0], text)


def linked(url: str, label: str | None = None) -> str:
    """A Markdown link if `url` is a web address, and plain text if it is anything else."""
    text = escaped(label or url)
    return f"[{text}](<{url}>)" if _LINKABLE.fullmatch(url) else text


def code_block(text: str, language: str = "") -> str:
    """A Markdown code block that no run of backticks in `text` can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
