"""A chat's turns, followed through the API."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import takewhile
from typing import Any

from wakeful.cli.client import Client
from wakeful.cli.forms import ask, show
from wakeful.cli.terminal import printable
from wakeful.cli.transcript import Message, Transcript
from wakeful.errors import WakefulError

_MARKDOWN_ESCAPE = re.compile(r"\\([^A-Za-z0-9\s])")


class Ending(IntEnum):
    """As exit codes."""

    ANSWERED = 0
    NEEDS_APPROVAL = 1
    STOPPED = 130


@dataclass
class Conversation:
    client: Client
    project_id: str
    agent_id: str | None
    """None until the first message, so that no empty chat is left behind."""
    can_ask: bool
    as_json: bool

    def say(self, text: str) -> Ending:
        """Send a message, and follow all that comes of it. Raises a `WakefulError` if the turn fails."""
        self.agent_id = (
            self.agent_id or self.client.call("POST", f"/projects/{self.project_id}/chats", {})["id"]
        )
        before = self.client.call("GET", f"{self._path}/messages?limit=1")["items"]
        since = before[0]["id"] if before else None
        transcript = Transcript(is_silent=self.as_json)
        try:
            ending = self._see_through(text, since, transcript)
        except KeyboardInterrupt:
            self._follow(
                partial(self.client.call, "POST", f"{self._path}/stop"), since, transcript, live=False
            )
            print("Stopped.", file=sys.stderr)
            ending = Ending.STOPPED
        messages = self._messages(since)
        if self.as_json:
            print(
                json.dumps({"agentId": self.agent_id, "messages": messages, "needs": self._needs(messages)})
            )
        # A notice that asks for nothing says why there is no answer.
        if messages and messages[-1]["kind"] in ("failure", "notice") and not messages[-1]["needId"]:
            raise WakefulError(printable(_MARKDOWN_ESCAPE.sub(r"\1", messages[-1]["text"])))
        return ending

    @property
    def _path(self) -> str:
        return f"/agents/{self.agent_id}"

    def _see_through(self, text: str, since: str | None, transcript: Transcript) -> Ending:
        send = partial(self.client.call, "POST", f"{self._path}/messages", {"text": text})
        while needs := self._needs(self._follow(send, since, transcript)):
            # A change is only shown, so a question comes before it.
            need = min(needs, key=lambda one: one["kind"] == "change")
            if not self.as_json:
                show(need)
            if (answer := ask(need) if self.can_ask and not self.as_json else None) is None:
                print(f"It waits under Needs you, as {need['id']}.", file=sys.stderr)
                return Ending.NEEDS_APPROVAL if need["kind"] == "approval" else Ending.ANSWERED
            send = partial(self.client.call, "POST", f"/needs-you/{need['id']}/answer", {"answer": answer})
        return Ending.ANSWERED

    def _follow(
        self, send: Callable[[], object], since: str | None, transcript: Transcript, *, live: bool = True
    ) -> list[Message]:
        """Until the agent has finished, or waits for a person."""
        with self.client.events(f"{self._path}/stream") as events:
            # The first event shows that the server is listening, so no piece of the reply is missed.
            next(events, None)
            send()
            for name, piece in events if self._is_answering() else ():
                if name == "changed" and not self._is_answering():
                    break
                if live and not transcript.is_streaming:
                    transcript.catch_up(self._messages(since))
                if live and name == "text":
                    transcript.stream(piece)
                elif live and name == "reset":
                    transcript.end_stream()
        messages = self._messages(since)
        transcript.finish(messages)
        return messages

    def _is_answering(self) -> bool:
        return bool(self.client.call("GET", self._path)["answering"])

    def _messages(self, since: str | None) -> list[Message]:
        """Oldest first, and without what the agent's routines have said meanwhile."""
        newer = takewhile(
            lambda one: one["id"] != since, self.client.each(f"{self._path}/messages", at_once=20)
        )
        return [message for message in newer if not (message["runId"] or message["title"])][::-1]

    def _needs(self, messages: list[Message]) -> list[dict[str, Any]]:
        """What these messages ask, and is still open."""
        asked = dict.fromkeys(message["needId"] for message in messages if message["needId"])
        listed = self.client.each(f"/projects/{self.project_id}/needs-you") if asked else ()
        open_by_id = {need["id"]: need for need in listed}
        return [open_by_id[need_id] for need_id in asked if need_id in open_by_id]
