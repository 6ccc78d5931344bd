from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from wakeful.watcher.reading.alignment import Gap, gaps

LINES = st.lists(st.sampled_from("aaabbcdefghij"), max_size=40)


@given(LINES, LINES, st.sampled_from([4, 10, 2000]))
def test_filling_the_gaps_gives_the_later_side(before, after, window):
    with patch("wakeful.watcher.reading.alignment._WINDOW", window):
        found = gaps(before, after)
    mended = list(before)
    for gap in reversed(found):
        mended[gap.before] = after[gap.after]
    assert mended == after
    assert gaps(before, before) == []


def test_a_long_insertion_in_a_long_text_is_one_gap():
    lines = [str(n) for n in range(10_000)]
    assert gaps(lines[:100] + lines[6000:], lines) == [Gap(slice(100, 100), slice(100, 6000))]
