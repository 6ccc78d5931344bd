"""The shell: what it can reach, what it keeps, and its limits."""

import os
from pathlib import Path

import psutil
import pytest

from tests.api import eventually
from tests.model import calls, reports, says
from tests.repositories import Repository
from tests.tools.extensions.using import answer, is_gone
from tests.tools.scripts import on_sqlite
from wakeful.tools.extensions import commands, sandbox


@pytest.fixture
def run(tmp_path):
    async def run(script, private=()):
        sandbox.lay_out(tmp_path / "computer")
        return await commands.run_command(tmp_path / "computer", script, private)

    return run


def sleepers():
    return [one.pid for one in psutil.Process().children(recursive=True) if one.name() == "sleep"]


@on_sqlite
def test_a_run_reaches_neither_the_network_nor_the_data_folder_nor_a_secret(app, project, site, model):
    data = app.settings["data"]
    script = f"""
        echo 'GET / HTTP/1.0' > /dev/tcp/127.0.0.1/{site.server_port}
        for path in {data}/secret.key {__file__} {Path.home()} /etc/passwd /proc/{os.getpid()}; do
            [ -e $path ] && echo "Sees $path" || echo Hidden
        done
        for path in / /usr /dev /skills /origin; do [ -w $path ] && echo "Writes $path" || echo Fixed; done
        env; cat /proc/*/environ
    """
    model.will(calls("shell", command=script), reports("Tried."))

    assert project.routine(instructions="Look.").run()["state"] == "completed"

    [seen] = model.requests[-1].tool_answers
    assert "Connection refused" in seen and site.requests == []
    assert (seen.count("Hidden"), seen.count("Fixed")) == (5, 5)
    assert "HOME=/tmp" in seen and model.environment["OPENAI_API_KEY"] not in seen


@on_sqlite
def test_the_computer_keeps_a_scratch_copy_stops_on_request_and_goes_with_the_agent(
    app, project, model, tmp_path
):
    own = tmp_path / "site"
    repository = Repository.make(own, {"index.html": "Committed"}, branch="trunk")
    repository.git("remote", "add", "origin", "https://ann:her-password@git.example/site")
    (own / "index.html").write_text("Unsaved")
    app.patch(project.path, repository=str(own))
    skill = {"SKILL.md": "---\nname: greet\ndescription: Greets.\n---\n", "bin/hi": "#!/bin/sh\necho Hi"}
    app.post(f"{project.agent}/skills", 201, files=skill)

    def shell(command):
        return answer(project, model, "shell", command=command)

    edit = "cd repository; cat *; echo Edited > index.html; git commit -qam Edit && /skills/greet/bin/hi"
    assert "CommittedHi\n[Exit status 0.]" in shell(edit)
    leaks = f"grep -rl -e her-password -e {own} . /origin; find . /origin -type f -links +1"
    assert "Edited\n[Exit status 0.]" in shell(f"cat repository/index.html; {leaks}")
    assert (own / "index.html").read_text() == "Unsaved"

    [computer] = (app.settings["data"] / "computers").iterdir()
    refusal = app.patch(project.path, 422, repository=str(computer / "scratch/repository"))
    assert "data folder" in refusal["detail"]
    app.patch(project.path, repository=str(Repository.make(tmp_path / "empty")))
    assert "Push a commit to it.]\n[Exit status 0.]" in shell("ls")

    model.will(calls("shell", command="setsid sleep 600 & sleep 600"), says("Done."))
    app.post(f"{project.agent}/messages", 201, text="Wait.")
    pids = eventually(lambda: len(found := sleepers()) == 2 and found)
    app.post(f"{project.agent}/stop", 202)
    eventually(lambda: all(map(is_gone, pids)) and not app.get(project.agent)["answering"])

    app.call("DELETE", project.agent, status=204)
    app.portal.call(app.services.kit.extensions.computers.remove_abandoned)
    assert not computer.exists()


@pytest.mark.anyio
async def test_a_private_folder_among_the_systems_is_hidden(run):
    count = "ls /usr/share/doc | wc -l"

    assert not (await run(count)).startswith("0\n")
    assert (await run(count, [Path("/usr/share/doc")])).startswith("0\n")


@pytest.mark.anyio
async def test_the_limits_hold(run, monkeypatch):
    assert await sandbox.why_not() is None
    monkeypatch.setattr(sandbox, "MEMORY_BYTES", 50_000_000)
    monkeypatch.setattr(sandbox, "PROCESSES", 12)
    monkeypatch.setattr(commands, "SCRATCH_BYTES", 2_000_000)

    endless = await run("echo First; yes")
    assert endless.startswith("First") and len(endless) < 17_000 and "10 MB of output" in endless
    assert "memory exhausted" in await run("dd if=/dev/zero of=/dev/null bs=60M count=1")
    assert "50 MB of memory" in await run(
        "for _ in 1 2 3; do dd if=/dev/zero bs=30M | sleep 600 & done; wait"
    )
    assert "Cannot fork" in await run("sh -c 'for _ in $(seq 20); do sleep 600 & done'")
    assert "File size limit exceeded" in await run("truncate -s 300M big; exit")
    assert "No space left" in await run("fallocate -l 150M /tmp/big")
    assert "was emptied" in await run("head -c 3M /dev/zero > big; sleep 600")
    assert await run("ls") == "[Exit status 0.]"
    monkeypatch.setattr(commands, "SECONDS", 0.2)
    assert "may take 0.2 seconds" in await run("sleep 600")
