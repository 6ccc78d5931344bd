"""Each provider's side of a delivery, written from its documentation."""

import hashlib
import hmac
import json
from base64 import b64decode, b64encode, urlsafe_b64encode

SHA = "c0ffee" + "1" * 34


def commit(number, **more):
    paths = {"added": [f"posts/{number}.md"], "modified": ["index.md"], "removed": []}
    return {"id": f"{number:040X}", "message": f"Post {number}\n\nWhy.\n", **paths, **more}


def push(count=1, **more):
    commits = [commit(number + 1) for number in range(count)]
    return {"ref": "refs/heads/main", "before": "a" * 40, "after": SHA, "commits": commits, **more}


def contentful_entry(**fields):
    sys = {"id": "e1", "contentType": {"sys": {"id": "post"}}, "environment": {"sys": {"id": "master"}}}
    return {"sys": sys, "fields": fields}


def vercel_deploy(type, target="production", id="d1"):
    deployment = {"id": "dpl_1", "url": "shop-1.vercel.app", "meta": {"githubCommitSha": SHA}}
    return {"id": id, "type": type, "payload": {"target": target, "deployment": deployment}}


NETLIFY_DEPLOY = {"id": "d1", "state": "ready", "context": "production", "commit_ref": SHA, "branch": "live"}
TYPEFORM = {
    "form_id": "f1",
    "hidden": {"campaign": "spring"},
    "definition": {"fields": [{"id": "a", "title": "Your plan?"}]},
    "answers": [
        {"type": "choice", "choice": {"label": "Pro"}, "field": {"id": "a", "ref": "01HV" + "X" * 22}},
        {"type": "choices", "choices": {"labels": ["A"], "other": "B"}, "field": {"id": "b", "ref": "likes"}},
        {"type": "number", "number": 0, "field": {"id": "c", "ref": "score"}},
    ],
}
TALLY = [
    {"label": "Plan", "type": "DROPDOWN", "value": ["o1"], "options": [{"id": "o1", "text": "Pro"}]},
    {"label": "Plan", "type": "CHECKBOXES", "value": ["o1"], "options": [{"id": "o1", "text": "Lite"}]},
    {"label": "CV", "type": "FILE_UPLOAD", "value": [{"name": "cv.pdf", "url": "https://files.example/1"}]},
    {"label": "Skipped", "type": "INPUT_TEXT", "value": None},
]
TEXT = {"_type": "block", "children": [{"text": "See "}, {"text": "this"}], "markDefs": [{"href": "/a"}]}

# The headers and the body of a usual delivery, and the kind of event that it makes.
USUAL = {
    "standard": ({"webhook-id": "d1"}, {"on": "domain.added", "hostname": "a.example"}, "domain.added"),
    "github": ({"x-github-event": "push", "x-github-delivery": "d1"}, push(), "code.changed"),
    "gitlab": (
        {"x-gitlab-event": "Merge Request Hook", "webhook-id": "d1"},
        {"object_attributes": {"action": "merge", "source_branch": "fix", "target_branch": "main"}},
        "branch.merged",
    ),
    "netlify": ({"x-netlify-event": "deploy_created"}, NETLIFY_DEPLOY, "site.published"),
    "vercel": ({}, vercel_deploy("deployment.error"), "site.publish_failed"),
    "strapi": (
        {"x-strapi-event": "entry.update"},
        {"model": "post", "entry": {"id": 1, "title": "Hi", "seo": {"id": 4, "tags": ["a"]}}},
        "content.changed",
    ),
    "contentful": (
        {"x-contentful-topic": "ContentManagement.Entry.publish", "x-contentful-idempotency-key": "d1"},
        contentful_entry(title={"en-US": "Hi"}),
        "content.changed",
    ),
    "sanity": (
        {"sanity-operation": "update", "idempotency-key": "d1"},
        {
            "_id": "s1",
            "_type": "post",
            "_rev": "1",
            "slug": {"_type": "slug", "current": "hi"},
            "body": [TEXT],
        },
        "content.changed",
    ),
    "ghost": (
        {},
        {"post": {"current": {"id": "g1", "title": "Hi", "tags": [{"name": "News"}]}, "previous": {}}},
        "content.changed",
    ),
    "typeform": (
        {},
        {"event_id": "d1", "event_type": "form_response", "form_response": TYPEFORM},
        "form.submitted",
    ),
    "tally": (
        {},
        {"eventId": "d1", "eventType": "FORM_RESPONSE", "data": {"formId": "f2", "fields": TALLY}},
        "form.submitted",
    ),
}


def signed(source, secret, headers, body, now, path):
    """The headers, with the provider's credential."""

    def mac(message, key=None, algorithm="sha256"):
        return hmac.digest(key or secret.encode(), message, algorithm)

    seconds = int(now.timestamp())
    millis = str(seconds * 1000)
    match source:
        case "standard" | "gitlab":
            key = b64decode(secret.removeprefix("whsec_"))
            signature = b64encode(mac(f"{headers['webhook-id']}.{seconds}.".encode() + body, key)).decode()
            added = {"webhook-timestamp": str(seconds), "webhook-signature": f"v1,b2xk v1,{signature}"}
        case "github":
            added = {"x-hub-signature-256": "sha256=" + mac(body).hex()}
        case "netlify":
            claims = {"iss": "netlify", "sha256": hashlib.sha256(body).hexdigest()}
            token = ".".join(_url64(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
            added = {"x-webhook-signature": f"{token}.{_url64(mac(token.encode()))}"}
        case "vercel":
            added = {"x-vercel-signature": mac(body, algorithm="sha1").hex()}
        case "strapi":
            added = {"authorization": f"Bearer {secret}"}
        case "contentful":
            names = "x-contentful-signed-headers,x-contentful-timestamp,x-contentful-topic"
            added = {"x-contentful-signed-headers": names, "x-contentful-timestamp": millis}
            lines = ";".join(f"{name}:{(headers | added)[name]}" for name in names.split(","))
            added["x-contentful-signature"] = mac(f"POST\n{path}\n{lines}\n".encode() + body).hex()
        case "sanity":
            added = {"sanity-webhook-signature": f"t={millis},v1={_url64(mac(f'{millis}.'.encode() + body))}"}
        case "ghost":
            added = {"x-ghost-signature": f"sha256={mac(body + millis.encode()).hex()}, t={millis}"}
        case "typeform":
            added = {"typeform-signature": "sha256=" + b64encode(mac(body)).decode()}
        case "tally":
            added = {"tally-signature": b64encode(mac(body)).decode()}
    return headers | added


def _url64(data):
    return urlsafe_b64encode(data).decode().rstrip("=")
