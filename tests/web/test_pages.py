"""The pages, in Chromium."""

from playwright.sync_api import expect

from tests.api import on
from tests.routines.test_hearings import NUTS, asks
from tests.web.hostile import HOSTILE, assert_is_text_and_fits_a_phone


def test_a_new_user_names_a_site_and_sees_its_findings_and_quiet_runs_arrive(app, page, site):
    del site.pages["/about"]
    page.get_by_label("Address").fill("not an address")
    page.get_by_role("button", name="Check the site").click()
    expect(page.get_by_role("alert")).to_contain_text("not a web address")
    page.get_by_label("Address").fill(site.url)
    page.get_by_role("button", name="Check the site").click()
    expect(page.get_by_role("article")).to_contain_text("The page /about is missing.")

    page.get_by_role("textbox", name="Message").fill("Half a thought")
    [project] = app.all("/projects")
    for line in "1 quiet run", "2 quiet runs":
        app.post(f"/projects/{project['id']}/events", on="site.published")
        expect(page.locator(".quiet")).to_contain_text(line)
    expect(page.get_by_role("textbox", name="Message")).to_have_value("Half a thought")

    page.get_by_role("link", name="Receipt").click()
    expect(page.get_by_text("By hand")).to_be_visible()


def test_a_routine_is_made_and_given_every_wake_up_from_its_page(app, project, page):
    page.goto(f"{project.agent}/routines/new")
    page.get_by_label("Name").fill("Links")
    page.get_by_label("broken-links").check()
    page.get_by_role("button", name="Create the routine").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Turn on")).to_be_visible()

    page.get_by_text("Edit the trigger").click()
    page.get_by_text("Rule editor").click()
    page.get_by_label("Rule").fill('{"version": 1, "when": [{"on": "site.dwn"}]}')
    page.get_by_role("button", name="Save the trigger").click()
    expect(page.get_by_role("alert")).to_contain_text("site.down")
    page.get_by_label("Rule").fill('{"version": 1, "when": [{"on": "site.down"}]}')
    page.get_by_role("button", name="Save the trigger").click()
    expect(page.locator("#event")).to_contain_text("Runs when the site goes down.")

    page.get_by_text("Edit the schedule").click()
    page.get_by_label("Days and times").fill("every day at 9pm")
    expect(page.locator(".schedule .reading")).to_contain_text("Tue 8 Jan 21:00")
    page.get_by_label("Days of the week").check()
    for day in "Sat", "Sun":
        page.get_by_label(day, exact=True).uncheck()
    page.get_by_role("button", name="Save the schedule").click()
    expect(page.locator("#schedule")).to_contain_text("Weekdays at 08:00")
    page.get_by_role("button", name="Add a hook").click()
    expect(page.locator("#secret")).to_contain_text("Bearer")

    [routine] = app.all(f"{project.agent}/routines")
    assert routine["schedule"] == {"cron": "0 8 * * 1,2,3,4,5", "timezone": "Asia/Tokyo"}
    assert routine["paused"]
    page.get_by_role("button", name="Run now").click()
    expect(page.locator(".badge.quiet")).to_be_visible()
    page.goto(f"{project.agent}/routines")
    expect(page.locator(".wake")).to_have_text(
        ["Runs when the site goes down.", "Weekdays at 08:00", "On a webhook"]
    )


def test_times_are_in_the_viewers_zone(project, page):
    page.goto(project.routine(schedule={"cron": "0 8 * * *", "timezone": "UTC"}).path)
    expect(page.locator("#schedule")).to_contain_text("at 17:00")
    expect(page.locator("#schedule time")).to_have_text(
        ["Tomorrow 17:00", "Wed 9 Jan 17:00", "Thu 10 Jan 17:00"]
    )


def test_hostile_text_stays_text_and_every_page_fits_a_phone(app, page):
    project = app.project(name=HOSTILE)
    app.patch(project.agent, name=HOSTILE)
    routine = project.routine(name=HOSTILE, event={**on("form.submitted"), "text": HOSTILE}, batchSeconds=0)
    project.emit("form.submitted", formId=HOSTILE, answers={HOSTILE: HOSTILE})
    runs = [*routine.ended(1), routine.hook().run(json={"text": HOSTILE})]
    app.post(f"{project.agent}/messages", text=HOSTILE)

    paths = [project.path, f"{project.path}/events", project.agent, f"{project.agent}/routines", routine.path]
    for path in paths + [f"/runs/{run['id']}" for run in runs]:
        assert_is_text_and_fits_a_phone(page, path)

    expect(page.get_by_role("link", name="Add a site")).to_be_hidden()
    page.get_by_role("button", name="Projects and agents").click()
    expect(page.get_by_role("link", name="Add a site")).to_be_visible()


def test_a_trigger_is_explained_as_it_is_typed_back_tested_saved_and_traced(app, project, page):
    for form in "contact", "newsletter", "contact":
        project.emit("form.submitted", formId=form)
        app.later(minutes=5)
    routine = project.routine(name="Leads", batchSeconds=0)
    page.goto(routine.path)
    page.get_by_text("Edit the trigger").click()
    words, reading = page.get_by_label("When should it run?"), page.locator("[data-shape=trigger] .reading")
    words.fill("when traffic drops")
    expect(reading).to_contain_text("schedule")
    words.fill("if someone submits the contact form")
    expect(reading).to_have_text("Runs when the contact form is submitted.")
    page.get_by_role("button", name="Back-test").click()
    expect(page.locator(".backtest")).to_contain_text("It would have started 2 runs. 2 events of 3")
    page.get_by_role("button", name="Save the trigger").click()
    expect(page.locator("#event")).to_contain_text("“if someone submits the contact form”")
    assert app.all(f"{project.path}/triggers/refusals") == routine.runs() == []

    page.get_by_role("link", name="Events").click()
    project.emit("form.submitted", formId="newsletter")
    page.locator(".event > summary", has_text="No match").click()
    expect(page.locator(".trace")).to_contain_text("is “newsletter”, but must be “contact”")


def test_the_judges_answer_is_marked_from_the_receipt(app, judge, project, page):
    routine = project.routine(event=asks(NUTS), batchSeconds=0)
    project.emit("content.changed", entry={"title": "Soup"})
    page.goto(f"/runs/{routine.ended(1)[0]['id']}")
    expect(page.locator(".answer")).to_contain_text("90% yes")
    page.get_by_role("button", name="Wrong").click()
    expect(page.locator(".answer")).to_contain_text("Marked: wrong.")
    assert app.all(f"{project.path}/judge/scores")[0]["score"]["no"] == 1
