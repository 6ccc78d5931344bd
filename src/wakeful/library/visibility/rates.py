"""From answers to rates, each with the interval that chance leaves open."""

from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Self

from pydantic import Field

from wakeful.library.visibility.naming import is_named, is_on, prose_of
from wakeful.library.visibility.settings import Brand
from wakeful.shapes import Instant, Shape

_Z = 1.959964


class Source(Shape):
    url: str
    title: str
    domain: str


class Answer(Shape):
    id: str
    run_id: str
    prompt: str
    repeat: int
    model: str
    text: str
    sources: list[Source]
    created_at: Instant


class Rate(Shape):
    hits: int
    n: int
    rate: float | None
    low: float = Field(description="With `high`, the 95% Wilson interval.")
    high: float

    @classmethod
    def among(cls, outcomes: Iterable[bool]) -> Self:
        seen = list(outcomes)
        hits, n = sum(seen), len(seen)
        if not n:
            return cls(hits=0, n=0, rate=None, low=0, high=1)
        middle = (hits + _Z**2 / 2) / (n + _Z**2)
        reach = _Z * sqrt(hits * (n - hits) / n + _Z**2 / 4) / (n + _Z**2)
        low, high = round(abs(middle - reach), 4), round(middle + reach, 4)
        return cls(hits=hits, n=n, rate=round(hits / n, 4), low=low, high=high)

    def differs_from(self, other: "Rate") -> bool:
        return self.low > other.high or other.low > self.high

    def __str__(self) -> str:
        if self.rate is None:
            return "0 of 0"
        return f"{self.hits} of {self.n} ({self.rate:.0%}, 95% interval {self.low:.0%} to {self.high:.0%})"


class Standing(Shape):
    name: str
    mentions: Rate
    citations: Rate = Field(description="Among the answers that have sources. Empty with no domain.")
    share: float | None = Field(description="Of the mentions of all the listed brands.")


def standings(answers: Sequence[Answer], brands: Sequence[Brand]) -> list[Standing]:
    texts = [prose_of(answer.text) for answer in answers]
    mentions = [
        Rate.among(any(is_named(text, name) for name in one.names) for text in texts) for one in brands
    ]
    total = sum(rate.hits for rate in mentions)
    return [
        Standing(
            name=brand.names[0],
            mentions=rate,
            citations=Rate.among(_cites(one, brand) for one in answers if one.sources and brand.domains),
            share=round(rate.hits / total, 4) if total else None,
        )
        for brand, rate in zip(brands, mentions, strict=True)
    ]


def by_prompt(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    groups: dict[str, list[Answer]] = {}
    for answer in answers:
        groups.setdefault(answer.prompt, []).append(answer)
    return groups


def matched(answers: Sequence[Answer], others: Sequence[Answer]) -> list[Answer]:
    """No more to each prompt than the others have, or failed calls would change the mix of prompts."""
    theirs = by_prompt(others)
    return [one for prompt, ours in by_prompt(answers).items() for one in ours[: len(theirs.get(prompt, ()))]]


def _cites(answer: Answer, brand: Brand) -> bool:
    return any(is_on(source.domain, brand.domains) for source in answer.sources)
