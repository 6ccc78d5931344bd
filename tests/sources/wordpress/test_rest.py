import json

from hypothesis import given
from hypothesis import strategies as st

from wakeful.sources.wordpress.rest import json_in

ITEMS = st.lists(st.fixed_dictionaries({"id": st.integers(), "tags": st.just([]), "title": st.text()}))
NOISE = st.sampled_from(["", "\ufeff", "<b>Warning</b>: key [0] {x}<br />\n", 'Notice: [] {"a" in x.php\n'])


@given(ITEMS, NOISE, st.sampled_from(["", "\n<!-- cached -->"]))
def test_json_is_found_whatever_php_prints_around_it(items, before, after):
    assert json_in(f"{before}{json.dumps(items)}{after}".encode()) == items


@given(ITEMS.filter(bool), st.data())
def test_an_answer_that_was_cut_short_is_no_list(items, data):
    whole = json.dumps(items)
    assert json_in(whole[: data.draw(st.integers(0, len(whole) - 1))].encode()) is None
