from tests.model import calls
from tests.tools.scripts import cards, told_in_a_run
from tests.watcher.shops import PLANS, pricing


def read(what, **more):
    return calls("read", what=what, **more)


def test_an_agent_reads_its_own_project_and_a_check_moves_no_snapshot(app, project, site, model):
    site.pages["/plans"] = pricing(Lite="$3", Pro="$9")
    project.watch(site.at("/plans"), PLANS, name="Plans").check()
    for number in range(21):
        change = {"contentType": "post", "entryId": f"e{number}", "entry": {"title": f"Title {number}"}}
        project.emit("content.changed", action="created", **change)
    del site.pages["/about"]
    links = project.routine(name="Links", checks=["broken-links"])
    foreign = app.project().routine(name="Foreign").run()

    [checked] = cards(project, model, calls("run_check", check="broken-links"))
    assert "1 new" in checked["details"]["Result"] and "/about" in checked["answer"]
    run = links.run()
    assert len(run["findings"]["new"]) == 1

    expected = [
        (read("routines"), "Checks: broken-links"),
        (read("watches"), "Lite price: $3"),
        (read("runs", name="links"), run["id"]),
        (read("runs", name=run["id"]), run["report"]),
        (read("runs", name=foreign["id"]), "There is no run"),
        (read("runs", name="Foreign"), "There is no routine"),
        (read("findings"), "/about"),
        (read("events", name="content.changed"), "Title 20"),
        (read("entries"), "Next cursor: 20"),
        (read("entries", cursor=20), "That is all."),
        (read("entries", name="e7"), "Title 7"),
        (read("posts"), "There are none."),
        (read("secrets"), "'routines', 'runs'"),
    ]
    answers = told_in_a_run(project.routine(instructions="Look."), model, *(call for call, _ in expected))
    for (_, words), answer in zip(expected, answers, strict=True):
        assert words in answer
