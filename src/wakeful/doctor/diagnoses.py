"""What the doctor finds."""

from typing import Literal

from pydantic import Field

from wakeful.shapes import Shape


class Diagnosis(Shape):
    part: str
    state: Literal["ok", "off", "warning", "fault"] = Field(
        description="`off` is not set up. Only a `fault` is set and does not work."
    )
    detail: str = Field(description="What was found, and what to do about it.")


def ok(part: str, detail: str) -> Diagnosis:
    return Diagnosis(part=part, state="ok", detail=detail)


def off(part: str, detail: str) -> Diagnosis:
    return Diagnosis(part=part, state="off", detail=detail)


def warning(part: str, detail: str) -> Diagnosis:
    return Diagnosis(part=part, state="warning", detail=detail)


def fault(part: str, detail: str) -> Diagnosis:
    return Diagnosis(part=part, state="fault", detail=detail)
