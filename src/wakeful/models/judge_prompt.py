"""How the judge's questions are put to a chat model."""

from collections.abc import Sequence
from importlib.resources import files
from secrets import token_hex

from wakeful.models.fences import fenced
from wakeful.models.questions import Question

_TASK = (files("wakeful.models") / "judge.md").read_text(encoding="utf-8").strip()


def instructions_for(questions: Sequence[Question]) -> str:
    """Guidance goes here and not beside the text, where a small model reads it as part of the text."""
    guidance = [
        f"Guidance for {label.lower()}: {question.guidance}"
        for label, question in _labelled(questions)
        if question.guidance
    ]
    return "\n\n".join([_TASK, *guidance])


def message_for(text: str, questions: Sequence[Question]) -> str:
    asked = [f"{label}: {question.question}" for label, question in _labelled(questions)]
    return "\n".join([fenced(text, token_hex(4)), "", *asked])


def _labelled(questions: Sequence[Question]) -> list[tuple[str, Question]]:
    if len(questions) == 1:
        return [("The question", questions[0])]
    return [(f"Question {number}", question) for number, question in enumerate(questions, 1)]
