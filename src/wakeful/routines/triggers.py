"""A trigger: a person's words, the rule that they became, and the rule told back."""

from typing import Self

from pydantic import Field

from wakeful.prose import listed
from wakeful.shapes import Shape
from wakeful.triggers.explain import explain
from wakeful.triggers.inventory import Inventory, unseen_names
from wakeful.triggers.rules import Rule
from wakeful.triggers.wording import quoted

LONGEST_SENTENCE = 1000


class Trigger(Shape):
    text: str | None = Field(None, max_length=LONGEST_SENTENCE, description="The person's own words.")
    explanation: str | None = Field(None, description="The rule in everyday words, written by code.")
    rule: Rule

    def explained(self, inventory: Inventory) -> Self:
        words = explain(self.rule, inventory)
        if unseen := [quoted(name) for name in unseen_names(self.rule, inventory)]:
            words += f" {listed(unseen)} {'has' if len(unseen) == 1 else 'have'} not been seen yet."
        return self.model_copy(update={"explanation": words})
