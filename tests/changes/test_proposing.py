from tests.api import eventually, on
from tests.changes.reviewing import Desk, edit
from tests.model import Refusal, calls, reports, says
from tests.repositories import Repository
from tests.tools.scripts import cards


def test_a_runs_edits_are_one_change_within_its_paths_and_so_is_a_revision(
    app, project, model, desk, clone, origin
):
    (clone.path / "content/out").symlink_to("..")
    (clone.path / "content/run.sh").touch(0o755)
    clone.commit({"content/run.sh": b"\xef\xbb\xbfa\r\nb\r\n", "hugo.toml": "a"})
    clone.git("push", "origin", "main")
    routine = project.routine(instructions="Edit.", paths=["content/**"])
    app.patch(routine.path, 422, paths=["../content"])
    outside = edit("a", "b", "hugo.toml")

    change = desk.proposed(
        routine,
        *(
            edit(),
            edit(),
            edit("a\nb", "c\nd", "content/run.sh"),
            edit("", "", "content/legal.md", delete=True),
        ),
        *(outside, edit("", "x", "content/out/a.md")),
        calls("read_source", find="https://example.com/about/"),
        calls("read_source", find="BAKE bread"),
    )

    *_, beyond, linked, page, phrase = model.requests[-1].tool_answers
    assert "may change only content/**" in beyond
    assert "is a link" in linked
    assert "content/about.md:\nWe bake bread.\n" in page
    assert "content/about.md: We bake bread." in phrase
    assert [file["action"] for file in change["files"]] == ["updated", "deleted", "updated"]
    assert origin.git("branch", "--format=%(refname:short)") == "main"
    [need] = project.needs()
    app.post(f"/needs-you/{need['id']}/answer", 422, answer="approve")

    revised = desk.revised(change, "Say cakes.", outside, edit("bread", "cakes"))

    assert "+We bake bread." in model.requests[-1].text
    assert "may change only" in model.requests[-1].tool_answers[0]
    assert (revised["revision"], revised["routineId"], len(desk.changes())) == (2, routine.id, 1)
    desk.approve(change, 409)
    app.patch(project.path, repository=f"file://{origin}")
    assert desk.approve(revised)["state"] == "merged"
    assert origin.git("log", "-1", "--format=%an <%ce> %B") == (
        "Olga Owner <olga@example.com> Say what we bake\n\n"
        f"Wakeful-Change: {change['id']}\nWakeful-Routine: {routine.id}"
    )
    assert origin.read("content/about.md").startswith("We bake cakes.")
    assert origin.read("content/run.sh") == "\ufeffc\r\nd"
    assert origin.git("ls-tree", "HEAD", "content/run.sh").startswith("100755")
    assert project.needs() == []


def test_a_failed_turn_offers_nothing_and_a_repeat_adds_no_copy_even_of_a_rejected_change(
    app, project, model, desk, site
):
    routine = project.routine(instructions="Edit.")
    model.will(edit(), Refusal(400))
    assert routine.run()["state"] == "failed"
    model.will(edit("Terms.", "Rules.", "content/legal.md"), Refusal(400))
    project.say("Rename the terms.")
    assert (desk.changes(), project.needs()) == ([], [])

    model.will(says("Done."))
    app.post(f"{project.agent}/retry")
    [of_the_chat] = eventually(desk.changes)
    assert (of_the_chat["routineId"], "+Rules." in of_the_chat["diff"]) == (None, True)
    assert app.post(f"/changes/{of_the_chat['id']}/reject")["state"] == "rejected"
    desk.approve(of_the_chat, 409)

    app.post(
        f"{project.path}/recipients", 201, name="Boss", url=f"json://{site.host}/boss", kinds=["decisions"]
    )
    assert desk.proposed(routine, edit()) == desk.proposed(routine, edit(title="Bread"))
    assert [need["kind"] for need in project.needs()] == ["change"]
    assert [len(app.get(f"/runs/{run['id']}")["notifications"]) for run in routine.runs()] == [0, 1, 0]

    app.post(f"/changes/{desk.changes()[-1]['id']}/reject")
    model.will(edit(title="Once more"), calls("quiet"))
    assert (routine.run()["outcome"], project.needs(), len(desk.changes())) == ("quiet", [], 2)
    assert "has rejected this" in model.requests[-1].tool_answers[0]


def test_a_change_takes_its_identity_from_its_repository_and_ends_with_it(
    project, model, clone, monkeypatch, tmp_path
):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    desk = Desk(project, model, clone)
    desk.configure(authorName=None, authorEmail="")

    assert cards(project, model, edit())[0]["state"] == "failed"
    assert [need["title"] for need in project.needs()] == ["Say whose name goes on commits"]

    (tmp_path / "gitconfig").write_text("[user]\nname = Machine\nemail = machine@example.com\n")
    clone.git("config", "user.name", "Repository")
    cards(project, model, edit())
    change = desk.approve(desk.changes()[0])
    assert clone.git("log", "-1", "--format=%an %ae", change["branch"]) == "Repository machine@example.com"
    assert [need["kind"] for need in project.needs()] == ["change"]

    project.api.patch(project.path, repository=str(Repository.make(tmp_path / "other", {"a.md": "A"})))
    assert (desk.get(change)["state"], project.needs()) == ("rejected", [])
    assert "no longer connected" in desk.last_said()


def test_a_run_of_the_translation_check_may_translate_unless_changes_are_denied(
    project, model, desk, tmp_path
):
    files = {
        "content/about.md": "---\ntitle: Us\n---\nWe bake.\n",
        "content/a.md": "A",
        "content/a.fr.md": "A",
    }
    project.api.patch(project.path, repository=str(Repository.make(tmp_path / "two", files)))
    routine = project.routine(
        instructions="Translate.", checks=["translation"], event=on("site.down"), batchSeconds=0
    )
    words = {"translated_title": "Nous", "translated_description": "", "translated_text": "Nous cuisons."}
    model.will(calls("propose_translation", path="/about/", language="fr", **words), *2 * [calls("quiet")])

    project.emit("site.down")
    routine.ended(1)
    routine.change(permissions={"propose_change": "deny"})
    project.emit("site.down")
    routine.ended(2)

    [change] = desk.changes()
    assert [file["path"] for file in change["files"]] == ["content/about.fr.md"]
    assert '+title: "Nous"\n+---\n+Nous cuisons.' in change["diff"]
    assert "propose_translation" not in model.requests[-1].tools


def test_a_report_says_so_when_none_of_its_edits_was_made(project, model, desk):
    model.will(edit(old="Not in the file."), reports("I mended the page."))

    report = project.routine(instructions="Mend it.").run()["report"]

    assert report.startswith("I mended the page.") and "None of its edits" in report
    assert desk.changes() == []
