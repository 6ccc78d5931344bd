"""The `wakeful` command."""

import sys

import typer

from wakeful.cli.check import check
from wakeful.errors import WakefulError

app = typer.Typer(
    help="Self-hosted agents that wake up on their own.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _commands() -> None:
    """Without this, Typer would make a lone command the whole program."""


app.command()(check)


def main() -> None:
    try:
        app(prog_name="wakeful")
    except WakefulError as error:
        print(f"wakeful: {error}", file=sys.stderr)
        sys.exit(2)
