"""The language that a text is written in, and the names of languages."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from wakeful.checks.blocks import CODE, Block

_LEAST_BYTES = 150
_LEAST_BLOCK = 25
_PASSAGE = 250
_MOST_PASSAGES = 8
_LEAST_SHARE = 0.85
_LEAST_LETTERS = 12
_LEAST_LEAD = 25
_ALIASES = {"iw": "he", "jw": "jv", "in": "id", "nb": "no", "fil": "tl", "mo": "ro"}
# The detector falls back on these for jargon and for lorem ipsum.
_UNLIKELY = frozenset({"la", "vo", "an", "wa", "oc"})
_TOO_ALIKE = (
    {"no", "nn", "da"},
    {"id", "ms"},
    {"sr", "hr", "bs"},
    {"cs", "sk"},
    {"es", "gl"},
    {"pt", "gl"},
    {"hi", "mr", "ne"},
    {"nl", "af"},
    {"de", "lb"},
)
# In an address these more often stand for a country.
_COUNTRIES = frozenset({"uk", "ca", "be", "eu", "sg", "za", "my", "in", "br", "ar", "tw", "co", "sa", "na"})


def base_of(locale: str) -> str:
    """`pt` for `pt-br`."""
    language = locale.partition("-")[0]
    return _ALIASES.get(language, language)


def written_language(blocks: Sequence[Block]) -> str:
    """Empty unless it is sure, so also for a text that is short, mixed or mostly code."""
    said = [b.prose for b in blocks if len(b.prose) >= _LEAST_BLOCK and b.tag != "blockquote"]
    text = " ".join(said).replace(CODE, "")
    code = sum(len(block.text) for block in blocks if block.tag == "pre" or CODE in block.prose)
    if len(text) * 3 < code or len(text[:_LEAST_BYTES].encode(errors="replace")) < _LEAST_BYTES:
        return ""
    # The detector names one language even for a mixed text, so each passage has a vote.
    count = min(max(len(text) // _PASSAGE, 2), _MOST_PASSAGES)
    step = len(text) // count
    passages = (text[place * step : place * step + min(step, _PASSAGE)] for place in range(count))
    [(language, votes)] = Counter(map(_likeliest, passages)).most_common(1)
    return language if votes >= _LEAST_SHARE * count and language not in _UNLIKELY else ""


def _likeliest(text: str) -> str:
    """Empty if several are about as likely, as for names, figures and filler."""
    text = text.lower()
    if sum(map(str.isalpha, set(text))) < _LEAST_LETTERS:
        return ""
    (language, best), *_, (_, fifth) = _detector().rank(text.encode(errors="replace"))[:5]
    return base_of(language) if best - fifth >= _LEAST_LEAD else ""


def contradicts(written: str, locale: str) -> bool:
    """Whether a text that was found to be in `written` cannot be in the language of `locale`."""
    pair = {written, base_of(locale)}
    return (
        "" not in pair
        and len(pair) == 2
        and pair <= _detectable()
        and not any(pair <= alike for alike in _TOO_ALIKE)
    )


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
    return frozenset(map(base_of, _detector().nb_classes)) - _UNLIKELY


@cache
def _detector() -> Any:
    # numpy would start a thread for each core, and these sums are too small to share out.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_pickled_model(MODEL_FILE)
