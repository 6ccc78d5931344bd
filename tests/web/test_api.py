import json
from pathlib import Path

import pytest

from tests.api import equals, on
from wakeful.web.payloads import read_payload

SCHEDULES = json.loads((Path(__file__).parent.parent / "cases" / "schedules.json").read_text())["cases"]


def test_a_created_thing_comes_back_with_its_id_and_the_fields_given(app):
    inventory = {
        "contentTypes": {"post": ["body", "title"]},
        "forms": {"contact": ["email"]},
        "locales": ["fr"],
    }
    given = {
        "name": "Shop",
        "siteUrl": "https://shop.example",
        "timezone": "Europe/Paris",
        "inventory": inventory,
    }
    project = app.post("/projects", 201, **given)
    assert project == project | given == app.get(f"/projects/{project['id']}")

    agent = app.post(f"/projects/{project['id']}/agents", 201, name="Editor", prompt="Be kind.")
    given = {"name": "Proofread", "schedule": {"cron": "0 8 * * 1", "timezone": "UTC"}, "batchSeconds": 5}
    event = on("content.changed", where=[equals("contentType", "post"), equals("locale", "fr")])
    routine = app.post(f"/agents/{agent['id']}/routines", 201, **given, event=event)
    assert routine == routine | given | {"paused": False}
    assert routine["event"] == {"text": None, "explanation": "Runs when a French post changes.", **event}


def test_lists_are_newest_first_and_page_by_cursor(app, project):
    for number in range(5):
        project.emit("site.down", id=number)
    first = app.get(f"{project.path}/events?limit=3")
    second = app.get(f"{project.path}/events?limit=3&cursor={first['next']}")
    assert [[event["id"] for event in page["items"]] for page in (first, second)] == [list("432"), list("10")]
    assert second["next"] is None
    assert app.get(f"{project.path}/events?on=site.up")["items"] == []


def test_every_fault_is_a_problem_that_names_its_field(app, project):
    routines, events = f"{project.agent}/routines", f"{project.path}/events"
    bad_rule = {"rule": {"version": 1, "when": [{"on": "site.down", "where": [equals("colour", "red")]}]}}
    for method, path, body, status, field in [
        ("POST", "/projects", {}, 422, "name"),
        ("POST", "/projects", {"name": "A", "siteUrl": "ftp://a"}, 422, "siteUrl"),
        ("POST", "/projects", {"name": "A", "timezone": "Mars"}, 422, "timezone"),
        ("POST", "/projects", {"name": "A", "colour": "red"}, 422, "colour"),
        ("POST", "/projects", [], 422, "body"),
        ("POST", routines, {"name": "A", "checks": ["broken-link"]}, 422, "checks"),
        (
            "POST",
            routines,
            {"name": "A", "schedule": {"cron": "61 * * * *", "timezone": "UTC"}},
            422,
            "schedule.cron",
        ),
        ("POST", routines, {"name": "A", "event": bad_rule}, 422, "event.rule.when.0.where.0.field"),
        ("POST", routines, {"name": "A", "permissions": {"fetch": "deny"}}, 422, "permissions.fetch"),
        ("PATCH", project.routine().path, {"batchSeconds": -1}, 422, "batchSeconds"),
        ("POST", events, {"on": "site.exploded"}, 422, "on"),
        ("POST", events, {"on": "routine.finished"}, 422, "on"),
        ("POST", events, {"on": "code.changed", "paths": 7}, 422, "paths"),
        ("POST", "/projects/none/events", {"on": "site.down"}, 404, None),
        ("GET", f"{events}?limit=501", None, 422, "limit"),
        ("GET", f"{events}?cursor=x", None, 422, "cursor"),
        ("GET", "/runs/none", None, 404, None),
        ("GET", "/runs/%00", None, 404, None),
        ("GET", "/nothing", None, 404, None),
        ("DELETE", "/projects", None, 405, None),
    ]:
        response = app.http.request(method, path, json=body)
        assert response.headers["content-type"] == "application/problem+json"
        assert (response.status_code, response.json().get("field")) == (status, field), response.text
    assert app.all(events) == []
    assert len(app.all(routines)) == 1


def test_a_body_may_have_a_bom_and_any_content_type_but_must_be_json_within_the_limit(app, project):
    for path, body in (f"{project.path}/events", b'{"on": "site.up"}'), ("/projects", b'{"name": "A"}'):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        assert app.http.post(path, content=b"\xef\xbb\xbf" + body + b"\r\n", headers=form).is_success
        for broken in body[:-1], b"\xff", b"[" * 10_000, b'{"name": "\\ud800"}':
            assert app.http.post(path, content=broken).status_code == 400
        assert app.http.post(path, content=iter([b" " * 2**20, body])).status_code == 413


def test_the_preview_gives_the_times_of_every_schedule_case(app):
    for case in SCHEDULES:
        asked = {key: case[key] for key in ("cron", "timezone", "after") if key in case}
        if case.get("refused"):
            app.post("/schedules/preview", 422, **asked)
        else:
            assert app.post("/schedules/preview", **asked, count=len(case["times"])) == {
                "times": case["times"]
            }


def test_a_rule_is_held_to_a_declared_inventory_but_not_to_one_that_was_only_learned(app, project):
    event = on("form.submitted", where=[equals("formId", "contcat")])
    project.emit("form.submitted", formId="contact")
    assert app.get(project.path)["inventory"]["forms"] == {"contact": []}
    project.routine(event=event)
    app.patch(project.path, inventory={"forms": {"contact": ["email"]}})
    assert "contact" in app.post(f"{project.agent}/routines", 422, name="A", event=event)["detail"]


def test_deleting_a_routine_keeps_what_it_told_the_chat(app, project):
    routine = project.routine(event=on("site.down"))
    run = routine.hook().run(json={"order": 17})
    project.emit("site.down")
    app.call("DELETE", routine.path, status=204)
    app.later(minutes=5)
    app.call("GET", f"/runs/{run['id']}", status=404)
    assert [(message["text"], message["runId"]) for message in project.chat()] == [(run["report"], None)]


def test_openapi_describes_the_api_and_every_reference_in_it_resolves(app):
    text = app.http.get("/openapi.json").text
    schema = json.loads(text)
    assert "requestBody" in schema["paths"]["/api/v1/projects/{project_id}/events"]["post"]
    references = {part.split('"')[0] for part in text.split('"$ref":"')[1:]}
    assert references <= {f"#/components/schemas/{name}" for name in schema["components"]["schemas"]}


@pytest.mark.parametrize(
    ("content_type", "body", "payload"),
    [
        ("application/json", b'\xef\xbb\xbf{"a": 1}', {"a": 1}),
        ("Application/Vnd.Api+JSON; charset=utf-8", b"[1]", [1]),
        ("application/x-www-form-urlencoded", b'{"a": 1}', {"a": 1}),
        ("application/x-www-form-urlencoded", b"a=caf%C3%A9&b=1&b=2", {"a": "café", "b": ["1", "2"]}),
        ("application/x-www-form-urlencoded", b"[INFO] deployed", "[INFO] deployed"),
        ("text/plain", "{café}".encode(), "{café}"),
        ("text/plain; charset=latin-1", "café".encode("latin-1"), "café"),
        ("application/json", b"\r\n", None),
    ],
)
def test_a_payload_is_read_as_its_sender_meant_it(content_type, body, payload):
    assert read_payload(content_type, body) == payload
