"""`wakeful chat`, as a process."""

import json
import os
import pty
import select
import signal
import subprocess
import sys
import threading

import pytest

from tests.api import eventually
from tests.model import Pieces, Refusal, calls, says

pytestmark = pytest.mark.parametrize("database_url", [None])
FACT = {"text": "We open at nine.", "kind": "fact"}
QUESTION = {
    "question": "Which\x1b[2J plan?",
    "options": ["Basic", "Pro"],
    "recommendation": "Pro",
    "confidence": 0.6,
    "topic": "Plans",
}


def chat(app, *arguments):
    return [sys.executable, "-m", "wakeful", "chat", "--data", app.settings["data"], *arguments]


def once(app, *arguments, piped=""):
    return subprocess.run(chat(app, *arguments), input=piped, capture_output=True, text=True, timeout=60)


class Screen:
    def __init__(self, terminal):
        self.terminal, self.shown = terminal, ""

    def shows(self, words, times=1):
        def read():
            while select.select([self.terminal], [], [], 0)[0]:
                self.shown += os.read(self.terminal, 4096).decode(errors="replace")
            return self.shown.count(words) >= times

        eventually(read)

    def type(self, line):
        os.write(self.terminal, f"{line}\n".encode())


def test_one_turn_is_printed_once_and_in_order_and_its_end_is_the_exit_code(app, project, model):
    model.will({**says("Let me note it."), **calls("remember", **FACT)}, says("Noted\x1b]0;owned\x07.\nBye."))
    done = once(app, "Remember this:", piped="We open at nine.")
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert (lines[0], lines[1][:2], lines[-2:]) == (
        "Let me note it.",
        "* ",
        ["Noted\ufffd]0;owned\ufffd.", "Bye."],
    )
    assert done.stdout.count("Bye.") == done.stdout.count("note it") == 1
    assert "Remember this:\n\nWe open at nine." in model.requests[0].text

    model.will(Refusal(401))
    done = once(app, "--agent", "helper", "--json", piped="Hello")
    assert [message["kind"] for message in json.loads(done.stdout)["messages"]] == ["person", "failure"]
    assert done.returncode == 2 and "refused the key" in done.stderr

    app.patch(project.agent, permissions={"remember": "ask"})
    model.will(calls("remember", **FACT))
    done = once(app, "--agent", "Helper", "Remember")
    assert done.returncode == 1 and 'text: "We open at nine."' in done.stdout and len(project.needs()) == 1

    assert "'Helper'" in once(app, "--agent", "Nobody", "Hi").stderr
    assert "50,000" in once(app, piped="x" * 60_000).stderr


def test_a_session_streams_stops_and_answers_questions_and_approvals(app, project, model):
    app.patch(project.agent, permissions={"remember": "ask"})
    never = threading.Event()
    model.will(
        Pieces(["Once upon ", never]), calls("ask", **QUESTION), calls("remember", **FACT), says("Saved.")
    )
    ours, theirs = pty.openpty()
    screen = Screen(ours)
    with subprocess.Popen(
        chat(app, "--agent", "Helper"),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        # Tests that run in the background ignore Ctrl+C, and would hand that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            screen.shows("> ")
            screen.type("A story, please")
            screen.shows("Once upon")
            process.send_signal(signal.SIGINT)
            screen.shows("> ", 2)
            screen.type("Choose")
            screen.shows("Enter for later")
            screen.type("2")
            screen.shows("Approve?")
            screen.type("y")
            screen.shows("> ", 3)
            os.write(ours, b"\x04")
            assert process.wait(30) == 0
        finally:
            never.set()
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert all(
        screen.shown.count(words) == 1
        for words in ("Once upon", "Stopped.", "2. Pro (recommended)", "Saved.")
    )
    assert "\x1b[2J" not in screen.shown
    assert [m["text"] for m in project.chat() if m["kind"] == "person"] == [
        "A story, please",
        "Choose",
        "Pro",
    ]
