"""`wakeful check`: run checks once, with no server."""

import gc
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from wakeful.checks.registry import CHECKS, known_checks, on_the_site
from wakeful.checks.search.figures import Figures
from wakeful.checks.site import MAX_PAGES, Site
from wakeful.cli.terminal import printable
from wakeful.errors import WakefulError

if TYPE_CHECKING:
    from wakeful.checks.snapshots import Difference


class Format(StrEnum):
    text = "text"
    json = "json"
    html = "html"
    sarif = "sarif"


def check(
    url: Annotated[str, typer.Argument(help="The site, or a folder of it.", metavar="URL")],
    only: Annotated[
        str, typer.Option(help=f"Some of: {', '.join(on_the_site(CHECKS))}.", metavar="A,B")
    ] = "",
    max_pages: Annotated[
        int, typer.Option(help="Stop after this many pages.", min=1, metavar="N")
    ] = MAX_PAGES,
    external: Annotated[bool, typer.Option(help="Try links to other hosts.")] = True,
    output: Annotated[Format, typer.Option("--format", help="How to print the findings.")] = Format.text,
    search_console: Annotated[
        Path | None,
        typer.Option(
            help="An export of Search Console: zip or CSV.", metavar="FILE", exists=True, dir_okay=False
        ),
    ] = None,
) -> None:
    """Check a site once. Exits 0 with no errors, 1 with errors, and 2 if it could not check."""
    # The command is short-lived, and looking for cycles among the objects that it keeps is wasted time.
    gc.set_threshold(200_000)
    from wakeful.checks.findings import OUTAGE
    from wakeful.checks.inspect import inspect, run_to_its_end
    from wakeful.fetch.urls import host_of, site_url
    from wakeful.settings import Settings

    names = known_checks([name.strip() for name in only.split(",") if name.strip()]) or on_the_site(CHECKS)
    for name in set(names) - set(on_the_site(names)):
        raise WakefulError(f"The check {name} needs a project. Run it as a routine, under `wakeful serve`.")
    url = site_url(url)
    settings = Settings.load()
    allowed = settings.allow_private | {host_of(url)}
    search = _figures_in(search_console) if search_console else None
    site = Site(url, max_pages, external, allow_private=allowed, chromium=settings.chromium, search=search)
    with _progress_bar() as on_progress:
        difference, _ = run_to_its_end(inspect(site, names, None, on_progress))

    if difference.blocked:
        raise WakefulError(printable(difference.blocked))
    for finding in difference.new:
        if finding.rule == OUTAGE:
            raise WakefulError(printable(f"{finding.message} {finding.evidence} {finding.fix}"))
    # A site's words need not fit the terminal's encoding.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="replace")
    for piece in _written(output, difference, names, url):
        typer.echo(piece, nl=False)
    typer.echo()
    raise typer.Exit(int(any(finding.severity == "error" for finding in difference.new)))


def _figures_in(path: Path) -> Figures:
    from wakeful.checks.search.exports import MOST_BYTES, read_export

    with path.open("rb") as file:
        return read_export(path.name, file.read(MOST_BYTES + 1))


def _written(output: Format, difference: "Difference", names: list[str], url: str) -> Iterable[str]:
    match output:
        case Format.text:
            from wakeful.cli.formats.text import as_text

            return [as_text(difference, names)]
        case Format.html:
            from wakeful.cli.formats.html import as_html

            return [as_html(difference, names, url, datetime.now(UTC).astimezone())]
        case Format.sarif:
            from wakeful.cli.formats.sarif import as_sarif

            return _as_json(as_sarif(difference, url))
        case Format.json:
            report = {
                "pages": difference.pages,
                "capped": difference.capped,
                "findings": difference.new,
                "unverified": difference.unverified,
            }
            return _as_json(report)


def _as_json(report: object) -> Iterator[str]:
    """A piece at a time, since a large site's report lists millions of addresses."""
    tokens = json.JSONEncoder(indent=2, default=lambda finding: finding.to_json()).iterencode(report)
    while piece := "".join(islice(tokens, 10_000)):
        yield piece


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("Checking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, known: bar.update(task, completed=done, total=known)
