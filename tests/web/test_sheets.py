import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from wakeful.web.sheets import sheet


def test_excel_gets_a_byte_order_mark_and_whole_words():
    body = sheet("pages", ["Page", "Count"], [['Café, "日本"\nmenu', 3], ["=1+1", "a-b"]]).body
    assert body.decode() == '\ufeffPage,Count\r\n"Café, ""日本"" menu",3\r\n\'=1+1,a-b\r\n'


@given(st.lists(st.text('=+-@;,"a \t\r\n\x00\uff1d', max_size=8), min_size=1, max_size=3))
def test_no_cell_is_a_formula_whichever_separator_the_reader_expects(cells):
    text = sheet("pages", ["Page"], [cells]).body.decode("utf-8-sig")
    for separator in ",;":
        _, row = csv.reader(io.StringIO(text), delimiter=separator)
        assert not [cell for cell in row if re.match(r"\s*[=+\-@\uff1d]", cell)]
