"""The `wakeful` command."""

import sys
from io import BufferedWriter, FileIO, TextIOWrapper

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
    # Under PYTHONUNBUFFERED, Python drops the rest of a long write to a pipe when a signal interrupts it.
    if isinstance(raw := getattr(sys.stdout, "buffer", None), FileIO):
        whole = BufferedWriter(FileIO(raw.fileno(), "w", closefd=False))
        sys.stdout = TextIOWrapper(whole, sys.stdout.encoding, sys.stdout.errors, line_buffering=True)
    try:
        app(prog_name="wakeful")
    except WakefulError as error:
        print(f"wakeful: {error}", file=sys.stderr)
        sys.exit(2)
