"""A form's answers, by the questions that people know them by."""

from collections import Counter
from collections.abc import Iterable


def by_question(answered: Iterable[tuple[str, object]]) -> dict[str, object]:
    """A question that is asked twice is numbered. One that was skipped is left out."""
    asked, answers = Counter[str](), {}
    for question, answer in answered:
        asked[question] += 1
        if answer is not None:
            answers[question if asked[question] == 1 else f"{question} {asked[question]}"] = answer
    return answers
