"""One CSV file of an export, as Search Console wrote it or as a spreadsheet saved it again."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from w3lib.encoding import html_to_unicode

from wakeful.checks.search.columns import Columns, Metrics, NoFigures, columns_of, is_header
from wakeful.checks.search.figures import Figures, Row, summed
from wakeful.errors import Invalid
from wakeful.prose import clipped

MOST_ROWS = 100_000
_LINES_ABOVE_THE_HEADER = 30
_MOST_COLUMNS = 200
_WHOLE = re.compile(r"(\d{1,12}|\d{1,3}(?:[.,'\u2019\s]\d{2,3}){0,2}[.,'\u2019\s]\d{3})(?:[.,]00?)?")
_DECIMAL = re.compile(r"\d{1,3}(?:[.,]\d{1,20})?")
_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}")
_TOTAL = re.compile(r"(grand )?total[es]?|sum(me|a)?|gesamt\w*|totaal|razem|合計|", re.IGNORECASE)


def read_table(content: bytes) -> Figures:
    text = html_to_unicode(None, content)[1]
    if "\0" in text:
        raise NoFigures("It is not a CSV file or a zip.")
    try:
        header, lines = _below_the_header(text)
        columns = columns_of(header)
        periods: list[list[Row]] = [[] for _ in columns.periods]
        for number, cells in lines:
            if len(periods[0]) >= MOST_ROWS:
                raise Invalid(f"It has more than {MOST_ROWS:,} rows.")
            # A note under the table fills one cell.
            if cells != header and sum(map(bool, cells)) > 1:
                for rows, metrics in zip(periods, columns.periods, strict=True):
                    rows.append(_row(number, cells, header, columns, metrics))
    except csv.Error as error:
        raise Invalid(f"It cannot be read as CSV: {error}.") from None
    figures = Figures(*(summed(_without_a_total(rows)) for rows in periods))
    if not figures.now:
        raise NoFigures("It has no rows with impressions. Choose a longer period.")
    return figures


def _below_the_header(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        for cells in islice(reader, _LINES_ABOVE_THE_HEADER):
            if is_header(header := _trimmed(cells[:_MOST_COLUMNS])):
                return header, ((reader.line_num, _trimmed(row)) for row in reader if row)
    first = clipped(" ".join(text.lstrip("# -\r\n")[:200].partition("\n")[0].split()), 80)
    begins = f"It begins {first!r}, and has" if first else "It has"
    raise NoFigures(f"{begins} no columns of clicks and impressions in a language that Wakeful knows.")


def _trimmed(cells: Sequence[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _row(line: int, cells: list[str], header: list[str], columns: Columns, metrics: Metrics) -> Row:
    if len(cells) <= max(*metrics, columns.query or 0, columns.page or 0) or any(cells[len(header) :]):
        raise Invalid(f"Line {line:,} has {len(cells)} cells, and the header has {len(header)}.")

    def number(place: int, form: re.Pattern[str]) -> re.Match[str]:
        if match := form.fullmatch("0" if cells[place] in _NOTHING else cells[place]):
            return match
        value, name = clipped(cells[place], 40), clipped(header[place], 60)
        raise Invalid(f"Line {line:,} has {value!r} under {name!r}, which is not a number of that kind.")

    query, page = (None if place is None else cells[place] for place in (columns.query, columns.page))
    if page and not page.lower().startswith(("http://", "https://", "/")) and not _TOTAL.fullmatch(page):
        raise Invalid(f"Line {line:,} has {clipped(page, 60)!r} where a page's address should be.")
    clicks, impressions = (int(re.sub(r"\D", "", number(place, _WHOLE)[1])) for place in metrics[:2])
    position = float(number(metrics.position, _DECIMAL)[0].replace(",", "."))
    if impressions and not position and not _is_a_total(query, page):
        raise Invalid(f"Line {line:,} has impressions and no position.")
    return Row(query, page, clicks, impressions, position)


def _is_a_total(query: str | None, page: str | None) -> bool:
    return bool(_TOTAL.fullmatch((query or "") + (page or "")))


def _without_a_total(rows: Sequence[Row]) -> Iterator[Row]:
    """People also search for "total", so such a row must hold as much as all the others."""
    impressions = sum(row.impressions for row in rows)
    for row in rows:
        is_total = _is_a_total(row.query, row.page) and 2 * row.impressions >= impressions
        if not is_total and "" not in (row.query, row.page):
            yield row
