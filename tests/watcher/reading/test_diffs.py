from tests.watcher.reading.pages import reading, spec_of
from wakeful.watcher.reading.diffs import word_diff


def diff(before, after):
    return word_diff(reading(before), reading(after), spec_of())


def test_an_edited_line_is_one_row_and_noise_is_context():
    found = diff(
        "<p>1 day ago<p>The adze is in stock here", "<p>2 days ago<p>The adze is sold out here<p>New"
    )
    edited = [("same", "The adze is "), ("removed", "in stock"), ("added", "sold out"), ("same", " here")]
    assert found == ([[[("same", "2 days ago")], edited, [("added", "New")]]], 0)


def test_changes_that_are_far_apart_are_separate_hunks():
    middle = "".join(f"<p>Line {n}" for n in range(9))
    assert [len(hunk) for hunk in diff(f"<p>A{middle}<p>B", f"<p>C{middle}<p>D").hunks] == [4, 4]


def test_what_is_past_the_limit_is_counted():
    found = diff("<p>Old" * 1000, "<p>Newer" * 1000)
    assert (len(found.hunks[0]), found.left_out) == (500, 1500)
    assert {piece.kind for row in found.hunks[0] for piece in row} == {"added", "removed"}
