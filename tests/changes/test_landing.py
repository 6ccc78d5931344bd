from concurrent.futures import ThreadPoolExecutor

from tests.changes.reviewing import Desk, edit
from tests.repositories import Repository
from wakeful.changes import states
from wakeful.changes.landing import Landing
from wakeful.sources import poller


def push(clone, files):
    clone.git("pull", "--quiet", "origin", "main")
    commit = clone.commit(files)
    clone.git("push", "origin", "main")
    return commit


def test_a_conflict_and_a_refusal_are_reported_and_a_race_is_run_again(
    project, desk, clone, origin, monkeypatch
):
    change = desk.proposed(project.routine(instructions="Edit."), edit(), edit("", "New.", "content/new.md"))
    theirs = push(clone, {"content/about.md": "We cook.\n"})

    assert desk.approve(change)["state"] == "waiting"
    assert "conflicts with newer work in content/about.md" in desk.last_said()
    change = desk.revised(change, "Try again.", edit("We cook.", "We cook soup."))
    assert (len(change["files"]), change["trouble"]) == (2, None)

    (lock := origin.path / "refs/heads/main.lock").touch()
    assert "The push to main was refused" in desk.approve(change)["trouble"]
    assert (origin.head(), len(project.needs())) == (theirs, 1)
    lock.unlink()

    rivals, real_push = [{"content/legal.md": "Newer."}], Landing._push

    async def push_second(*arguments):
        if rivals:
            push(clone, rivals.pop())
        await real_push(*arguments)

    monkeypatch.setattr(Landing, "_push", push_second)
    with ThreadPoolExecutor() as clicks:
        assert [one["state"] for one in clicks.map(desk.approve, [change, change])] == ["merged", "merged"]
    assert (origin.read("content/about.md"), origin.read("content/legal.md")) == ("We cook soup.", "Newer.")
    assert origin.git("log", "--merges", "--format=%s") == f"Merge branch '{change['branch']}'"


def test_a_crash_after_the_push_merges_once_and_brings_back_nothing_that_was_forced_out(
    app, project, desk, clone, origin, monkeypatch
):
    push(clone, {"password.txt": "A mistake."})
    change = desk.proposed(project.routine(instructions="Edit."), edit())
    clone.git("push", "--force", "origin", "main^:main")
    with monkeypatch.context() as crash:
        crash.setattr(states, "merged", lambda *_: None)
        assert desk.approve(change)["state"] == "merging"
        app.stop()
    app.start()
    desk.settle()

    assert (desk.get(change)["state"], desk.get(change)["mergeCommit"]) == ("merged", origin.head())
    assert origin.git("log", "--format=%s") == "Say what we bake\nStart"
    assert origin.git("ls-tree", "--name-only", "HEAD") == "content"


def test_a_main_that_is_checked_out_in_any_worktree_is_left_to_its_owner(
    project, model, clone, tmp_path, monkeypatch
):
    ran = tmp_path / "a hook ran"
    (clone.path / ".git/hooks").mkdir()
    for name in ("pre-receive", "update", "post-receive", "post-update", "reference-transaction"):
        (clone.path / ".git/hooks" / name).write_text(f"#!/bin/sh\ntouch '{ran}'\n")
    clone.git("config", "receive.denyCurrentBranch", "updateInstead")
    clone.git("switch", "--create", "other")
    clone.git("worktree", "add", tmp_path / "worktree", "main")
    working = Repository(tmp_path / "worktree")
    for hook in (clone.path / ".git/hooks").iterdir():
        hook.chmod(0o755)
    desk, before = Desk(project, model, clone), working.head()
    project.api.post(f"{project.path}/sync")

    change = desk.approve(desk.proposed(project.routine(instructions="Edit."), edit()))

    assert (change["state"], working.head(), working.git("status", "--short")) == ("ready", before, "")
    assert f"`git merge {change['branch']}`" in desk.last_said()
    assert not ran.exists()
    monkeypatch.setattr(poller, "CATCH_UP_SECONDS", 30)
    working.merge(change["branch"])
    project.emit("site.published")
    desk.settle()
    assert (desk.get(change)["state"], project.needs()) == ("merged", [])
    project.emit("site.published")
    assert [event["actor"].get("id") for event in project.events("site.published")] == [
        change["routineId"],
        None,
    ]
