"""The language that a text is written in, and the names of languages."""

import re
from collections.abc import Sequence
from functools import cache

import pycld2

from wakeful.checks.blocks import CODE, Block

_LEAST_BYTES = 150
_LEAST_BLOCK = 25
_SAMPLE = 3000
_LEAST_PERCENT = 85
_ALIASES = {"iw": "he", "jw": "jv", "in": "id", "nb": "no", "fil": "tl", "mo": "ro"}
# The detector falls back on these for jargon and for lorem ipsum.
_UNLIKELY = frozenset({"un", "xx", "la", "ia", "ie", "vo", "sco", "tlh", "zzp"})
_TOO_ALIKE = (
    {"no", "nn", "da"},
    {"id", "ms"},
    {"sr", "hr", "bs"},
    {"cs", "sk"},
    {"es", "gl"},
    {"pt", "gl"},
    {"hi", "bh"},
)
# In an address these more often stand for a country.
_COUNTRIES = frozenset({"uk", "ca", "be", "eu", "sg", "za", "my", "in", "br", "ar", "tw", "co", "sa", "na"})
# The detector refuses a text that holds a control character or a noncharacter.
_REFUSED = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffc-\U0010ffff]")


def base_of(locale: str) -> str:
    """`pt` for `pt-br`."""
    language = locale.partition("-")[0]
    return _ALIASES.get(language, language)


def written_language(blocks: Sequence[Block]) -> str:
    """Empty unless it is sure, so also for a text that is short, mixed or mostly code."""
    said = [b.prose for b in blocks if len(b.prose) >= _LEAST_BLOCK and b.tag != "blockquote"]
    length = sum(map(len, said))
    if length * 3 < sum(len(block.text) for block in blocks if block.tag == "pre" or CODE in block.prose):
        return ""
    sample = " ".join(said[:: length // _SAMPLE + 1])[: 2 * _SAMPLE]
    is_reliable, size, ((_, code, percent, _), *_) = pycld2.detect(
        _REFUSED.sub(" ", sample), isPlainText=True
    )
    is_sure = is_reliable and size >= _LEAST_BYTES and percent >= _LEAST_PERCENT
    return base_of(code) if is_sure and base_of(code) not in _UNLIKELY else ""


def contradicts(written: str, locale: str) -> bool:
    """Whether a text that was found to be in `written` cannot be in the language of `locale`."""
    pair = {written, base_of(locale)}
    return len(pair) == 2 and pair <= _detectable() and not any(pair <= alike for alike in _TOO_ALIKE)


def names_a_language(code: str) -> bool:
    return code not in _COUNTRIES and base_of(code) in _detectable()


@cache
def language_name(locale: str) -> str:
    """`French`, or `Portuguese (pt-br)` where there is more to the code."""
    from babel import Locale

    name = Locale("en").languages.get(locale.partition("-")[0])
    return f"{name} ({locale})" if name and "-" in locale else str(name or locale)


@cache
def _detectable() -> frozenset[str]:
    names = set(pycld2.DETECTED_LANGUAGES)
    return frozenset(base_of(code) for name, code in pycld2.LANGUAGES if name in names) - _UNLIKELY
