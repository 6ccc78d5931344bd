"""The chat, in Chromium."""

import threading

from playwright.sync_api import expect

from tests.api import Routine, Watch
from tests.model import Pieces, Refusal, calls, says
from tests.watcher.shops import pricing
from tests.web.hostile import HOSTILE, assert_is_text_and_fits_a_phone

WISH = "Watch Rival's pricing page and tell me when a price goes up"
DECISION = {
    "report": "Rival's Lite plan now costs more than ours.",
    "question": "Keep watching Rival?",
    "options": ["Keep watching", "Pause the watch"],
    "recommendation": "Keep watching",
    "confidence": 0.7,
    "topic": "Pricing",
}
COUNT_IN_EVERY_FRAME = """words => {
    window.counts = new Set();
    const count = () => counts.add(document.querySelector("main").textContent.split(words).length - 1);
    new MutationObserver(count).observe(document.body, {childList: true, subtree: true});
}"""


def say(page, text):
    page.wait_for_load_state()
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def in_the_chat(*answers):
    """A tool's own question to the model is refused, so that code decides."""
    left = list(answers)
    return lambda request: left.pop(0) if request.body.get("stream") else Refusal(400)


def test_a_wish_becomes_a_watch_a_report_and_a_decision_that_is_acted_on(app, model, project, site, page):
    site.pages["/pricing"] = pricing(Lite="$300", Pro="$900")
    watching = calls("add_watch", url=site.at("/pricing"), what="Rival's prices", when="a price goes up")
    model.will(in_the_chat(watching, says("I will tell you.")))
    page.goto(project.path)
    page.get_by_role("button", name="New chat").click()
    expect(page.locator(".suggestion")).to_have_count(3)
    say(page, WISH)
    expect(page.get_by_text("I will tell you.")).to_be_visible()

    [routine] = app.all(f"{page.url.removeprefix(app.url)}/routines")
    for words in "a price goes up", routine["event"]["explanation"]:
        expect(page.locator(".tool > .pairs").get_by_text(words, exact=True)).to_be_visible()
    expect(page.locator(".tool .arguments")).to_be_hidden()
    expect(page.locator("#cards")).to_contain_text(routine["name"])
    expect(page.locator("#places")).to_contain_text(WISH)

    site.pages["/pricing"] = pricing(Lite="$350", Pro="$900")
    watch = Watch(app, app.all(f"{project.path}/watches")[0]["id"])
    watch.check()
    app.later(seconds=1)
    expect(page.locator(".report")).to_contain_text("$350")

    model.will(calls("decision", **DECISION), calls("quiet"))
    routine = Routine(app, routine["id"])
    routine.change(instructions="Say what we should do.")
    routine.run()
    form = page.get_by_role("article").locator(".question")
    expect(form.get_by_role("button", name="Keep watching")).to_contain_text("Recommended · 70%")
    routine.run()
    expect(form.get_by_role("button", name="Keep watching")).to_be_hidden()

    model.will(calls("control_watch", watch=watch.id, action="pause"), says("It is paused."))
    form.get_by_text(DECISION["question"]).click()
    form.get_by_role("button", name="Pause the watch").click()
    expect(page.get_by_text("It is paused.")).to_be_visible()
    expect(page.locator(".said").last).to_have_text(f"{DECISION['question']}Pause the watch")
    assert watch.get()["paused"] and project.needs() == []


def test_a_reply_streams_stops_and_is_tried_again_and_nothing_typed_is_lost(app, model, project, page):
    more, rest, never = (threading.Event() for _ in range(3))
    lines = "A line.\n\n" * 60
    model.will(Pieces([lines, "**Once** upon ", more, lines, rest, "a time."]), Pieces(["Half ", never]))
    chat = f"/agents/{app.post(f'{project.path}/chats', 201)['id']}"
    page.goto(chat)
    say(page, "Tell a story")
    expect(page.locator("#drafts")).to_contain_text("**Once** upon")

    page.evaluate(COUNT_IN_EVERY_FRAME, "upon")
    page.locator(".from-the-end").evaluate("view => view.scrollTop = -500")
    place = page.locator("#drafts").bounding_box()["y"]
    more.set()
    expect(page.locator("#drafts")).to_contain_text("upon A line.")
    assert abs(page.locator("#drafts").bounding_box()["y"] - place) < 2
    rest.set()
    expect(page.locator(".reply strong")).to_have_text("Once")
    assert page.evaluate("[...counts]") == [1]

    say(page, "Another")
    expect(page.locator("#drafts").get_by_text("Half")).to_be_in_viewport()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".reply").last).to_have_text("Half …")
    never.set()

    page.route("**/messages", lambda route: route.abort(), times=1)
    say(page, "Go on")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.reload()
    model.will(Refusal(401), says("The end."))
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".reply").last).to_have_text("The end.")
    assert "Go on" in model.requests[-1].text

    page.get_by_role("button", name="Keep as agent").click()
    expect(page.get_by_role("link", name="Routines")).to_be_visible()
    page.get_by_role("button", name="Rename or delete").click()
    page.get_by_label("New name").fill("Stories")
    page.keyboard.press("Enter")
    expect(page.locator("#places")).to_contain_text("Stories")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Rename or delete").click()
    page.get_by_role("button", name="Delete the agent").click()
    page.wait_for_url(f"**{project.path}")
    app.call("GET", chat, status=404)


def test_an_approval_shows_all_its_arguments_and_a_models_words_stay_text(app, model, project, page):
    app.patch(project.agent, permissions={"create_routine": "ask"})
    words = dict.fromkeys(("question", "recommendation", "topic"), HOSTILE)
    model.will(
        calls("create_routine", name=HOSTILE, instructions="word " * 500 + "the end", paused=True),
        calls("ask", **words, options=[HOSTILE, "No"], confidence=0.9),
        says("As you say."),
    )
    project.say("Set it up.")
    assert_is_text_and_fits_a_phone(page, project.agent)
    approval = page.get_by_role("article")
    expect(approval.locator("dt")).to_have_text(["name", "instructions", "paused"])
    expect(approval).to_contain_text("the end")
    approval.get_by_role("button", name="Approve").click()
    expect(page.locator(".tool.done")).to_contain_text(HOSTILE)
    expect(page.locator("#messages .option")).to_have_count(2)

    for way in "grouped", "triage", "one":
        assert_is_text_and_fits_a_phone(page, f"{project.path}/needs-you?way={way}")
    assert_is_text_and_fits_a_phone(page, project.agent)
    page.locator("#messages").get_by_label("Another answer").fill("Neither")
    page.keyboard.press("Enter")
    expect(page.get_by_text("As you say.")).to_be_visible()
    assert model.requests[-1].text.endswith("Neither")
