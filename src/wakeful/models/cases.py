"""A file of questions with their right answers, by which to score the judge."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, StringConstraints

from wakeful.errors import Invalid
from wakeful.models.questions import Question
from wakeful.shapes import Shape

_EXAMPLE = '{"question": "Is this spam?", "text": "Cheap watches!", "answer": true}'


@dataclass(frozen=True)
class Case:
    question: Question
    text: str
    answer: bool


def _yes_or_no(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "y", "1", "false", "no", "n", "0"):
        raise Invalid('This must be true, false, "yes" or "no".')
    return word in ("true", "yes", "y", "1")


class _Line(Shape):
    model_config = ConfigDict(extra="ignore", str_strip_whitespace=True)

    question: Annotated[str, StringConstraints(min_length=1)]
    guidance: str | None = None
    text: Annotated[str, StringConstraints(min_length=1)]
    answer: Annotated[bool, BeforeValidator(_yes_or_no)]


def read_cases(file: Path) -> list[Case]:
    """Reads it all, so that a bad line is found before any call is paid for."""
    try:
        # Not `splitlines`, which also splits at characters that JSON allows inside a string.
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise Invalid(f"It cannot be read: {error.strerror}. Check the path.", field=str(file)) from None
    except UnicodeDecodeError:
        raise Invalid("It is not UTF-8 text. Save it as UTF-8.", field=str(file)) from None
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                cases.append(_case(line))
        except Invalid as fault:
            raise Invalid(str(fault), field=f"{file}, line {number}") from None
    if not cases:
        raise Invalid(f"It holds no cases. Write one a line, like {_EXAMPLE}.", field=str(file))
    return cases


def _case(line: str) -> Case:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise Invalid(f"This is not a JSON object. Write one whole case a line, like {_EXAMPLE}.")
    read = _Line.parse({key.strip().lower(): value for key, value in data.items()})
    return Case(Question(read.question, read.guidance or ""), read.text, read.answer)
