import json

from tests.model import calls, says
from tests.repositories import Repository
from tests.tools.scripts import on_sqlite
from wakeful.tools.toolbox import BUILT_IN

pytestmark = on_sqlite

CHARACTERS_A_TOKEN = 3.6
"""o200k makes fewer tokens of these requests than this does."""


def fixed_part(request):
    tools = json.dumps(request.body["tools"], separators=(",", ":"))
    return request.body["messages"][0]["content"] + tools


def test_the_fixed_prompt_and_all_the_tools_take_under_2000_tokens(app, project, site, model, tmp_path):
    app.restart({"searxng_url": site.url})
    app.patch(project.path, repository=str(Repository.make(tmp_path / "site", {"index.html": "Hello"})))
    app.post(f"{project.path}/recipients", 201, name="Boss", url=f"json://{site.host}/boss")
    skill = "---\nname: tone\ndescription: How we write.\n---\nPlainly."
    app.post(f"{project.agent}/skills", 201, files={"SKILL.md": skill})
    model.will(says("Hello."), calls("quiet"))

    project.say("Hello.")
    project.routine(instructions="Look.").run()

    chat, run = model.requests
    assert chat.tools | run.tools >= {one.name for one in BUILT_IN} - {
        "read_items",
        "shell",
        "propose_translation",
    }
    for request in (chat, run):
        assert len(fixed_part(request)) / CHARACTERS_A_TOKEN < 2000


def test_the_tools_are_listed_with_their_defaults(app, project):
    app.patch(project.agent, permissions={"read": "deny", "mcp_notes_add": "allow"})
    app.patch(project.agent, 422, permissions={"raed": "deny"})

    listed = {one["name"]: one for one in app.get(f"{project.agent}/tools")["items"]}

    assert (listed["delete_routine"]["inChat"], listed["delete_routine"]["inRun"]) == ("ask", None)
    assert [listed[name]["offered"] for name in ("fetch_page", "read", "notify")] == [True, False, False]
