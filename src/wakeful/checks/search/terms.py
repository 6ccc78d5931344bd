"""The terms that a page appears to target."""

import re
from collections.abc import Iterator, Sequence

from wakeful.checks.blocks import Block
from wakeful.checks.search.words import WORD, stems_of_word

_TERMS = 3
_LONGEST = 4
_CHARACTERS = 5000
_TOKEN = re.compile(rf"(?:{WORD.pattern})(?:[-.](?:{WORD.pattern}))*+|\S")


def phrases_in(text: str) -> Iterator[list[str]]:
    """Each run of telling words, in lower case. Punctuation and words such as "the" end one."""
    run: list[str] = []
    for token in _TOKEN.findall(f"{text.lower()} ."):
        if token[0].isalnum() and len(token) > 1 and stems_of_word(token):
            run.append(token)
        elif run:
            yield run
            run = []


def target_terms(subject: Sequence[str], blocks: Sequence[Block]) -> list[str]:
    """Phrases of its title and H1, then those of its subheadings that the text comes back to."""
    text = "\n".join([block.text[:_CHARACTERS] for block in blocks[:60]])[:_CHARACTERS].lower()
    subheadings = [block.text[:200] for block in blocks[:200] if block.tag in ("h2", "h3")][:4]
    main = sorted(_phrases(subject), key=lambda phrase: -(1 + text.count(phrase)) * len(phrase.split()))
    repeated = [phrase for phrase in _phrases(subheadings) if " " in phrase and text.count(phrase) > 2]
    terms: list[str] = []
    for phrase in main + repeated:
        if not any(phrase in term or term in phrase for term in terms):
            terms.append(phrase)
    return terms[:_TERMS]


def _phrases(lines: Sequence[str]) -> list[str]:
    phrases = (" ".join(run[:_LONGEST]) for run in phrases_in(" | ".join(lines)))
    return [phrase for phrase in dict.fromkeys(phrases) if any(map(str.isalpha, phrase))]
