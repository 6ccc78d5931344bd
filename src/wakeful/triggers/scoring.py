"""How good a judge is, from its probabilities and the right answers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from pydantic import Field

from wakeful.shapes import Shape
from wakeful.triggers.judging import UNSURE_FROM, Verdict, verdict_for
from wakeful.triggers.rules import DEFAULT_THRESHOLD

# With fewer answers of either kind, the best threshold is an accident.
FEWEST_TO_SUGGEST = 5

_THRESHOLDS = [percent / 100 for percent in range(round(UNSURE_FROM * 100), 100, 5)]


class Score(Shape):
    count: int = Field(description="All the cases.")
    yes: int = Field(description="The cases whose right answer is yes.")
    no: int = Field(description="The cases whose right answer is no.")
    unanswered: int = Field(description="The cases with no usable answer. They count as unsure.")
    auc: float | None = Field(
        description="The chance that an answered yes case is rated above an answered no case. It needs both."
    )
    missed_yes: float = Field(description="The share of the yes cases that would start no run.")
    unsure: float = Field(description="The share of all cases whose run would be told to check first.")
    false_starts: float = Field(description="The share of the no cases that would count as matched.")
    suggested_threshold: float | None = Field(
        description=f"The one that best parts yes from no, given {FEWEST_TO_SUGGEST} answers of each."
    )


def score(pairs: Sequence[tuple[float | None, bool]], threshold: float = DEFAULT_THRESHOLD) -> Score:
    """Each pair is the judge's probability of yes, and the right answer."""
    yes = [probability for probability, answer in pairs if answer]
    no = [probability for probability, answer in pairs if not answer]
    rated_yes, rated_no = (sorted(one for one in side if one is not None) for side in (yes, no))
    return Score(
        count=len(pairs),
        yes=len(yes),
        no=len(no),
        unanswered=len(pairs) - len(rated_yes) - len(rated_no),
        auc=_auc(rated_yes, rated_no),
        missed_yes=_share(yes, "unmatched", threshold),
        unsure=_share(yes + no, "unsure", threshold),
        false_starts=_share(no, "matched", threshold),
        suggested_threshold=_best_threshold(rated_yes, rated_no),
    )


def _share(probabilities: Sequence[float | None], verdict: Verdict, threshold: float) -> float:
    return sum(verdict_for(one, threshold) == verdict for one in probabilities) / max(len(probabilities), 1)


def _auc(yes: Sequence[float], no: Sequence[float]) -> float | None:
    """Both are sorted. A tie counts as a half."""
    if not yes or not no:
        return None
    return sum(bisect_left(no, one) + bisect_right(no, one) for one in yes) / (2 * len(yes) * len(no))


def _best_threshold(yes: Sequence[float], no: Sequence[float]) -> float | None:
    """Youden's index over sorted probabilities. Of equally good thresholds, the nearest to the default."""
    if min(len(yes), len(no)) < FEWEST_TO_SUGGEST:
        return None

    def merit(threshold: float) -> tuple[int, float]:
        # Multiplied out to whole numbers, so that rounding breaks no tie.
        parted = bisect_left(no, threshold) * len(yes) - bisect_left(yes, threshold) * len(no)
        return parted, -abs(threshold - DEFAULT_THRESHOLD)

    return max(_THRESHOLDS, key=merit)
