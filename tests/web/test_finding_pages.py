from playwright.sync_api import expect

from tests import sites
from tests.web.hostile import HOSTILE, assert_is_text_and_fits_a_phone


def test_findings_are_filtered_paged_dismissed_and_brought_back(page, app, project, site):
    page.goto(project.path)
    page.get_by_role("link", name="Findings", exact=True).click()
    expect(page.get_by_text("No check has run yet")).to_be_visible()

    posts = {f"/{number}": sites.page(sites.link("/gone")) for number in range(101)}
    site.pages |= {**posts, "/": sites.page(*map(sites.link, [*posts, "/lost"]))}
    app.patch(project.agent, name=HOSTILE)
    project.routine(checks=["broken-links"]).run()
    expect(page.locator("details.finding")).to_have_count(2)
    expect(page.get_by_role("img", name="Errors: from 2 to 2")).to_be_visible()
    page.get_by_label("Search the findings").fill("gone")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("details.finding")).to_have_count(1)
    page.locator("details.finding summary").click()
    page.get_by_role("link", name="All 101 pages").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pages li")).to_have_count(1)

    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("Dismissed", exact=True)).to_be_visible()
    assert_is_text_and_fits_a_phone(page, f"{project.path}/findings?state=dismissed")
    page.locator("details.finding summary").click()
    page.get_by_role("button", name="Undo dismissal").click()
    expect(page.get_by_text("Nothing is dismissed")).to_be_visible()
