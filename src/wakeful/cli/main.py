"""The `wakeful` command."""

import sys

import typer

from wakeful.cli.chat import chat
from wakeful.cli.check import check
from wakeful.cli.doctor import doctor
from wakeful.cli.emit import emit
from wakeful.cli.judge import judge
from wakeful.cli.login import login
from wakeful.cli.serve import serve
from wakeful.errors import WakefulError

app = typer.Typer(
    help="Self-hosted agents that wake up on their own.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, chat, check, emit, login, doctor):
    app.command()(command)
app.add_typer(judge, name="judge")


def main() -> None:
    try:
        app(prog_name="wakeful")
    except WakefulError as error:
        print(f"wakeful: {error}", file=sys.stderr)
        sys.exit(2)
