from html import escape

from hypothesis import given
from hypothesis import strategies as st

from wakeful.fetch.text import page_text


def test_blocks_become_lines_and_inline_markup_joins_up():
    html = "<h1>Pri<b>ces</b></h1><div>From\n  <i>$5</i><p>a month</p>only<br>now</div><ul><li>A<li>B</ul>"
    assert page_text(html).splitlines() == ["Prices", "From $5", "a month", "only", "now", "A", "B"]


def test_a_table_row_is_one_line_and_code_keeps_its_lines():
    html = "<table><tr><th>Lite<td>$5<tr><th>Pro<td>$9</table><pre>a = <b>1</b>\nb = 2</pre>c\nd"
    assert page_text(html).splitlines() == ["Lite $5", "Pro $9", "a = 1", "b = 2", "c d"]


def test_what_no_reader_sees_is_left_out():
    html = "<title>T</title>Seen<script>x</script><div hidden><style>y</style><p hidden>z</p></div><!-- c -->"
    assert page_text(html) == "Seen"
    assert page_text("<body hidden>Nothing") == page_text("") == page_text("<frameset></frameset>") == ""


@given(st.lists(st.text("ab<>&é'", min_size=1)), st.sampled_from(["p", "div", "li", "h2"]))
def test_each_block_gives_back_its_own_words(lines, tag):
    assert page_text("".join(f"<{tag}> {escape(line)}\n</{tag}>" for line in lines)).splitlines() == lines
