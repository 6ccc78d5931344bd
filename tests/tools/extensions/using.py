"""Has the scripted model use tools."""

import psutil

from tests.model import calls, says


def answers(project, model, *tool_calls):
    """What the model is told of each call, in one reply."""
    model.will({"tool_calls": [one["tool_calls"][0] for one in tool_calls]}, says("Done."))
    project.say("Go on.")
    return model.requests[-1].tool_answers[-len(tool_calls) :]


def answer(project, model, tool, /, **arguments):
    return answers(project, model, calls(tool, **arguments))[0]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
