from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.triggers.scoring import Score, score

# Twentieths make ties, and land exactly on the thresholds.
PROBABILITIES = st.floats(0, 1) | st.integers(0, 20).map(lambda twentieths: twentieths / 20)
PAIRS = st.lists(st.tuples(st.none() | PROBABILITIES, st.booleans()), max_size=40)
SIDES = st.lists(PROBABILITIES, min_size=5, max_size=20)


def pairs(yes, no):
    return [(one, True) for one in yes] + [(one, False) for one in no]


def test_a_score_counts_what_the_engine_would_have_done():
    assert score(pairs(yes=[0.9, 0.7, 0.35, 0.1, None], no=[0.8, 0.5, 0.2, 0.0])) == Score(
        count=9,
        yes=5,
        no=4,
        unanswered=1,
        auc=10 / 16,
        missed_yes=1 / 5,
        unsure=3 / 9,
        false_starts=1 / 4,
        suggested_threshold=None,
    )


def test_no_cases_have_no_auc_and_no_errors():
    empty = score([])
    assert (empty.count, empty.auc, empty.missed_yes, empty.unsure, empty.false_starts) == (0, None, 0, 0, 0)


def test_a_lower_threshold_turns_unsure_into_matched():
    lenient = score(pairs(yes=[0.6], no=[0.5]), threshold=0.5)
    assert (lenient.unsure, lenient.false_starts) == (0, 1)


@given(PAIRS)
def test_auc_is_the_share_of_pairs_in_the_right_order(cases):
    yes, no = ([one for one, answer in cases if one is not None and answer is side] for side in (True, False))
    wins = [1 if high > low else 0.5 if high == low else 0 for high in yes for low in no]
    assert score(cases).auc == (pytest.approx(sum(wins) / len(wins)) if wins else None)


@given(PAIRS, st.booleans())
def test_an_unanswered_case_is_unsure_and_never_missed(cases, answer):
    before, after = score(cases), score([*cases, (None, answer)])
    assert round(after.unsure * after.count) == round(before.unsure * before.count) + 1
    assert round(after.missed_yes * after.yes) == round(before.missed_yes * before.yes)
    assert (after.auc, after.suggested_threshold) == (before.auc, before.suggested_threshold)


@given(SIDES, SIDES)
def test_no_threshold_parts_yes_from_no_better_than_the_suggested_one(yes, no):
    def parted(threshold):
        matched = [Fraction(sum(one >= threshold for one in side), len(side)) for side in (yes, no)]
        return matched[0] - matched[1]

    suggested = score(pairs(yes, no)).suggested_threshold
    assert 0.35 <= suggested <= 0.95
    assert parted(suggested) == max(parted(twentieths / 20) for twentieths in range(7, 20))


@pytest.mark.parametrize(
    ("yes", "no", "suggested"), [(0.99, 0.01, 0.7), (0.52, 0.1, 0.5), (0.99, 0.82, 0.85)]
)
def test_the_suggestion_moves_from_the_default_only_as_far_as_it_must(yes, no, suggested):
    assert score(pairs([yes] * 5, [no] * 5)).suggested_threshold == suggested
