"""How a turn ends. The model is shown `Report`, `Question` and `Decision`, so their words are prompt."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class Quiet(BaseModel):
    """It has no room for a finding, so a run cannot be quiet and need a person at once."""


class Report(BaseModel):
    """End the run with a report for the site's owner."""

    model_config = ConfigDict(str_strip_whitespace=True)

    report: str = Field(min_length=1, description="Short Markdown, the most important thing first.")


class Question(BaseModel):
    """Ask the owner to choose, as a form. This ends your turn."""

    model_config = ConfigDict(str_strip_whitespace=True)

    question: str = Field(min_length=1, max_length=500)
    options: list[str] = Field(min_length=2, max_length=8)
    recommendation: str = Field(description="One of the options.")
    confidence: float = Field(ge=0, le=1)
    topic: str = Field(description="One or two words.")

    @model_validator(mode="after")
    def _recommends_an_option(self) -> Self:
        if self.recommendation not in self.options:
            raise ValueError("The recommendation must be one of the options, word for word.")
        return self


class Decision(Question, Report):
    """End the run with a report and one question that the owner must decide."""


Outcome = Quiet | Report | Decision
