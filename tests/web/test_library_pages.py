"""Turning a built-in agent on, and the page of AI visibility."""

from playwright.sync_api import expect

from tests.searches import OPENAI


def test_an_agent_is_turned_on_and_its_prompts_are_set_and_measured(app, project, page, provider):
    page.goto(project.path)
    page.get_by_role("button", name="Turn on : GEO").click()
    expect(page.locator("#built-in-geo")).to_contain_text("4 of 4 routines on")
    page.locator("#built-in-geo").get_by_role("link").click()
    page.get_by_role("link", name="prompts, rates and raw answers").click()

    page.get_by_label("Prompts").fill("Which <b>tea</b>?\n\n")
    page.get_by_label("Your brand's names").fill("Tea")
    page.get_by_label("Rivals").fill("Leaf; Leaf, Inc. | www.leaf.example\nPot")
    page.get_by_label("Times to ask").fill("2")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert app.get(f"{project.path}/visibility")["rivals"] == [
        {"names": ["Leaf", "Leaf, Inc."], "domains": ["leaf.example"]},
        {"names": ["Pot"], "domains": []},
    ]

    app.post("/models", 201, name="openai:gpt-4o", key="a-key", baseUrl=provider.url)
    provider.replies = 2 * [OPENAI]
    project.routine(checks=["ai-visibility"]).run()
    expect(page.locator("#measured")).to_contain_text("2 of 2; 34% to 100%")
    page.locator("summary", has_text="Which <b>tea</b>?").click()
    expect(page.get_by_text("Tea is up.").first).to_be_visible()
    page.reload()
    expect(page.get_by_label("Rivals")).to_have_value("Leaf; Leaf, Inc. | leaf.example\nPot\n")
