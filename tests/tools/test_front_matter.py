from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.changes import edits
from wakeful.errors import Invalid
from wakeful.sources.git.documents import read_document, text_of
from wakeful.tools.front_matter import kept_readable, with_field


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\ntitle: T\n---\nText", '---\ntitle: T\ndescription: "A: é"\n---\nText'),
        ("---\n---\nText", '---\ndescription: "A: é"\n---\nText'),
        ("---\ndescription: >\n  Old\n  words\nb: 1\n---\n", '---\ndescription: "A: é"\nb: 1\n---\n'),
        ("\ufeff---\r\na: 1\r\n---\r\nText", '\ufeff---\r\na: 1\r\ndescription: "A: é"\r\n---\r\nText'),
        (
            "+++\na = 1\n[b]\ndescription = 2\n+++\n",
            '+++\na = 1\ndescription = "A: é"\n[b]\ndescription = 2\n+++\n',
        ),
    ],
)
def test_a_field_is_set_and_no_other_line_changes(before, after):
    assert with_field("description", "A: é", before.encode()).decode() == after


@given(
    st.text("ab:#\"'\\-[{é", min_size=1), st.sampled_from(["---\na: b\n---\nText", "+++\na = 'b'\n+++\nText"])
)
def test_any_words_stay_words(words, before):
    after = read_document(text_of(with_field("title", words, before.encode())))
    assert after == {"a": "b", "title": words, "body": "Text"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("Tea", "Tea: hot: now", "would break"), ("---\ntitle: Tea\n---\n", "", "would remove")],
)
def test_an_edit_that_breaks_front_matter_is_refused(old, new, cause):
    edit, before = partial(edits.replaced, old, new), b"---\ntitle: Tea\n---\nText"
    with pytest.raises(Invalid, match=cause):
        kept_readable("a.md", edit)(before)
    assert kept_readable("a.txt", edit)(before) != before
