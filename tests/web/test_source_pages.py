"""The Sources page, in Chromium."""

from playwright.sync_api import expect

from tests.repositories import Repository
from tests.web.hostile import HOSTILE, assert_is_text_and_fits_a_phone
from wakeful.sources.providers.registry import PROVIDERS


def test_a_hook_a_repository_and_the_sites_poll_are_set_up_from_the_page(app, project, page, tmp_path):
    page.goto(project.path)
    page.get_by_role("link", name="Sources").click()
    expect(page.locator("#hooks")).to_contain_text("Only this machine can reach")
    page.get_by_label("Provider").select_option("Vercel")
    page.get_by_role("button", name="Add a hook").click()
    expect(page.locator("#hooks .steps")).to_contain_text("deployment_status")
    page.get_by_label("signing secret").fill("vercels-own-secret")
    page.get_by_role("button", name="Save the secret").click()
    expect(page.get_by_placeholder("One is saved")).to_have_value("")

    [hook] = app.all(f"{project.path}/hooks")
    secret = page.locator("#new-secret code").inner_text()
    assert app.http.post(f"{hook['url']}/{secret}", json={"type": "<b>odd</b>"}).status_code == 202
    expect(page.locator(".log")).to_contain_text("Wakeful makes no event of “<b>odd</b>”.")

    repository = Repository.make(tmp_path / HOSTILE, {"index.md": "Hi"}, branch="trunk")
    page.locator("[name=address]").fill(str(repository))
    page.get_by_role("button", name="Test and save").click()
    expect(page.locator("#repository .badge")).to_have_text("Connected")
    page.get_by_label("Outages and publishes, always").check()
    page.locator("#site").get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#site .result")).to_have_text("Saved.")
    saved = app.get(project.path)
    assert (saved["mainBranch"], saved["sitePoll"]) == ("trunk", "on")
    page.get_by_role("button", name="Check now").click()
    expect(page.locator("#polls")).not_to_contain_text("Not read yet")

    for source in PROVIDERS:
        app.post(f"{project.path}/hooks", source=source)
    assert_is_text_and_fits_a_phone(page, f"{project.path}/sources")
    expect(page.locator("#hooks .steps")).to_have_count(len(PROVIDERS) + 1)
    assert secret not in page.content()
