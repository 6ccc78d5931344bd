"""The settings of a project, an agent and a routine, in Chromium."""

import sys

from playwright.sync_api import expect

from tests.inboxes import mail_server
from tests.model import NAME, calls, says, scripted_model
from tests.tools.extensions import mcp_server
from tests.web.hostile import HOSTILE, assert_is_text_and_fits_a_phone

KEY = "sk-a-key-typed-in-the-app"


def fill(page, button, fields):
    page.wait_for_load_state()
    form = page.locator("form", has=page.get_by_role("button", name=button, exact=True))
    for label, text in fields.items():
        form.get_by_label(label).fill(text)
    with page.expect_response(lambda response: response.request.method != "GET"):
        form.get_by_role("button", name=button, exact=True).click()


def test_a_model_and_a_recipient_are_added_in_the_app_and_work_at_once(app, project, page):
    with scripted_model() as model, mail_server() as mailbox:
        page.goto(project.agent)
        page.get_by_role("link", name="Connect a model").click()
        page.wait_for_url("**/settings#models")
        fill(page, "Add the model", {"Model As": "gpt"})
        expect(page.get_by_role("alert")).to_contain_text("PROVIDER:MODEL")
        address = model.environment["OPENAI_BASE_URL"]
        fill(page, "Add the model", {"Model As": NAME, "Key It": KEY, "Address Optional": address})
        model.will(says("Hello there."))
        page.get_by_role("button", name="Test", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("tool")
        assert KEY not in page.content() and page.locator("input").evaluate_all(
            "(inputs, key) => inputs.every(input => input.value !== key)", KEY
        )

        page.goto(project.agent)
        fill(page, "Send", {"Message": "Hello"})
        expect(page.locator(".reply")).to_have_text("Hello there.")

        page.goto(f"{project.path}/settings")
        fill(page, "Save", {"Daily budget": "7.5", "Parallel runs": "2", "Time zone": "Europe/Paris"})
        expect(page.locator("#spending")).to_contain_text("$0.0035 of $7.50")
        page.get_by_text("Add a recipient").click()
        fill(page, "Add the recipient", {"Who": HOSTILE, "Where": mailbox.url()})
        page.get_by_role("button", name="Send a test").click()
        expect(page.locator("#notifications .badge")).to_have_text("Sent")
        model.will(calls("report", report="All is well."))
        page.goto(f"/runs/{project.routine(instructions='Look.').run()['id']}")
        expect(page.locator("#notifications .badge")).to_have_text("Sent")
        assert len(mailbox.mails) == 2
    assert_is_text_and_fits_a_phone(page, f"{project.path}/settings")


def test_an_agent_is_given_memory_permissions_skills_and_a_server(app, project, page, tmp_path):
    page.goto(f"{project.agent}/settings")
    page.get_by_label("fetch_page").select_option("ask")
    for text in "Be brief", HOSTILE:
        fill(page, "Remember", {"Something to remember": text})
        expect(page.locator(".entry").last).to_contain_text(text)
    page.get_by_text("Be brief").click()
    page.locator(".entry[open]").get_by_label("Text").fill("Be very brief")
    page.keyboard.press("Enter")
    expect(page.locator(".entry > summary").first).to_contain_text("Be very brief")
    fill(page, "Save the hosts", {"Other hosts": "docs.example.com\nhttps://example.org/"})

    (folder := tmp_path / "style").mkdir()
    (folder / "SKILL.md").write_text(f"---\nname: style\ndescription: {HOSTILE}\n---\nShort words.")
    (folder / "logo.png").write_bytes(b"\x89PNG\x00")
    page.get_by_text("Add a skill").click()
    page.get_by_label("Choose its folder").set_input_files(folder)
    fill(page, "Add the skill", {})
    expect(page.locator("#skills")).to_contain_text("style 1 file")
    page.get_by_text("Add a server").click()
    command = f'"{sys.executable}" "{mcp_server.__file__}"'
    fill(page, "Connect", {"Server's name": "shop", "Address or command": command, "Headers or": "A=b"})
    expect(page.locator("#servers .badge")).to_have_text("Working")

    page.get_by_label("mcp_shop_order").select_option("deny")
    fill(page, "Save the permissions", {})
    assert app.get(project.agent)["permissions"] == {"fetch_page": "ask", "mcp_shop_order": "deny"}
    assert_is_text_and_fits_a_phone(page, f"{project.agent}/settings")
    page.get_by_label("fetch_page").select_option("Default")
    fill(page, "Save the permissions", {})
    agent = app.get(project.agent)
    assert agent["permissions"] == {"mcp_shop_order": "deny"}
    assert agent["hosts"] == ["docs.example.com", "example.org"]

    routine = project.routine()
    page.goto(routine.path)
    page.get_by_text("Edit the limits").click()
    page.get_by_label("fetch_page").select_option("deny")
    fill(page, "Save the limits", {"Dollars a day": "0.5", "Model calls a run": "3"})
    expect(page.locator("#limits")).to_contain_text("$0.50 a day. Each run may take $1.00, 3 model calls")
    assert routine.get()["permissions"] == {"fetch_page": "deny"}
