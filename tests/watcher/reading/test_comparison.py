import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.watcher.reading.pages import change, reading, spec_of
from wakeful.watcher.reading.comparison import compare, resemblance
from wakeful.watcher.reading.readings import Missing, Reading

WORDS = st.sampled_from(["Adze", "Saw", "Awl", "Oak"])
TREES = st.recursive(
    st.tuples(WORDS, st.just([])), lambda inner: st.tuples(WORDS, st.lists(inner, max_size=4))
)


def listing(tree, arrange=list):
    word, children = tree
    return f"{word}<ul>{''.join(f'<li>{listing(child, arrange)}</li>' for child in arrange(children))}</ul>"


def test_the_diff_has_only_the_real_change_and_a_little_context():
    found = change(
        "<p>Far<p>Top<p>1 day ago<ul><li>Adze<li>Saw<li>Awl</ul><p>Open daily<p>In stock",
        "<p>Far<p>Top<p>2 days ago<ul><li>Awl<li>Adze<li>Saw</ul><p>Open<p>daily<p>Sold out now",
    )
    assert (found.diff, found.added, found.removed) == ("  Open\n  daily\n- In stock\n+ Sold out now", 1, 1)


def test_a_card_that_moves_and_changes_shows_only_its_change():
    card = "<div class=card><h3>{}</h3><p>{}</p></div>".format
    found = change(card("A", "$1") + card("B", "$2"), card("B", "$3") + card("A", "$1"))
    assert found.diff.split("\n")[-2:] == ["- $2", "+ $3"]
    assert (found.added, found.removed) == (1, 1)


def test_a_long_diff_is_cut_and_shows_both_sides():
    found = change(*("".join(f"<p>{word} line number {n}" for n in range(3000)) for word in ("Old", "Newer")))
    assert (found.added, found.removed) == (3000, 3000)
    assert len(found.diff) < 20_100
    assert "- Old line number 0" in found.diff and "+ Newer line number 0" in found.diff
    assert found.diff.endswith("more changed lines")


def test_a_long_line_is_shown_where_it_differs():
    assert "Shut" in change("word " * 5000 + "Open", "word " * 5000 + "Shut").diff


def test_another_form_is_a_change_of_content():
    assert compare(Reading("html", "Terms"), Reading("pdf", "Terms"), spec_of()).kind == "content"


def test_a_redesign_that_takes_every_price_is_no_news():
    extract = {"plans": {"each": "li", "fields": {"name": "b", "monthly": "i", "seats": "u"}}}
    before = "<li><b>Lite</b><i>$5</i><u>1</u><li><b>Pro</b><i>$9</i><u>5</u>"
    with pytest.raises(Missing, match="monthly"):
        change(
            before,
            before.replace("i>$", "i><em>$").replace("<i>", "").replace("</i>", "</em>"),
            extract=extract,
        )


def test_resemblance_is_the_share_of_common_words():
    same = reading("a b c d")
    assert [resemblance(same, reading(text)) for text in ("d c b a", "a b x y", "x")] == [1, 0.5, 0]


@given(TREES, st.randoms(use_true_random=False))
def test_no_order_of_nested_lists_is_a_change(tree, random):
    assert change(listing(tree), listing(tree, lambda items: random.sample(items, len(items)))) is None


@given(TREES, TREES)
def test_other_words_are_always_a_change(first, second):
    before, after = (sorted(reading(listing(tree)).lines) for tree in (first, second))
    assert before == after or change(listing(first), listing(second)) is not None
