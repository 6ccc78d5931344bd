"""CSV for spreadsheets, in which no cell can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from starlette.responses import Response

from wakeful.prose import clipped

_CELL_CHARACTERS = 30_000
"""Excel holds 32,767."""
# Where lists are written with semicolons, Excel starts a cell after each, whatever the quotes say.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def sheet(name: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(heads)
    writer.writerows(map(_cell, row) for row in rows)
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    return Response(
        text.getvalue().encode("utf-8-sig", "replace"),
        media_type="text/csv",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )


def _cell(value: object) -> str:
    line = " ".join(_CONTROL.sub(" ", str(value)).split())
    return clipped(_FORMULA.sub("'", line), _CELL_CHARACTERS)
