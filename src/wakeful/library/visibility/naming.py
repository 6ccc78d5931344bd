"""Whether an answer names a brand, and which site a source is on."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from wakeful.errors import Invalid
from wakeful.fetch.urls import site_url

# Thai, Japanese and Chinese put no space between words, and Korean none before a particle.
_LETTER = r"[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_CITATION = re.compile(r"\[[^\s\[\].]++\.[^\s\[\]]++\]\(https?://[^\s)]*+\)?")
_ADDRESS = re.compile(r"https?://[!-'*-~]+")
_GOOGLE_REDIRECT = "vertexaisearch.cloud.google.com"


def domain_of(address: str) -> str:
    return (urlsplit(site_url(address)).hostname or "").removeprefix("www.").rstrip(".")


def source_domain(url: str, title: str) -> str:
    """Empty if it has none. Gemini hides each source behind a redirect, and gives its domain as the title."""
    try:
        domain = domain_of(url)
        return domain_of(title) if domain == _GOOGLE_REDIRECT else domain
    except Invalid:
        return ""


def is_on(domain: str, domains: Iterable[str]) -> bool:
    return any(domain == one or domain.endswith(f".{one}") for one in domains)


def prose_of(answer: str) -> str:
    """Without its addresses, and the links that only cite a domain."""
    return _ADDRESS.sub(" ", _CITATION.sub(lambda link: link[0] if link[0][1].isupper() else " ", answer))


def is_named(prose: str, name: str) -> bool:
    """A name that is one capitalised word is not found in lower case: "the notion" is not Notion."""
    is_a_word = name.isalpha() and name.istitle()
    return any(not (is_a_word and found[0].islower()) for found in _pattern(name).finditer(prose))


@lru_cache(maxsize=256)
def _pattern(name: str) -> re.Pattern[str]:
    words = r"\s++".join(re.sub("['\u2019]", "['\u2019]", re.escape(word)) for word in name.split())
    before = f"(?<!{_LETTER})" if re.match(_LETTER, name[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, name[-1]) else ""
    return re.compile(before + words + after, re.IGNORECASE)
