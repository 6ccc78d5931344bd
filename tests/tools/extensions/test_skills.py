"""Skills: read as people save them, and loaded only when needed."""

import json

import pytest

from tests.model import calls, says
from tests.tools.extensions.using import answers
from wakeful.chats.skill_folders import body_of, read_folder
from wakeful.errors import WakefulError

SAID = "Use when: writing post #1"
SKILL = f"---\nname: brand-voice\ndescription: {SAID}\n---\n\nWrite warmly.\n"


def test_only_a_skills_description_is_in_the_prompt_until_it_is_loaded(app, project, model):
    skills = f"{project.agent}/skills"
    model.will(says("Hello."))
    project.say("Hello.")
    assert "load_skill" not in model.requests[-1].tools
    first = app.post(skills, 201, files={"SKILL.md": SKILL.replace("warmly", "coldly")})
    second = app.post(
        skills, 201, files={"voice/SKILL.md": SKILL, "voice/more/words.md": "a" * 30_000 + "End"}
    )
    assert app.all(skills) == [second] and second["id"] == first["id"]
    assert app.post(skills, 422, files={"SKILL.md": SKILL, "../x": ""})["field"] == "files"

    body, end, missing = answers(
        project,
        model,
        calls("load_skill", name="brand-voice"),
        calls("load_skill", name="brand-voice", path="more/words.md", part=2),
        calls("load_skill", name="other"),
    )

    before = json.dumps(model.requests[-2].body)
    assert f"brand-voice: {SAID}" in before and "warmly" not in before
    assert body.startswith("Write warmly.") and "more/words.md" in body
    assert end == "End\n\n(Part 2 of 2.)" and "The skills are brand-voice" in missing
    app.patch(project.agent, permissions={"load_skill": "deny"})
    app.call("DELETE", f"/skills/{first['id']}", status=204)
    assert app.all(skills) == []


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": "\ufeff" + SKILL.replace("\n", "\r\n")},
        {"skill.md": "\n" + SKILL.replace("---\n", "---  \n"), ".DS_Store": "\0"},
        {"skills\\Brand Voice\\Skill.MD": SKILL.replace("name: brand-voice\n", "")},
        {"./SKILL.md.txt": SKILL.replace("name: brand-voice", "Name: Brand Voice # ours")},
        {"SKILL.md": SKILL.replace(SAID, f'"{SAID}" # why\nmetadata:\n  name: other')},
        {"SKILL.md": SKILL.replace(SAID, ">-\n  Use when:\n\n  writing post #1\nlicense: MIT")},
        {"SKILL.md": SKILL.replace(SAID, "Use when:\n\twriting post #1")},
    ],
)
def test_a_skill_is_read_however_it_was_saved(files):
    folder = read_folder(files)

    assert (folder.name, folder.description, list(folder.files)) == ("brand-voice", SAID, ["SKILL.md"])
    assert body_of(folder.files["SKILL.md"]) == "Write warmly."


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.md": SKILL}, "no SKILL.md"),
        ({"SKILL.md": "Write warmly."}, "no front matter"),
        ({"SKILL.md": SKILL.replace(SAID, "")}, "no description"),
        ({"SKILL.md": SKILL.replace(SAID, "x" * 1025)}, "Shorten it to 1,024"),
        ({"a/SKILL.md": SKILL, "b/SKILL.md": SKILL}, "two skills"),
        ({"a/SKILL.md": SKILL, "notes.md": ""}, "outside the folder"),
        *(({"SKILL.md": SKILL, path: ""}, "leads outside") for path in ("/x", "a/../../x", "..\\x", "C:\\x")),
        ({"SKILL.md": SKILL, "a": "", "a/b": ""}, "both a file and a folder"),
        ({"SKILL.md": SKILL + "Caf\ufffd"}, "not UTF-8 text"),
        ({"SKILL.md": SKILL, "logo.png": "PNG\0"}, "not UTF-8 text"),
        ({"SKILL.md": SKILL} | {str(number): "" for number in range(200)}, "may have 200 files"),
    ],
)
def test_a_faulty_skill_is_refused_with_the_cause(files, cause):
    with pytest.raises(WakefulError, match=cause):
        read_folder(files)
