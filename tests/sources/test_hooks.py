import json
import socket
from datetime import timedelta
from urllib.parse import urlsplit

import httpx2
import pytest

from tests.api import eventually, on
from tests.sources.providers.senders import SHA, USUAL, contentful_entry, push, signed, vercel_deploy
from wakeful.sources.hooks import has_deploy_hook

on_sqlite = pytest.mark.parametrize("database_url", [None])


class Sender:
    def __init__(self, app, project, http, source, **fields):
        made = app.post(f"{project.path}/hooks", 201, source=source, **fields)
        self.app, self.http, self.source = app, http, made["source"]
        self.path, self.url, self.secret = f"/hooks/{made['id']}", made["url"], made["secret"]

    def send(self, payload, headers=None, secret=None, age=timedelta(), cut=0):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        now, path = self.app.now - age, urlsplit(self.url).path
        headers = signed(self.source, secret or self.secret, headers or {}, body, now, path)
        return self.http.post(self.url, headers=headers, content=body[: len(body) - cut])

    def log(self):
        return self.app.all(f"{self.path}/deliveries")


@pytest.fixture
def sender(app, project):
    with httpx2.Client(verify=False) as http:
        yield lambda source, **fields: Sender(app, project, http, source, **fields)


def test_each_provider_is_believed_only_with_its_credential_and_only_once(project, sender):
    routine = project.routine(event=on("form.submitted"), batchSeconds=0)
    for source, (headers, payload, kind) in USUAL.items():
        hook, before = sender(source), len(project.events(kind))
        body, bearer = json.dumps(payload).encode(), {"authorization": f"Bearer {hook.secret}"}
        signs_a_time = source in ("standard", "gitlab", "contentful", "sanity", "ghost")
        answers = [
            hook.http.post(hook.url, headers=headers, content=body),
            hook.send(payload, headers, secret="f" * 48),
            hook.send(payload, headers, cut=5),
            hook.send(body[:-5], headers),
            hook.http.post(hook.url, headers=headers | bearer, content=body[:-5]),
            hook.send(payload, headers, age=timedelta(minutes=2)),
            hook.send(payload, headers, age=timedelta(minutes=6)),
            hook.http.post(hook.url, headers=headers | bearer, content=body),
            hook.http.post(f"{hook.url}/{hook.secret}", headers=headers, content=body),
        ]
        cut, stale = 400 if source == "strapi" else 401, 401 if signs_a_time else 202
        assert [one.status_code for one in answers] == [401, 401, cut, 400, 400, 202, stale, 202, 202], source
        assert [answers[place].json()["duplicate"] for place in (5, 7, 8)] == [False, True, True], source
        assert len(project.events(kind)) == before + 1, source
    assert eventually(routine.runs)[0]["wake"]["kind"] == "event"


@on_sqlite
def test_a_hook_is_paused_limited_given_the_providers_secret_rotated_and_deleted(app, project, sender):
    assert "github" in app.post(f"{project.path}/hooks", 422, source="githb")["detail"]
    hook, theirs, ping = sender("vercel", perMinute=2), "vercels-own-secret", {"type": "novelty"}
    assert "novelty" in hook.send(ping).json()["ignored"]
    assert hook.send(ping).json() == {"duplicate": True}
    app.patch(hook.path, secret=theirs, paused=True)
    assert hook.send(vercel_deploy("deployment.ready")).status_code == 401
    assert hook.send(vercel_deploy("deployment.ready"), secret=theirs).status_code == 409
    app.patch(hook.path, paused=False)
    fresh = app.post(f"{hook.path}/rotate")["secret"]
    deploys = [vercel_deploy(f"deployment.{step}", id=step) for step in ("ready", "succeeded", "promoted")]
    assert [hook.send(deploy, secret=theirs).status_code for deploy in deploys] == [202, 202, 429]
    assert [event["commit"] for event in project.events("site.published")] == [SHA]
    results = ["ignored", "duplicate", "refused", "refused", "accepted", "accepted", "refused"]
    assert [line["result"] for line in hook.log()] == results

    app.later(minutes=1)
    statuses = [hook.http.post(f"{hook.url}/{one}", json=ping).status_code for one in (hook.secret, fresh)]
    assert statuses == [401, 202]
    listed = json.dumps(app.all(f"{project.path}/hooks"))
    assert hook.url in listed
    assert not any(secret in listed for secret in (fresh, theirs))
    app.patch(sender("strapi").path, 422, secret=theirs)
    app.call("DELETE", hook.path)
    assert hook.send(ping, secret=theirs).status_code == 401


@on_sqlite
def test_a_git_hosts_hook_takes_large_pushes_fetches_at_once_and_can_become_the_deploy_hook(
    app, project, sender, monkeypatch
):
    def status_before_the_body(url, header=""):
        address = urlsplit(url)
        with socket.create_connection((address.hostname, address.port), 10) as connection:
            head = f"POST {address.path} HTTP/1.1\r\nHost: a\r\nContent-Length: {size}\r\n{header}\r\n"
            connection.sendall(head.encode())
            return int(connection.recv(100).split()[1])

    def is_deploy_hook():
        return app.portal.call(app.services.db.read, has_deploy_hook, project.id)

    asked = []
    monkeypatch.setattr(app.services.poller, "soon", lambda *poll: asked.append(poll))
    hook, gitlab = sender("github"), sender("gitlab")
    assert hook.send(push(3, padding="x" * 2**21), {"x-github-event": "push"}).status_code == 202
    assert asked == [(project.id, "git")]
    by_token = {"x-gitlab-token": gitlab.secret, "x-gitlab-event": "Push Hook"}
    assert gitlab.http.post(gitlab.url, headers=by_token, json=push(4)).status_code == 202
    assert len(project.events("code.changed")) == 4
    hook.send(push(ref="refs/heads/master"), {"x-github-event": "push"})
    assert "only “main” wakes routines" in hook.log()[-1]["reason"]

    size = 25 * 2**20
    assert [status_before_the_body(url) for url in (hook.url, hook.url + "x")] == [401, 401]
    assert status_before_the_body(sender("tally").url, "Tally-Signature: a\r\n") == 413
    size += 1
    assert status_before_the_body(f"{hook.url}/{hook.secret}") == 413

    assert not is_deploy_hook()
    hook.send({"build": {"status": "built", "commit": SHA}}, {"x-github-event": "page_build"})
    status = {
        "deployment_status": {"state": "success", "environment": "github-pages"},
        "deployment": {"sha": SHA},
    }
    hook.send(status, {"x-github-event": "deployment_status"})
    assert is_deploy_hook()
    assert len(project.events("site.published")) == 1
    app.patch(hook.path, paused=True)
    assert not is_deploy_hook()
    assert hook.http.post(f"{hook.url}/{hook.secret}/").status_code == 404


def test_whole_entries_give_the_fields_that_changed_in_the_locales_that_changed(project, sender):
    def told(hook, payload, headers):
        before = len(project.events("content.changed"))
        assert hook.send(payload, headers).status_code == 202
        new = project.events("content.changed")[before:]
        return {event.get("locale"): sorted(event["changedFields"]) for event in new}

    def saved(**entry):
        payload = {"model": "post", "entry": {"documentId": "d", "title": "Hi", **entry}}
        return told(strapi, payload, {"x-strapi-event": "entry.update"})[None]

    def sent(verb, **fields):
        topic = {"x-contentful-topic": f"ContentManagement.Entry.{verb}"}
        return told(contentful, contentful_entry(**fields), topic)

    strapi, contentful = sender("strapi"), sender("contentful")
    assert saved(id=1, intro="A", tags=["a"], note=None, updatedAt="1") == ["intro", "tags", "title"]
    assert saved(id=2, tags=[], note="", updatedAt="2") == ["intro", "tags"]
    assert project.events("content.changed")[-1]["entry"] == {"title": "Hi"}

    titles = {"en": "Hi", "fr": "Salut", "de": "Hallo"}
    assert sent("publish", title=titles, intro={"fr": "A"}).keys() == {"en", "fr", "de"}
    assert sent("publish", title=titles) == {"fr": ["intro"]}
    assert sent("publish", title={"en": "Hi", "fr": "Salut"}) == {"de": ["title"]}
    assert sent("unpublish") == {"en": [], "fr": []}


@on_sqlite
def test_a_public_form_is_only_ever_a_submission(project, site, sender):
    hook = sender("form", perMinute=3)
    url, post = f"{hook.url}/{hook.secret}", hook.http.post
    forged = {"on": "site.down", "id": "1", "branch": "b", "actor": "routine", "likes": ["a", "é"]}
    sent = post(url, data={"_form": "contact", "_next": "/thanks", **forged})
    assert (sent.status_code, sent.headers["location"]) == (303, f"{site.url.rstrip('/')}/thanks")
    caught = post(url, data={"_gotcha": "x", "_next": "/thanks", "name": "Robot"})
    assert (caught.status_code, caught.headers["location"]) == (303, sent.headers["location"])
    assert post(url, data={"name": "Ana"}, files={"cv": ("cv.pdf", b"private")}).status_code == 303
    assert "Content-Type" in hook.http.options(url).headers["access-control-allow-headers"]
    assert hook.http.options(f"{hook.url}/wrong").status_code == 405
    by_script = [post(url, json={"name": "Bo"}) for _ in range(2)]
    assert [one.status_code for one in by_script] == [202, 429]
    assert {one.headers["access-control-allow-origin"] for one in by_script} == {"*"}

    first, *others = project.events("form.submitted")
    assert (first["formId"], first["answers"]) == ("contact", forged)
    assert (first["actor"], first["branch"], len(first["id"])) == ({"type": "person"}, "main", 32)
    assert [event["answers"] for event in others] == [{"name": "Ana", "cv": "cv.pdf"}, {"name": "Bo"}]
    assert [line["result"] for line in hook.log()] == [
        "accepted",
        "ignored",
        "accepted",
        "accepted",
        "refused",
    ]
