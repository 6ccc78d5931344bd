import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.changes.diffs import hunks_by_file, readable
from wakeful.changes.edits import created, deleted, replaced
from wakeful.changes.proposals import as_a_title
from wakeful.errors import Invalid

AROUND = st.lists(st.sampled_from([b"a", b"\n", b"\r\n", b"\xe9", b"\xc3\xa9", b"\xef\xbb\xbf"])).map(
    b"".join
)


@given(AROUND, st.sampled_from([b"\n", b"\r\n"]), AROUND)
def test_no_byte_outside_the_old_text_changes(before, line_end, after):
    assert replaced("X\nY", "Z", before + b"X" + line_end + b"Y" + after) == before + b"Z" + after


def test_new_lines_end_as_the_files_do():
    assert replaced("a\nb", "é\nc\nd", b"\xef\xbb\xbfa\r\nb\r\n") == "\ufeffé\r\nc\r\nd\r\n".encode()
    assert replaced("a\r\n", "b\r\nc\r\n", b"a\n") == b"b\nc\n"


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda: replaced("a", "é", b"a \xe9"), "only ASCII"),
        (lambda: replaced("a", "b", "a".encode("utf-16")), "not UTF-8"),
        (lambda: replaced("aa", "b", b"aaa"), "more than once"),
        (lambda: replaced("We bake bred", "b", b"Hi\nWe bake bread\n"), "nearest line is: We bake bread"),
        (lambda: replaced("a", "b", None), "no such file"),
        (lambda: replaced("a", "\0", b"a"), "NUL"),
        (lambda: created("a", b"A whole page"), "This file exists"),
        (lambda: deleted(None), "no such file"),
    ],
)
def test_an_edit_that_would_do_harm_says_how_to_try_again(edit, words):
    with pytest.raises(Invalid, match=words):
        edit()


def test_a_diff_hides_nothing():
    patch = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-é\r\n+diff --git \u202e\u200b\x1b\rx\n"

    assert hunks_by_file(readable(patch.encode() + b"+\xe9\ndiff --git a/b b/b\nnew file mode 100644\n")) == [
        "@@ -1 +1 @@\n-é\n+diff --git ⟨U+202E⟩⟨U+200B⟩⟨U+001B⟩⟨U+000D⟩x\n+\\xe9",
        "",
    ]


def test_a_title_is_no_trailer():
    assert as_a_title("Fix\n\nWakeful-Routine: rtn_1") == "Fix Wakeful-Routine: rtn_1"
    assert as_a_title(" Wakeful-Routine: rtn_1") == "Wakeful-Routine rtn_1"
    assert as_a_title("fix: a link") == "fix: a link"
