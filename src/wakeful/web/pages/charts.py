"""The course of numbers as step lines. Places are per cent of the plot, from its top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from wakeful.checks.findings import SEVERITIES
from wakeful.routines.findings.trends import Tally
from wakeful.watcher.history import Point

_MOST_DOTS = 40
_STEPS = 3


class Tick(NamedTuple):
    y: float
    label: str


class Dot(NamedTuple):
    x: float
    y: float
    point: Point


@dataclass(frozen=True)
class Chart:
    currency: str | None
    start: datetime
    end: datetime
    ticks: list[Tick]
    path: str
    dots: list[Dot]
    lowest: Point
    highest: Point
    has_other_currency: bool


def chart_of(points: Sequence[Point], until: datetime) -> Chart:
    """The last point must be a number. One axis has one currency, so a price in an earlier one is a gap."""
    currency = points[-1].currency
    numbers = {
        place: point.number
        for place, point in enumerate(points)
        if point.number is not None and point.currency == currency
    }
    lowest, highest = (choose(numbers, key=numbers.__getitem__) for choose in (min, max))
    marks = _marks(numbers[lowest], numbers[highest])
    start, end = points[min(numbers)].at, max(until, points[-1].at)

    def x_of(place: int) -> float:
        if place == len(points) or start == end:
            return 100
        return round(100 * ((points[place].at - start) / (end - start)), 2)

    def y_of(number: float) -> float:
        return round(100 * ((marks[-1] - number) / (marks[-1] - marks[0])), 2)

    dots, path = [], ""
    for place, number in numbers.items():
        dots.append(dot := Dot(x_of(place), y_of(number), points[place]))
        path += f"V{dot.y:g}" if place - 1 in numbers else f"M{dot.x:g} {dot.y:g}"
        path += f"H{x_of(place + 1):g}"
    return Chart(
        currency=currency,
        start=start,
        end=end,
        ticks=[Tick(y_of(mark), _label(mark, marks[1] - marks[0])) for mark in marks],
        path=path,
        dots=dots if len(dots) <= _MOST_DOTS else dots[-1:],
        lowest=points[lowest],
        highest=points[highest],
        has_other_currency=any(one.number is not None and one.currency != currency for one in points),
    )


class Trend(NamedTuple):
    tallies: Sequence[Tally]
    ticks: list[Tick]
    paths: dict[str, str]
    """By severity."""


def trend_of(tallies: Sequence[Tally]) -> Trend:
    """Oldest first. The axis starts at nought, and has only whole numbers."""
    counts: dict[str, list[int]] = {name: [getattr(one, name) for one in tallies] for name in SEVERITIES}
    marks = _marks(0, max(_STEPS, *map(max, counts.values())))
    start, span = tallies[0].at, tallies[-1].at - tallies[0].at
    places = [round(100 * ((one.at - start) / span), 2) if span else 0 for one in tallies]

    def y_of(count: float) -> float:
        return round(100 * (1 - count / marks[-1]), 2)

    def path_of(line: Sequence[int]) -> str:
        steps = "".join(f"H{x:g}V{y_of(count):g}" for x, count in zip(places[1:], line[1:], strict=True))
        return f"M0 {y_of(line[0]):g}{steps}H100"

    ticks = [Tick(y_of(mark), _label(mark, marks[1])) for mark in marks]
    return Trend(tallies, ticks, {name: path_of(line) for name, line in counts.items()})


def _marks(low: float, high: float) -> list[float]:
    """Round numbers, evenly spaced, from `low` or below to `high` or above."""
    if math.isclose(low, high, abs_tol=1e-12):
        margin = abs(high) / 10 if abs(high) > 1e-9 else 1
        low, high = low and low - margin, high + margin
    rough = (high - low) / _STEPS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next((power * times for times in (1, 2, 5) if power * times >= rough), power * 10)
    first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
    return [step * count for count in range(first, last + 1)]


def _label(mark: float, step: float) -> str:
    decimals = max(0, -math.floor(math.log10(step) + 0.01))
    return f"{mark:,.{decimals}f}" if abs(mark) < 1e12 else f"{mark:.6g}"
