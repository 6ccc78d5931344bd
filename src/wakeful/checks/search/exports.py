"""An export of Search Console's Performance report: its zip, or one CSV file."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from wakeful.checks.search.columns import NoFigures
from wakeful.checks.search.figures import Figures, Kind
from wakeful.checks.search.tables import read_table
from wakeful.errors import Invalid
from wakeful.prose import clipped, listed

MOST_BYTES = 20 * 2**20
"""Of the file, and of what a zip unpacks to."""
_MOST_FILES = 100
_TOO_LARGE = f"larger than the limit of {MOST_BYTES // 2**20} MiB."
_WHAT_TO_EXPORT = (
    "In Search Console, open Performance, choose Export and Download CSV, "
    "and use that zip, or its Queries.csv or Pages.csv."
)


def read_export(name: str, content: bytes) -> Figures:
    """Columns say what a file holds. Its name, which differs by language, is only for errors."""
    try:
        if len(content) > MOST_BYTES:
            raise Invalid(f"It is {_TOO_LARGE}")
        return _read_zip(content) if content.startswith(b"PK") and b"\0" in content else read_table(content)
    except Invalid as fault:
        raise Invalid(f"{clipped(name, 100)} cannot be used. {fault} {_WHAT_TO_EXPORT}") from None


def _read_zip(content: bytes) -> Figures:
    found: dict[Kind, tuple[str, Figures]] = {}
    names = []
    for name, table in _files(content):
        names.append(name)
        try:
            figures = read_table(table)
        except NoFigures:
            continue
        except Invalid as fault:
            raise Invalid(f"See {name} in it. {fault}") from None
        kind = figures.now[0].kind
        first, same = found.setdefault(kind, (name, figures))
        if same != figures:
            raise Invalid(f"It has two tables of one kind, {first} and {name}. Give one export at a time.")
    if not found:
        holds = f": only {listed(names[:8])}" if names else ""
        raise Invalid(f"It holds no CSV file with figures by query or page{holds}.")
    return Figures.joined([figures for _, (_, figures) in sorted(found.items())])


def _files(content: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                raise Invalid("It is a spreadsheet's workbook, and only CSV is read.")
            tables = [entry for entry in archive.infolist() if _is_a_table(PurePosixPath(entry.filename))]
            if len(tables) > _MOST_FILES:
                raise Invalid(f"It holds more than {_MOST_FILES} files.")
            if sum(entry.file_size for entry in tables) > MOST_BYTES:
                raise Invalid(f"Unpacked, it is {_TOO_LARGE}")
            for entry in tables:
                # zipfile unpacks the other methods without a bound, whatever size the entry declares.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError
                with archive.open(entry) as file:
                    yield clipped(entry.filename, 100), file.read(entry.file_size + 1)
    except Invalid:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise Invalid("It is a zip that is damaged, locked or packed in an unusual way.") from None


def _is_a_table(path: PurePosixPath) -> bool:
    return path.suffix.lower() in (".csv", ".tsv") and not path.name.startswith("._")
