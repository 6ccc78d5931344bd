"""From a run to a recipient's inbox."""

import json
import threading
from datetime import timedelta

import pytest

from tests.api import eventually
from tests.inboxes import PASSWORD, TOKEN
from tests.model import Refusal, calls, reports, says
from wakeful.chats.notifications import notifier
from wakeful.chats.notifications.outbox import queue
from wakeful.chats.notifications.timing import ATTEMPTS, PAUSES
from wakeful.fetch import network
from wakeful.store.tables import recipients
from wakeful.store.transactions import Reader, Transaction

on_sqlite = pytest.mark.parametrize("database_url", [None])
DECISION = {
    "report": "Rival is cheaper.",
    "question": "Match it?",
    "options": ["Yes", "No"],
    "recommendation": "No",
    "confidence": 0.9,
    "topic": "Prices",
}


def add(project, url, name="Ann", **fields):
    made = project.api.post(f"{project.path}/recipients", 201, name=name, url=url, **fields)
    return f"/recipients/{made['id']}"


def listed(project):
    return project.api.all(f"{project.path}/recipients")


def deliver(app, **later):
    app.now += timedelta(**later)
    for step in 2 * (app.services.notifier.sweep, app.services.notifier.settled):
        app.portal.call(step)


def tell(project, *texts, agent=None, kind="reports"):
    def write(tx):
        for text in texts:
            queue(tx, project.id, agent or project.agent.removeprefix("/agents/"), kind, "Chore", text)

    project.api.portal.call(project.api.services.db.write, write)


def notifications(app, run):
    return app.get(f"/runs/{run['id']}")["notifications"]


def test_a_report_arrives_by_mail_and_shows_on_the_receipt_and_no_secret_is_told(
    app, project, mailbox, caplog
):
    ann = add(project, mailbox.url(password="a-wrong-password"))
    add(project, mailbox.url("bob@example.com"), "Bob", kinds=["failures"])
    other = app.post(f"{project.path}/agents", 201, name="Other")
    add(project, mailbox.url("cy@example.com"), "Cy", agentIds=[other["id"]])
    assert "refused the login" in app.post(f"{ann}/test")["error"]
    assert app.patch(ann, url=mailbox.url())["status"] is None

    run = project.routine(name="Orders\r\nBcc: eve@example.com").hook().run(json={"buyer": "<img src=x>"})
    deliver(app)

    [mail] = mailbox.mails
    assert (mail["To"], mail["Bcc"]) == ("ann@example.com", None)
    assert mail["Subject"] == "Shop: Orders Bcc: eve@example.com"
    html = mail.get_body("html").get_content()
    assert "&lt;img src=x&gt;" in html
    assert f'href="{app.url}/runs/{run["id"]}"' in html
    sent_at = "2030-01-07T12:01:00Z"
    assert notifications(app, run) == [
        {"recipient": "Ann", "state": "sent", "attempts": 1, "error": None, "sentAt": sent_at}
    ]
    shown = listed(project)
    assert shown[0]["label"] == "E-Mail at 127.0.0.1"
    assert shown[0]["status"] == {"state": "sent", "error": None, "at": sent_at}
    stored = app.portal.call(app.services.db.read, Reader.get, recipients, shown[0]["id"])
    assert PASSWORD not in f"{shown} {stored} {caplog.text}"
    assert not [record for record in caplog.records if record.name.startswith("apprise")]

    assert app.patch(ann, 422, agentIds=["agt_none"])["field"] == "agentIds"
    assert app.patch(ann, 422, url="nonsense")["field"] == "url"
    assert app.patch(ann, 422, digestHour=24)["field"] == "digestHour"
    app.call("DELETE", ann, status=204)
    app.post(f"{ann}/test", 404)


@on_sqlite
def test_decisions_and_failures_go_out_once_and_a_quiet_run_sends_nothing(app, project, model, endpoint):
    add(project, endpoint.url)
    routine = project.routine(instructions="Look.")
    decides, fails = calls("decision", **DECISION), Refusal(400)
    for answer in (calls("quiet"), decides, decides, *5 * [fails], calls("quiet")):
        model.will(answer)
        routine.run()
        deliver(app, minutes=1)

    endings = ["needs a decision", "failed", "is paused", "works again"]
    assert endpoint.titles == [f"Shop: Chore {ending}" for ending in endings]
    assert endpoint.posts[0]["message"].startswith(
        "Match it?\n\n- Yes\n- No (recommended)\n\nRival is cheaper."
    )


@on_sqlite
def test_a_watch_that_broke_is_told_with_a_whole_link(app, project, site, endpoint):
    add(project, endpoint.url, kinds=["failures"])
    watch = project.watch(f"{site.url}prices")
    watch.check()
    del site.pages["/prices"]
    eventually(lambda: watch.check() and project.chat())
    deliver(app)

    [post] = endpoint.posts
    assert post["title"].endswith(" broke")
    assert f"Open the watch ({app.url}{watch.path})" in post["message"]


def test_retries_outlast_a_restart_and_giving_up_asks_for_a_person_once(app, project, endpoint):
    ann = add(project, endpoint.url)
    endpoint.status = 503
    run = project.routine().hook().run(json={"order": 1})
    deliver(app)
    app.restart(seconds=59)
    deliver(app)
    assert len(endpoint.posts) == 1
    for pause in PAUSES[:-1]:
        deliver(app, seconds=pause.total_seconds())
    tell(project, "A later one.")
    assert project.needs() == []

    deliver(app, hours=8)

    [told], [need] = notifications(app, run), project.needs()
    assert (told["state"], told["attempts"], len(endpoint.posts)) == ("failed", ATTEMPTS, ATTEMPTS)
    assert (need["kind"], need["title"]) == ("connection", "Notifications do not reach Ann")
    assert "status 503" in told["error"]
    assert told["error"] in need["detail"]["how"]
    assert TOKEN not in json.dumps([told, need, listed(project)])

    endpoint.status = 200
    assert app.post(f"{ann}/test")["state"] == "sent"
    deliver(app)
    assert endpoint.posts[-1]["message"].startswith("A later one.")
    assert (project.needs(), listed(project)[0]["waiting"]) == ([], 0)


@on_sqlite
def test_a_slow_service_holds_up_nobody_else_and_gets_its_message_once(
    app, project, endpoint, mailbox, monkeypatch
):
    add(project, endpoint.url, "Slow")
    add(project, mailbox.url())
    endpoint.may_answer.clear()
    tell(project, "First.")
    eventually(lambda: mailbox.mails and endpoint.posts)
    threading.Timer(0.3, endpoint.may_answer.set).start()
    app.restart()
    assert [recipient["waiting"] for recipient in listed(project)] == [0, 0]

    endpoint.may_answer.clear()
    with monkeypatch.context() as patch:
        patch.setattr(notifier, "SECONDS", 0.1)
        tell(project, "Second.")
        deliver(app, minutes=1)
    assert "in time" in listed(project)[0]["status"]["error"]
    tell(project, "Third.")
    endpoint.may_answer.set()
    deliver(app, minutes=1)
    deliver(app, minutes=1)

    assert [post["message"].split()[0] for post in endpoint.posts] == ["First.", "Second.", "Third."]


@on_sqlite
def test_a_burst_is_bundled_and_waits_while_the_machine_is_offline(app, project, endpoint, monkeypatch):
    elsewhere = add(project, endpoint.url).removeprefix("/recipients/")
    app.portal.call(
        app.services.db.write, lambda tx: Transaction.update(tx, recipients, elsewhere, is_on_loopback=False)
    )
    monkeypatch.setattr(network, "is_offline", lambda: True)
    tell(project, "The first.")
    deliver(app, days=2)
    assert (endpoint.posts, listed(project)[0]["status"]) == ([], None)
    monkeypatch.setattr(network, "is_offline", lambda: False)
    deliver(app)

    tell(project, *(f"Order {number}." for number in range(1000)))
    tell(project, "It broke.", kind="failures")
    deliver(app, seconds=59)
    assert endpoint.titles == ["Shop: Chore"]
    deliver(app, seconds=1)

    assert endpoint.titles == ["Shop: Chore", "Shop: 1,001 updates"]
    text = endpoint.posts[1]["message"]
    assert text.index("Order 0.") < text.index("Order 1.") < text.index("It broke.")
    assert f"{1000 - text.count('Order ')} more did not fit here" in text


@on_sqlite
def test_a_digest_goes_out_once_a_day_by_agent_and_never_empty(app, project, endpoint):
    app.patch(project.path, timezone="Asia/Tokyo")
    add(project, endpoint.url, digestHour=8)
    other = app.post(f"{project.path}/agents", 201, name="Other")["id"]
    tell(project, "One.")
    tell(project, "Two.", agent=other)
    tell(project, "Three.")
    deliver(app, hours=10, minutes=58)
    assert endpoint.posts == []
    deliver(app, minutes=1)
    text = endpoint.posts[0]["message"]
    order = ["Helper", "One.", "Three.", "Other", "Two."]
    assert sorted(order, key=text.index) == order

    tell(project, "Four.")
    app.restart(days=3, hours=-1)
    deliver(app)
    tell(project, "Five.")
    deliver(app, hours=2)
    assert len(endpoint.posts) == 2
    deliver(app, days=1)
    deliver(app, days=1)

    assert endpoint.titles == [f"Shop: Daily digest, {n}" for n in ("3 updates", "1 update", "1 update")]


@on_sqlite
def test_the_tool_asks_in_a_run_and_after_outside_text(app, project, model, endpoint):
    def notifies(text):
        return calls("notify", title="News", text=text)

    model.will(says("Hello."))
    project.say("Hello.")
    assert "notify" not in model.requests[-1].tools
    add(project, endpoint.url)

    model.will(notifies("We open at nine."), says("Done."))
    assert project.say("Tell them.")[0]["text"] == "Notified Ann"
    deliver(app)
    model.will(calls("fetch_page", url="/about"), notifies("From the page."), says("Done."))
    project.say("Read the page.")
    [need] = project.needs()
    app.post(f"/needs-you/{need['id']}/answer", answer="deny")
    eventually(lambda: project.chat()[-1]["text"] == "Done.")

    model.will(notifies("From the run."), reports("Told."))
    run = app.wait_for(project.routine(instructions="Tell them.").start(), "waiting")
    deliver(app, minutes=1)
    assert endpoint.titles == ["Shop: News", "Shop: Chore needs approval"]
    assert "From the" not in json.dumps(endpoint.posts)
    app.post(f"/needs-you/{project.needs()[0]['id']}/answer", answer="approve")
    app.wait_for(run)
    deliver(app, minutes=1)

    assert endpoint.posts[2]["message"].count("From the run.") == 1
    assert [one["state"] for one in notifications(app, run)] == 3 * ["sent"]


@on_sqlite
def test_a_run_that_takes_a_waiting_one_s_place_does_not_ask_again(app, project, model, endpoint):
    add(project, endpoint.url)
    model.will(calls("notify", title="News", text="Hello."))
    routine = project.routine(instructions="Tell them.", schedule={"cron": "0 * * * *", "timezone": "UTC"})
    for minutes, states in ((59, ["waiting"]), (60, ["cancelled", "waiting"])):
        app.later(minutes=minutes)
        eventually(lambda states=states: [run["state"] for run in routine.runs()] == states)
        deliver(app)

    assert (endpoint.titles, listed(project)[0]["waiting"]) == (["Shop: Chore needs approval"], 0)
