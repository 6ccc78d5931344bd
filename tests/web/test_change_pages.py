from playwright.sync_api import expect

from tests.changes.reviewing import FILES, Desk, edit
from tests.model import says
from tests.repositories import Repository


def test_a_change_is_revised_approved_or_rejected_in_the_chat(page, project, model, tmp_path):
    origin = Repository.make(tmp_path / "clone", FILES).clone(tmp_path / "origin.git", bare=True)
    desk, routine = Desk(project, model, origin), project.routine(instructions="Edit.")
    change = desk.proposed(routine, edit(new="<img src=x onerror=alert(1)> \u202edaerb"))
    page.goto(project.agent)
    card = page.locator("article.change")
    expect(card.locator("ins")).to_have_text("+<img src=x onerror=alert(1)> ⟨U+202E⟩daerb")

    model.will(edit("<img src=x onerror=alert(1)> \u202edaerb", "We bake cakes."), says("Done."))
    card.get_by_text("Ask for changes").click()
    card.get_by_label("What should be different").fill("Say cakes.")
    card.get_by_role("button", name="Ask", exact=True).click()
    expect(card.locator("ins")).to_have_text("+We bake cakes.")
    card.get_by_role("button", name="Approve").click()
    expect(card.locator(".badge")).to_have_text("Merged")
    assert origin.read("content/about.md").startswith("We bake cakes.")

    desk.proposed(routine, edit("Terms.", "Rules.", "content/legal.md", title="Rename the terms"))
    page.get_by_role("link", name="Changes", exact=True).click()
    page.get_by_label("Name", exact=True).fill("Olga")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_role("link", name="Rename the terms").click()
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#change .badge")).to_have_text("Rejected")
    assert (desk.get(change)["revision"], project.needs()) == (2, [])
