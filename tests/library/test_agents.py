"""The built-in agents: what a project is given, and what an upgrade may change."""

from functools import partial

import pytest

from tests.api import Routine
from wakeful.checks.registry import CHECKS
from wakeful.library.catalog import Library, installed_library
from wakeful.library.upgrades import upgrade_projects

WITH_A_MODEL = {
    *("meta-tags", "image-seo", "ai-visibility", "citations"),
    *("competitors", "seo-writing", "translation", "content-quality"),
}


def agents_of(app, path):
    return {one["key"]: f"/agents/{one['agentId']}" for one in app.get(f"{path}/library")["items"]}


def routines_of(app, path):
    lists = (app.all(f"{agent}/routines") for agent in agents_of(app, path).values())
    return {routine["checks"][0]: routine for routines in lists for routine in routines}


def skills_of(app, agent):
    return {skill["name"]: skill for skill in app.all(f"{agent}/skills")}


def test_each_check_has_one_routine_and_only_those_with_work_for_a_model_have_instructions():
    library = installed_library()
    routines = [one for agent in library.agents for one in agent.routines("Asia/Tokyo").values()]

    assert sorted(check for one in routines for check in one.checks) == sorted(CHECKS)
    assert {one.checks[0] for one in routines if one.instructions} == WITH_A_MODEL
    assert sum("/instructions/" in path for path in library.files) == len(WITH_A_MODEL)
    assert all(one.paused and (one.schedule or one.event) for one in routines)
    clocks = {(one.schedule.cron[:4], one.schedule.timezone) for one in routines if one.schedule}
    assert clocks == {("0 6 ", "Asia/Tokyo")}
    assert all(agent.skills and agent.fields.prompt for agent in library.agents)


def test_a_site_brings_the_agents_which_stay_out_of_the_way_until_turned_on(app, site):
    project = app.project()
    assert agents_of(app, project.path) == {}
    app.patch(project.path, siteUrl=site.url)
    app.patch(project.path, timezone="Europe/Paris")
    agents, routines = agents_of(app, project.path), routines_of(app, project.path)
    assert list(agents) == ["seo", "geo", "content"] and len(app.all(f"{project.path}/agents")) == 4
    assert all(one["paused"] for one in routines.values()) and site.requests == []
    assert routines["sitemap"]["schedule"] == {"cron": "0 6 * * 1", "timezone": "Europe/Paris"}

    assert project.trace(project.emit("site.published")) == {}
    own = project.routine(name="Sitemap")
    compiled = app.post(f"{project.path}/triggers/compile", text="when the routine Sitemap fails")
    assert own.id in str(compiled["rule"])

    turned_on = app.patch(f"{agents['seo']}/routines", paused=False)["items"]
    assert len(turned_on) == 10 and not any(one["paused"] for one in turned_on)
    assert [one["routinesOn"] for one in app.get(f"{project.path}/library")["items"]] == [10, 0, 0]
    app.patch(f"{agents['seo']}/routines", paused=True)
    assert routines_of(app, project.path) == routines
    Routine(app, routines["monitoring"]["id"]).change(paused=False)
    assert list(project.trace(project.emit("site.down"))) == [routines["monitoring"]["id"]]


def test_an_upgrade_adds_what_is_new_and_keeps_what_a_person_did(app, project):
    agents, before = agents_of(app, project.path), routines_of(app, project.path)
    app.patch(agents["seo"], name="Search")
    app.patch(f"/routines/{before['meta-tags']['id']}", instructions="Mine.", paused=False)
    app.call("DELETE", f"/routines/{before['sitemap']['id']}")
    app.call("DELETE", agents["geo"])
    app.call("DELETE", f"/skills/{skills_of(app, agents['seo'])['search-figures']['id']}")
    for name in ("indexing", "taken"):
        app.post(
            f"{agents['seo']}/skills", files={"SKILL.md": f"---\nname: {name}\ndescription: Mine.\n---\n"}
        )

    files = dict(installed_library().files)
    files["seo/agent.toml"] = files["seo/agent.toml"].replace('name = "', 'name = "New ')
    files["wakes.toml"] = files["wakes.toml"].replace("0 6 ", "0 7 ")
    files["seo/prompt.md"] = files["seo/instructions/meta-tags.md"] = "Newer."
    del files["seo/instructions/image-seo.md"]
    for name in ("indexing", "search-figures", "titles-and-alt-text", "taken", "added"):
        files[f"seo/skills/{name}/SKILL.md"] = f"---\nname: {name}\ndescription: Newer.\n---\n"
    app.portal.call(upgrade_projects, app.services.db, Library(files))

    seo, after = app.get(agents["seo"]), routines_of(app, project.path)
    assert (seo["name"], seo["prompt"]) == ("Search", "Newer.")
    tags = after["meta-tags"]
    assert (tags["name"], tags["instructions"], tags["paused"]) == ("New Meta tags", "Mine.", False)
    assert after["image-seo"]["instructions"] == "" and after["keywords"]["schedule"]["cron"] == "0 7 * * 1"
    assert list(agents_of(app, project.path)) == ["seo", "content"] and "sitemap" not in after
    described = {name: skill["description"] for name, skill in skills_of(app, agents["seo"]).items()}
    assert described == {
        "indexing": "Mine.",
        "taken": "Mine.",
        "titles-and-alt-text": "Newer.",
        "added": "Newer.",
    }

    app.restart()
    again = routines_of(app, project.path)
    assert again["image-seo"] == before["image-seo"] and again["meta-tags"]["instructions"] == "Mine."


@pytest.mark.parametrize("database_url", [None])
def test_a_later_version_brings_its_agents_and_routines_paused_and_is_then_not_read_again(
    app, site, monkeypatch
):
    files = {path: text for path, text in installed_library().files.items() if not path.startswith("geo/")}
    files["seo/agent.toml"] = files["seo/agent.toml"].replace("\nsitemap", "\n# sitemap")
    monkeypatch.setattr("wakeful.web.api.projects.installed_library", partial(Library, files))
    project = app.project(siteUrl=site.url)
    app.patch(f"{agents_of(app, project.path)['seo']}/routines", paused=False)

    app.portal.call(upgrade_projects, app.services.db, installed_library())

    routines = routines_of(app, project.path)
    assert routines.keys() == CHECKS.keys()
    assert routines["sitemap"]["paused"] and not routines["keywords"]["paused"]
    same = Library(installed_library().files)
    app.portal.call(upgrade_projects, app.services.db, same)
    assert "agents" not in vars(same)
