"""The pages of watches, in Chromium."""

import json
from html import escape

import httpx2
from playwright.sync_api import expect

from tests import sites
from tests.api import on
from tests.watcher.shops import PLANS, pricing, prose
from tests.web.test_pages import HOSTILE


def press(page, name):
    page.get_by_role("button", name=name).click()


def look_at(page, project_path, url):
    page.goto(f"{project_path}/watches/new")
    page.get_by_label("Address").fill(url)
    press(page, "Look at the page")


def open_the_picker(page):
    page.get_by_text("Pick a part of the page").click()
    copy = page.frame_locator("iframe")
    copy.locator("h1").hover()
    expect(copy.locator(".wakeful-hover")).to_have_count(1)
    return copy


def test_a_watch_is_added_from_a_candidate_with_an_agent_to_hear_it(app, page, site):
    site.pages["/pricing"] = pricing(Lite="$3", Pro="$9")
    path = "/projects/" + app.post("/projects", name="Shop")["id"]
    look_at(page, path, site.at("/nowhere"))
    expect(page.locator("label:has([name=url]) + [role=alert]")).to_contain_text("404")

    page.get_by_label("Address").fill(site.at("/pricing"))
    press(page, "Look at the page")
    expect(page.locator(".candidate:has(:checked) dd")).to_have_text(["$3", "$9"])
    page.get_by_label("Name", exact=True).fill("Rival")
    page.get_by_label("How often").select_option("Every hour")
    press(page, "Start watching")

    expect(page.locator("#current tbody tr")).to_have_text(["Lite$3", "Pro$9"])
    [watch], [agent] = app.all(f"{path}/watches"), app.all(f"{path}/agents")
    assert (watch["name"], watch["everyMinutes"]) == ("Rival", 60)
    assert app.get(f"/routines/{watch['routineId']}")["agentId"] == agent["id"]
    page.locator("#routines a").click()
    expect(page.locator("#watched")).to_contain_text("Healthy")


def test_a_part_is_picked_by_a_click_or_by_its_selector(app, project, page, site):
    site.pages["/"] = prose("Open on weekdays.", '<b id="stock">14 in stock</b>')
    look_at(page, project.path, site.url)
    copy, chosen = open_the_picker(page), page.locator(".candidate:has(:checked)")

    page.get_by_label("Or type a CSS selector").fill("h1")
    page.keyboard.press("Enter")
    expect(chosen).to_contain_text("This one value: Harbour Tools")
    copy.get_by_text("14 in stock").click()
    expect(chosen).to_contain_text("This one value: 14 in stock")
    press(page, "Start watching")

    expect(page.locator("#current td")).to_have_text(["14 in stock"])


def test_picking_again_keeps_the_cookies_that_it_cannot_use(app, project, page, site):
    site.pages["/"] = pricing(Lite="$3", Pro="$9")
    watch = project.watch(site.url, {"select": ".gone", "confirm": True, "cookies": {"id": "s3cret"}})
    page.goto(f"{watch.path}/pick")
    expect(page.locator(".candidate:has(:checked)")).to_contain_text("$9")
    page.get_by_text("Edit the spec").click()
    written = page.get_by_role("textbox", name="Spec")
    written.fill(json.dumps(json.loads(written.input_value()) | PLANS))
    press(page, "Try the spec")
    expect(page.locator(".candidate")).to_contain_text(["As written"])
    assert not any(request.headers["Cookie"] for request in site.requests)

    press(page, "Save the watch")

    expect(page.locator("#current")).to_contain_text("$9")
    assert site.requests[-1].headers["Cookie"] == "id=s3cret"
    assert watch.get()["spec"]["confirm"]


def test_a_change_arrives_with_its_values_its_diff_and_its_chart(app, project, page, site):
    site.pages["/"] = pricing(Lite="$300 / mo", Pro="$900 / mo")
    watch = project.watch(site.url, PLANS)
    page.goto(watch.path)
    press(page, "Check now")
    expect(page.get_by_role("status")).to_contain_text("The page was read.")
    press(page, "Add the routine")
    expect(page.locator("#hear")).to_be_hidden()
    page.get_by_label("Name", exact=True).fill("Half a na")

    for price in "$489 / mo", "$450 / mo":
        app.later(days=1)
        site.pages["/"] = pricing(Lite=price, Pro="$900 / mo")
        watch.check()

    expect(page.locator("#change td")).to_have_text(["$489 / mo", "$450 / mo"])
    expect(page.locator(".diff :is(del, ins)")).to_have_text(["$489", "$450"])
    expect(page.get_by_role("img", name="lowest was $300 / mo, and its highest $489 / mo")).to_be_visible()
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Half a na")
    page.locator("a.sighting").last.click()
    expect(page.locator("#change td")).to_have_text(["$300 / mo", "$489 / mo"])
    page.goto(project.agent)
    expect(page.get_by_role("article").first).to_contain_text("$489 / mo")


def test_the_list_has_pages_and_leads_to_a_broken_watch_that_can_be_deleted(app, project, page, site):
    project.watch(site.at("/nowhere"), name="Oldest").results(2)
    for number in range(50):
        project.watch(site.at(f"/{number}"))
    page.goto(project.path)
    for link in "Watches", "Earlier watches", "Oldest":
        page.get_by_role("link", name=link).click()
    expect(page.locator("#health")).to_contain_text("The page is gone. The site answered 404")

    page.once("dialog", lambda question: question.accept())
    press(page, "Delete the watch")

    expect(page.locator("a.watch")).to_have_count(50)
    expect(page.get_by_role("link", name="Earlier watches")).to_have_count(0)


def test_a_pages_text_stays_text_and_fits_a_phone(app, project, page, site):
    routine = project.routine(event=on("external.changed"), batchSeconds=0)
    site.pages["/"] = prose("Open.")
    watch = project.watch(site.url, name=HOSTILE)
    watch.check()
    site.pages["/"] = prose(escape(HOSTILE))
    watch.check()
    [run] = routine.ended(1)

    page.set_viewport_size({"width": 390, "height": 800})
    for path in watch.path, project.agent, f"{project.path}/events", f"/runs/{run['id']}":
        page.goto(path)
        expect(page.locator("ins").last).to_contain_text(HOSTILE)
        assert page.locator("img[src=x]").count() == 0
        overflowing = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
        assert page.locator("html, .scroll, .bar").evaluate_all(overflowing) == 0, path


def test_only_a_web_address_of_a_feed_is_a_link(project, page, site):
    def feed(*links):
        items = "".join(f"<item><title>Post {len(one)}</title><link>{one}</link></item>" for one in links)
        return sites.Reply(f'<rss version="2.0"><channel>{items}</channel></rss>', type="application/rss+xml")

    watch = project.watch(site.url)
    for links in [site.at("old")], ["javascript:alert(1)", site.at("newer")]:
        site.pages["/"] = feed(*links)
        watch.check()

    page.goto(watch.path)

    expect(page.locator("#entries li")).to_have_count(2)
    expect(page.locator("#entries a")).to_have_attribute("href", site.at("newer"))


def test_the_picker_runs_no_script_and_loads_nothing(app, project, page, site):
    script = "top.document.title = 'Ran'"
    site.pages["/"] = sites.page(
        f'<main><h1 onclick="{script}">Tools</h1><p>{escape(HOSTILE)}</p><script>{script}</script>',
        f'<img src="{site.at("image")}"><iframe src="{site.at("frame")}"></iframe>',
        f'<a href="{site.at("away")}" target="_top">Go away</a></main>',
        head=f'<link rel="stylesheet" href="/sheet">'
        f"<style>h1 {{ background: url({site.at('back')}) }}</style>",
    )
    look_at(page, project.path, site.url)
    copy = open_the_picker(page)
    for text in "Tools", "Go away":
        copy.get_by_text(text).click()
        expect(page.locator(".candidate:has(:checked)")).to_contain_text(f"This one value: {text}")

    assert page.title() == "Add a watch · Wakeful"
    assert set(site.paths) == {"/robots.txt", "/"}
    assert page.locator("img[src=x]").count() == 0
    address = page.frames[1].url
    assert page.request.get(address).headers["content-security-policy"] == (
        "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-same-origin; frame-ancestors 'self'"
    )
    assert httpx2.get(address).headers["location"] == "/sign-in"
