from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.model import Held, calls


def test_one_delivery_is_one_run_with_the_payload_as_data(app, project):
    routine = project.routine()
    hook = routine.hook()
    assert hook.secret not in hook.url
    run = hook.run(json={"order": 17})
    assert (run["wake"]["kind"], run["payload"]) == ("webhook", {"order": 17})
    assert '"order": 17' in run["report"]
    assert hook.secret not in app.http.get(f"{routine.path}/hooks").text


def test_a_repeated_key_gets_the_first_runs_id_also_when_the_copies_race(project):
    routine = project.routine()
    hook = routine.hook()
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: hook.send("order-17", json={}).json(), range(16)))
    assert {answer["runId"] for answer in answers} == {routine.ended(1)[0]["id"]}
    assert sum(not answer["duplicate"] for answer in answers) == 1


def test_the_secret_goes_in_a_header_or_the_address_and_can_be_rotated(app, project):
    hook = project.routine().hook()
    unsigned = {"Authorization": ""}
    assert app.http.post(f"{hook.url}/{hook.secret}", headers=unsigned).status_code == 202
    refused = [
        app.http.post(hook.url, headers=unsigned),
        app.http.post(hook.url),
        app.http.post(f"{hook.url}x/{hook.secret}"),
    ]
    assert {(response.status_code, response.text) for response in refused} == {(401, refused[0].text)}

    new_secret = app.post(f"/hooks/{hook.id}/rotate")["secret"]
    assert hook.send().status_code == 401
    hook.secret = new_secret
    assert hook.send().status_code == 202
    app.call("DELETE", f"/hooks/{hook.id}")
    assert hook.send().status_code == 401


def test_refused_deliveries_are_logged_and_can_be_sent_again(app, project):
    routine = project.routine()
    hook = routine.hook(perMinute=2)
    assert hook.send("a", content="{", headers={"Content-Type": "application/json"}).status_code == 400
    assert hook.send("a", content="x" * (2**20 + 1)).status_code == 413
    routine.change(paused=True)
    assert hook.send("a").status_code == 409
    routine.change(paused=False)
    assert [hook.send(key).json()["duplicate"] for key in "ab"] == [False, False]

    app.later(seconds=45)
    too_fast = hook.send("c")
    assert (too_fast.status_code, too_fast.headers["Retry-After"]) == (429, "15")
    assert hook.send("a").json()["duplicate"]
    app.later(seconds=15)
    assert hook.send("c").status_code == 202
    results = [line["result"] for line in app.all(f"/hooks/{hook.id}/deliveries")]
    assert results == ["refused"] * 3 + ["accepted"] * 2 + ["refused", "duplicate", "accepted"]


def test_pausing_keeps_queued_deliveries_back_until_the_routine_is_turned_on(app, project, model):
    model.will(first := Held(calls("quiet")), calls("quiet"))
    routine = project.routine(instructions="Look.")
    hook = routine.hook()
    live, *_ = (hook.send().json() for _ in range(3))
    routine.change(paused=True)
    first.release.set()
    app.wait_for(live)
    routine.run()
    assert [run["state"] for run in routine.runs()] == ["completed", "queued", "queued", "completed"]
    routine.change(paused=False)
    routine.ended(4)


def test_past_the_backlog_limit_a_hook_answers_429(project, model, monkeypatch):
    monkeypatch.setattr("wakeful.routines.runs.BACKLOG", 2)
    model.will(busy := Held(calls("quiet")))
    hook = project.routine(instructions="Look.").hook()
    assert [hook.send().status_code for _ in range(4)] == [202, 202, 202, 429]
    busy.release.set()


def test_the_receiver_serves_nothing_but_hooks_and_its_health(app):
    receiver = app.services.addresses.hooks
    assert app.http.get(f"{receiver}/health").status_code == 200
    assert [app.http.get(receiver + path).status_code for path in ("/", "/api/v1/projects")] == [404, 404]


@pytest.mark.parametrize("text", ["nul \x00 inside", "```\n# Not a heading", "'; DROP TABLE runs; --"])
def test_any_text_in_a_payload_is_stored_as_it_came(project, text):
    run = project.routine().hook().run(json={"text": text})
    assert (run["state"], run["payload"]) == ("completed", {"text": text})
