"""Prints a turn once and in order, though its words arrive twice: piece by piece, and then as messages."""

from typing import Any

import typer

from wakeful.cli.terminal import printable, printable_lines
from wakeful.prose import clipped

Message = dict[str, Any]

_DETAIL_CHARACTERS = 500


class Transcript:
    def __init__(self, *, is_silent: bool) -> None:
        self._is_silent = is_silent
        self._printed: set[str] = set()
        self._streaming = ""
        self._streamed: list[str] = []

    @property
    def is_streaming(self) -> bool:
        return bool(self._streaming)

    def stream(self, piece: str) -> None:
        self._streaming += piece
        self._write(printable_lines(piece))

    def end_stream(self) -> None:
        if self._streaming:
            self._streamed.append(_squeezed(self._streaming))
            self._streaming = ""
            self._write("\n")

    def catch_up(self, messages: list[Message]) -> None:
        """Stops at a tool that still runs, and at a reply whose pieces are still on their way."""
        for message in self._new(messages):
            is_running = message["card"] and message["card"]["state"] == "running"
            if is_running or (message["kind"] == "reply" and not self._was_streamed(message)):
                return
            self._print(message)

    def finish(self, messages: list[Message]) -> None:
        for message in self._new(messages):
            self._print(message)
        self.end_stream()

    def _new(self, messages: list[Message]) -> list[Message]:
        return [message for message in messages if message["id"] not in self._printed]

    def _was_streamed(self, reply: Message) -> bool:
        # The server ends a reply that was cut short with an ellipsis.
        return (
            _squeezed(reply["text"]) in self._streamed
            or _squeezed(reply["text"].removesuffix("…")) in self._streamed
        )

    def _print(self, message: Message) -> None:
        self._printed.add(message["id"])
        if message["card"]:
            self.end_stream()
            self._write(_card(message["card"]))
        elif message["kind"] == "reply" and self._was_streamed(message):
            self._streamed.pop(0)
        elif message["kind"] == "reply":
            text, begun = message["text"].strip(), self._streaming.strip()
            if begun and text.startswith(begun):
                text = message["text"].lstrip()[len(self._streaming.lstrip()) :]
                self._streaming = ""
            self.end_stream()
            self._write(f"{printable_lines(text)}\n")

    def _write(self, text: str) -> None:
        if not self._is_silent:
            typer.echo(text, nl=False)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _card(card: dict[str, Any]) -> str:
    state = "" if card["state"] == "done" else f" ({card['state']})"
    title = typer.style(f"* {printable(card['title'])}{state}", fg="red" if state else "cyan")
    details = (
        printable(clipped(f"{label}: {text}", _DETAIL_CHARACTERS)) for label, text in card["details"].items()
    )
    return "".join([f"{title}\n", *(f"    {detail}\n" for detail in details)])
