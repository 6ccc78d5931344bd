"""Twelve decisions from three routines, cleared in each of the three ways."""

import pytest
from playwright.sync_api import expect

from tests.model import calls, says

TOPICS = ("Links", "Pricing", "Wording")


def decide(model, routine, number):
    """The odd ones are confident."""
    asked = {"question": f"Question {number}?", "options": ["No", "Yes"], "recommendation": "Yes"}
    more = {"report": f"Report {number}.", "confidence": 0.8 if number % 2 else 0.79}
    model.will(calls("decision", **asked, **more, topic=TOPICS[number // 4 % 3]), says("On it."))
    assert routine.run()["outcome"] == "decision"


@pytest.fixture
def routines(model, project, page):
    made = [project.routine(name=f"Routine {number}", instructions="Look.") for number in range(3)]
    for number in range(12):
        decide(model, made[number % 3], number)
    page.goto(project.agent)
    expect(page.locator("#needs .need")).to_have_count(3)
    page.get_by_role("link", name="See all 12").click()
    page.wait_for_url("**/needs-you")
    return made


def answers(project):
    chat = project.chat()
    asked = [message["needId"] for message in chat if message["kind"] == "decision"]
    given = {message["needId"]: message["text"] for message in chat if message["kind"] == "person"}
    return [given.get(need_id) for need_id in asked]


def decision(page, number):
    return page.get_by_role("group", name=f"Question {number}?")


def test_grouped_by_topic_with_one_submit_and_a_new_one_wipes_nothing(model, project, routines, page):
    expect(page.locator(".topic h3")).to_have_text([f"{topic} · 4" for topic in TOPICS])
    decision(page, 0).get_by_label("No", exact=True).check()
    decision(page, 1).get_by_label("Another answer").fill("Ask ")

    decide(model, routines[0], 12)

    expect(decision(page, 12).get_by_label("Later")).to_be_checked()
    page.keyboard.type("Ann")
    page.get_by_role("button", name="Send the answers").click()
    expect(page.get_by_role("heading", name="1 decision", exact=True)).to_be_visible()
    assert answers(project) == ["No", "Ask Ann", *["Yes"] * 10, None]


def test_triage_accepts_the_confident_ones_in_one_tap(project, routines, page):
    page.get_by_role("link", name="Triage").click()
    page.wait_for_url("**/needs-you?way=triage*")
    for number in range(0, 12, 2):
        decision(page, number).get_by_label("No", exact=True).check()
    page.get_by_role("button", name="Accept all 6").click()
    expect(page.get_by_role("heading", name="6 decisions")).to_be_visible()
    assert answers(project) == [None, "Yes"] * 6

    page.get_by_role("button", name="Send the answers").click()
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()
    assert answers(project) == ["No", "Yes"] * 6


def test_one_at_a_time_by_keyboard(project, routines, page):
    page.get_by_role("link", name="One at a time").click()
    page.wait_for_url("**/needs-you?way=one*")
    for number, key in enumerate(["s", "1", "2", *["Enter"] * 9]):
        expect(page.locator(".turn")).to_contain_text(f"Report {number}.")
        page.keyboard.press(key)
    expect(page.get_by_text("You skipped 1 decision.")).to_be_visible()
    page.keyboard.press("r")
    expect(page.locator(".turn h3")).to_have_text("Question 0?")
    page.keyboard.type("wWait 2 days\n")

    expect(page.get_by_text("Nothing needs you.")).to_be_visible()
    assert answers(project) == ["Wait 2 days", "No", *["Yes"] * 10]
