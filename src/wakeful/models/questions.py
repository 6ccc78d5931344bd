"""What the judge is asked, and what it answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    question: str
    guidance: str = ""


@dataclass(frozen=True)
class Judgement:
    probabilities: list[float | None]
    """The probability of yes for each question, in order. `None` is no usable answer."""
    failure: str | None = None
    """Why an answer is missing, in words for a person."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
