"""A model's pick among what code has already tried on the page. It writes no selector."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import islice
from secrets import token_hex
from typing import Literal

from pydantic import BaseModel
from pydantic_ai.models import Model

from wakeful.models.fences import fenced
from wakeful.models.structured import Answer, Output, ask
from wakeful.prose import clipped
from wakeful.watcher.proposing.proposals import Candidate, Repair
from wakeful.watcher.reading.readings import Reading

# Letters, since a number may be counted from 0 or from 1.
_Option = Literal["A", "B", "C", "D", "E", "F", "none"]
_LETTERS = "ABCDEF"
_ITEMS_SHOWN = 6
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Chosen:
    index: int | None
    """`None` if the model took none of them, or gave no answer."""
    name: str | None
    cost: float
    failure: str | None = None
    """In words, why there was no answer."""


class _Pick(BaseModel):
    option: _Option


class _NamedPick(_Pick):
    name: str


async def choose_candidate(
    model: Model, words: str, candidates: Sequence[Candidate], seconds: float
) -> Chosen:
    """Raises nothing."""
    if not candidates:
        return Chosen(None, None, 0)
    head = [f"Request: {_one_line(words, 500)}", f"Page: {_one_line(candidates[0].name, 100)}"]
    options = [f"{_one_line(one.label, 100)}: {_sample(one.values, one.lines)}" for one in candidates]
    return _chosen(await _ask(model, _NamedPick, "choose_candidate.md", head, options, seconds), len(options))


async def choose_repair(model: Model, baseline: Reading, options: Sequence[Repair], seconds: float) -> Chosen:
    """Raises nothing."""
    if not options:
        return Chosen(None, None, 0)
    head = [f"Before: {_sample(baseline.values, baseline.lines)}"]
    samples = [_sample(option.values, option.lines) for option in options]
    return _chosen(await _ask(model, _Pick, "choose_repair.md", head, samples, seconds), len(options))


async def _ask(
    model: Model, shape: type[Output], prompt: str, head: list[str], options: list[str], seconds: float
) -> Answer[Output]:
    lettered = [f"Option {letter}: {option}" for letter, option in zip(_LETTERS, options, strict=False)]
    return await ask(
        model,
        shape,
        noun="choice",
        instructions=(files("wakeful.watcher.proposing") / prompt).read_text(encoding="utf-8"),
        message=fenced("\n".join([*head, *lettered]), token_hex(4)),
        seconds=seconds,
    )


def _chosen(answer: Answer[_Pick] | Answer[_NamedPick], count: int) -> Chosen:
    pick = answer.result
    if isinstance(pick, str):
        return Chosen(None, None, answer.cost, pick)
    if pick.option not in _LETTERS[:count]:
        return Chosen(None, None, answer.cost)
    name = _one_line(pick.name, _LONGEST_NAME) if isinstance(pick, _NamedPick) else ""
    return Chosen(_LETTERS.index(pick.option), name or None, answer.cost)


def _sample(values: Mapping[str, str], lines: Iterable[str]) -> str:
    items = (f"{key} = {value}" for key, value in values.items()) if values else lines
    return "; ".join(_one_line(item, 80) for item in islice(items, _ITEMS_SHOWN))


def _one_line(text: str, length: int) -> str:
    return clipped("".join(filter(str.isprintable, " ".join(text.split()))), length)
