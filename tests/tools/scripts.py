"""Has the scripted model make some tool calls, and gives what came of them."""

import pytest

from tests.api import eventually
from tests.model import Refusal, calls, says

on_sqlite = pytest.mark.parametrize("database_url", [None])


def cards(project, model, *answers, saying="Please."):
    """In a chat, up to the first call that waits for approval."""
    left = list(answers)

    def answer(request):
        # Only the chat streams. A tool's own question to the model is refused, so that code decides.
        if not request.body.get("stream"):
            return Refusal(400)
        return left.pop(0) if left else says("Done.")

    model.will(answer)
    return [message["card"] for message in project.say(saying) if message["kind"] == "tool"]


def told_in_a_run(routine, model, *answers):
    model.will(*answers, calls("quiet"))
    assert routine.run()["state"] == "completed"
    return model.requests[-1].tool_answers


def answer_approval(project, answer):
    """What the one open approval was for."""
    [need] = [need for need in project.needs() if need["kind"] == "approval"]
    project.api.post(f"/needs-you/{need['id']}/answer", answer=answer)
    eventually(lambda: not project.api.get(project.agent)["answering"])
    return need["detail"]
