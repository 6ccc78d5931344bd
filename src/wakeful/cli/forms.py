"""A question, an approval or a change, in a terminal."""

import json
from typing import Any

import typer

from wakeful.cli.terminal import printable, printable_lines

Need = dict[str, Any]

_VERDICTS = {"y": "approve", "yes": "approve", "n": "deny", "no": "deny"}


def show(need: Need) -> None:
    detail = need["detail"]
    typer.secho(f"? {printable(need['title'])}", fg="yellow", bold=True)
    if need["kind"] == "approval":
        # In full and as JSON, so that nothing in an argument can hide or pass for another.
        arguments = detail["arguments"].items()
        lines = [
            detail["reason"],
            *(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in arguments),
        ]
    elif need["kind"] == "change":
        typer.echo(printable_lines(detail["diff"]))
        lines = [f"Review it in the app, at /changes/{detail['changeId']}"]
    else:
        lines = [
            f"{number}. {option}{' (recommended)' if option == detail['recommendation'] else ''}"
            for number, option in enumerate(detail["options"], 1)
        ]
    for line in filter(None, lines):
        typer.echo(f"    {printable(line)}")


def ask(need: Need) -> str | None:
    """None if the person leaves it for later."""
    if need["kind"] == "change":
        return None
    try:
        return _verdict() if need["kind"] == "approval" else _choice(need["detail"]["options"])
    except (EOFError, KeyboardInterrupt):
        print()
        return None


def _verdict() -> str | None:
    while typed := input("Approve? y, n, or Enter for later: ").strip().lower():
        if typed in _VERDICTS:
            return _VERDICTS[typed]
    return None


def _choice(options: list[str]) -> str | None:
    typed = input("A number, your own words, or Enter for later: ").strip()
    return {str(number): option for number, option in enumerate(options, 1)}.get(typed, typed or None)
