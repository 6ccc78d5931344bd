"""`wakeful chat`."""

import os
import stat
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Exit, Option

from wakeful.cli.options import Data, ProjectName, Token, Url
from wakeful.cli.terminal import printable
from wakeful.errors import Invalid, WakefulError

if TYPE_CHECKING:
    from wakeful.cli.conversation import Conversation

LONGEST_MESSAGE = 50_000


def chat(
    message: Annotated[
        str | None,
        Argument(metavar="[MESSAGE]", help="Piped text follows it. With neither, a session begins."),
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="An agent's or a chat's name or id. Default: a new chat.")
    ] = None,
    project: ProjectName = None,
    as_json: Annotated[bool, Option("--json", help="Print the turn's messages.")] = False,
    data: Data = None,
    url: Url = None,
    token: Token = None,
) -> None:
    """Talk to an agent. Exits 0 with an answer, 1 if it waits for approval, and 2 if it failed."""
    from wakeful.cli.client import Client
    from wakeful.cli.conversation import Conversation
    from wakeful.settings import Settings

    is_at_a_terminal = sys.stdin is not None and sys.stdin.isatty()
    text = None if message is None and is_at_a_terminal and not as_json else _whole_message(message)
    client = Client.find(Settings.load(data=data, url=url, token=token))
    project_id = client.project_id(project)
    agent_id = client.agent_id(project_id, agent) if agent else None
    # A model's words need not fit the terminal's encoding.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="replace")
    conversation = Conversation(client, project_id, agent_id, can_ask=is_at_a_terminal, as_json=as_json)
    if text is None:
        _converse(conversation)
    else:
        raise Exit(conversation.say(text))


def _whole_message(message: str | None) -> str:
    piped = ""
    if sys.stdin is not None:
        # Not any input but a terminal: the socket that a service is given may never end.
        mode = os.fstat(sys.stdin.fileno()).st_mode
        if stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or (message is None and stat.S_ISSOCK(mode)):
            cast(TextIOWrapper, sys.stdin).reconfigure(errors="replace")
            piped = sys.stdin.read(LONGEST_MESSAGE + 1)
    text = "\n\n".join(filter(None, [message, piped]))
    if len(text) > LONGEST_MESSAGE:
        raise Invalid(f"A message has at most {LONGEST_MESSAGE:,} characters. Shorten it.")
    if not text.strip():
        raise Invalid(
            'There is no message. Give one, as in `wakeful chat "What changed today?"`, or pipe it in.'
        )
    return text


def _converse(conversation: "Conversation") -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 - It gives `input` editing and history.

    print("Ctrl+C stops a reply, and Ctrl+D leaves.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if text := input("\n> ").strip():
                try:
                    conversation.say(text)
                except WakefulError as error:
                    print(f"wakeful: {printable(str(error))}", file=sys.stderr)
    print()
