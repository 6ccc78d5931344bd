import json
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.servers import MONDAY
from tests.sources.providers.senders import (
    NETLIFY_DEPLOY,
    SHA,
    USUAL,
    commit,
    contentful_entry,
    push,
    vercel_deploy,
)
from wakeful.errors import Malformed, NotAuthorised
from wakeful.sources.deliveries import read_delivery
from wakeful.sources.providers.deploys import is_production
from wakeful.sources.providers.form import way_back
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Post
from wakeful.sources.providers.registry import PROVIDERS
from wakeful.web.payloads import read_form, read_provider_payload

TYPE_HEADERS = {
    "github": "x-github-event",
    "gitlab": "x-gitlab-event",
    "netlify": "x-netlify-event",
    "strapi": "x-strapi-event",
    "contentful": "x-contentful-topic",
    "sanity": "sanity-operation",
}


def read(source, named, payload):
    headers = {TYPE_HEADERS[source]: named} if named else {}
    post = Post("/", headers, json.dumps(payload).encode(), MONDAY)
    return read_delivery(PROVIDERS[source], post, Payload(payload))


def events(*delivery):
    said = [event.to_json() for event in read(*delivery).payload.events]
    return [{name: one[name] for name in one.keys() - {"id", "at", "actor"}} for one in said]


def deployment(state, environment):
    status = {"state": state, "environment": environment, "description": "Oh no"}
    return {"deployment_status": status, "deployment": {"sha": SHA, "ref": SHA}}


def pull_request(merged):
    request = {"merged": merged, "head": {"ref": "fix"}, "base": {"ref": "main"}}
    return {"action": "closed", "pull_request": request}


def ghost(current, previous):
    return {"page": {"current": current and {"id": "g1", **current}, "previous": previous}}


PUBLISHED = {"on": "site.published", "commit": SHA}
LOGO = {"on": "asset.changed", "name": "a.png", "mimeType": "image/png", "action": "created"}
FILE = {"en": {"fileName": "a.png", "contentType": "image/png", "url": "//cdn.example/a.png"}}
LINKED = {"nodeType": "hyperlink", "data": {"uri": "/a"}, "content": [{"value": "this"}]}
RICH = {"nodeType": "document", "content": [{"content": [{"value": "See "}, LINKED]}] * 2}

# fmt: off
MAPPED = [
    ("github", "push", push(), {"on": "code.changed", "branch": "main", "commit": f"{1:040x}",
                                "message": "Post 1\n\nWhy.", "paths": ["index.md", "posts/1.md"]}),
    ("github", "pull_request", pull_request(True),
     {"on": "branch.merged", "sourceBranch": "fix", "branch": "main"}),
    ("github", "deployment_status", deployment("success", "Production"), PUBLISHED),
    ("github", "deployment_status", deployment("failure", "github-pages"),
     {"on": "site.publish_failed", "code": "failure", "message": "Oh no", "commit": SHA}),
    ("github", "page_build", {"build": {"status": "built", "commit": SHA}}, PUBLISHED),
    ("github", "page_build", {"build": {"status": "errored", "error": {"message": "No"}}},
     {"on": "site.publish_failed", "code": "errored", "message": "No"}),
    ("gitlab", "Deployment Hook", {"status": "success", "environment": "eu", "environment_tier": "production",
                                   "commit_url": f"https://git.example/a/-/commit/{SHA}"}, PUBLISHED),
    ("netlify", "deploy_created", NETLIFY_DEPLOY, PUBLISHED),
    ("netlify", "deploy_failed", NETLIFY_DEPLOY | {"state": "error", "error_message": "No"},
     {"on": "site.publish_failed", "code": "error", "message": "No", "commit": SHA}),
    ("netlify", "submission_created", {"form_name": "contact", "data": {"name": "Ana", "ip": "192.0.2.1"}},
     {"on": "form.submitted", "formId": "contact", "answers": {"name": "Ana"}}),
    ("vercel", "", vercel_deploy("deployment.promoted", None),
     PUBLISHED | {"url": "https://shop-1.vercel.app"}),
    ("vercel", "", {"type": "project.domain-deleted", "payload": {"domain": {"name": "a.example"}}},
     {"on": "domain.removed", "hostname": "a.example"}),
    ("strapi", "media.create", {"media": {"name": "a.png", "mime": "image/png"}}, LOGO),
    ("sanity", "create", {"_type": "sanity.imageAsset", "originalFilename": "a.png", "mimeType": "image/png"},
     LOGO),
    ("contentful", "ContentManagement.Asset.create", {"fields": {"file": FILE}},
     LOGO | {"url": "https://cdn.example/a.png"}),
    ("contentful", "ContentManagement.ContentType.publish",
     {"sys": {"id": "post", "environment": {"sys": {"id": "staging"}}}},
     {"on": "schema.changed", "contentType": "post", "action": "published", "branch": "staging"}),
]
IGNORED = [
    ("github", "ping", {}, "works"),
    ("github", "push", push(ref="refs/tags/v1"), "tag"),
    ("github", "push", push(deleted=True), "deleted"),
    ("github", "push", push(created=True, commits=[commit(1, distinct=False)]), "no commit"),
    ("github", "pull_request", pull_request(False), "not the merge"),
    ("github", "deployment_status", deployment("success", "Preview"), "Preview"),
    ("github", "deployment_status", deployment("pending", "production"), "pending"),
    ("gitlab", "Push Hook", push(after="0" * 40), "deleted"),
    ("gitlab", "Merge Request Hook", {"object_attributes": {"action": "update", "state": "merged"}}, "merge"),
    ("gitlab", "Deployment Hook", {"status": "success", "environment": "staging"}, "staging"),
    ("netlify", "deploy_created", NETLIFY_DEPLOY | {"context": "deploy-preview"}, "deploy-preview"),
    ("netlify", "deploy_locked", NETLIFY_DEPLOY, "deploy_locked"),
    ("netlify", "deploy_failed", NETLIFY_DEPLOY | {"state": "error", "skipped": True}, "skipped"),
    ("vercel", "", vercel_deploy("deployment.succeeded", None), "preview"),
    ("vercel", "", vercel_deploy("deployment.error", "staging"), "staging"),
    ("contentful", "ContentManagement.Entry.auto_save", contentful_entry(), "automatic"),
    ("sanity", "update", {"_id": "drafts.a", "_type": "post"}, "draft"),
    ("ghost", "", {"member": {}}, "neither"),
    ("standard", "", {"on": "novelty"}, "novelty"),
    ("vercel", "", {"type": "novelty"}, "novelty"),
    ("typeform", "", {"event_type": "novelty"}, "novelty"),
    ("tally", "", {"eventType": "novelty"}, "novelty"),
    *((source, "novelty", USUAL[source][1], "novelty") for source in TYPE_HEADERS),
]
# fmt: on


@pytest.mark.parametrize(("source", "named", "payload", "event"), MAPPED)
def test_a_payload_is_mapped(source, named, payload, event):
    assert events(source, named, payload) == [event]


@pytest.mark.parametrize(("source", "named", "payload", "why"), IGNORED)
def test_what_maps_to_nothing_is_ignored_with_the_reason(source, named, payload, why):
    news = read(source, named, payload).payload
    assert news.events == []
    assert why in news.note


def test_a_push_is_an_event_for_each_commit_unless_it_is_a_long_new_history():
    assert len(events("github", "push", push(30))) == 30
    assert len(events("github", "push", push(3, forced=True))) == 3
    for how in ({"forced": True}, {"before": "0" * 40}):
        [event] = events("github", "push", push(30, **how))
        assert (event["commit"], len(event["paths"])) == (f"{30:040x}", 31)
    assert "only 20" in read("gitlab", "Push Hook", push(20, total_commits_count=50)).payload.note


def test_production_is_known_by_its_name():
    live = ["production", "prod", "Production - test-kitchen", "shop (Production)", "github-pages", "eu-prod"]
    other = [
        "Preview - live-scores",
        "staging",
        "pre-production",
        "production-test",
        "review/prod",
        "product",
    ]
    assert list(filter(is_production, live + other)) == live


def test_each_step_of_a_netlify_deploy_is_a_delivery_of_its_own():
    building = read("netlify", "deploy_building", NETLIFY_DEPLOY | {"state": "building"})
    assert building.key != read("netlify", "deploy_created", NETLIFY_DEPLOY).key


def test_entries_and_answers_are_plain():
    def field(name, source, named="", payload=None):
        return events(source, named, payload or USUAL[source][1])[0][name]

    assert field("entry", "sanity") == {"slug": "hi", "body": "See this (/a)"}
    assert field("entry", "strapi", "entry.update") == {"title": "Hi", "seo": {"tags": ["a"]}}
    assert field("entry", "ghost") == {"title": "Hi", "tags": ["News"]}
    entry = contentful_entry(body={"en": RICH}, by={"en": [{"sys": {"type": "Link", "id": "ana"}}]})
    plain = field("entry", "contentful", "ContentManagement.Entry.save", entry)
    assert plain == {"body": "See this (/a)\nSee this (/a)", "by": ["ana"]}
    answers = {"Your plan?": "Pro", "likes": ["A", "B"], "score": 0, "campaign": "spring"}
    assert field("answers", "typeform") == answers
    assert field("answers", "tally") == {"Plan": "Pro", "Plan 2": ["Lite"], "CV": ["cv.pdf"]}


@pytest.mark.parametrize(
    ("current", "previous", "action", "changed"),
    [
        ({"status": "draft"}, {}, "created", None),
        ({"status": "published"}, {"status": "draft", "updated_at": ""}, "published", ["status"]),
        ({"status": "published"}, {"lexical": "", "html": "", "title": ""}, "updated", ["html", "title"]),
        ({"status": "draft"}, {"status": "published"}, "unpublished", ["status"]),
        ({}, {"id": "g1", "status": "published"}, "deleted", None),
    ],
)
def test_ghosts_two_versions_tell_what_happened(current, previous, action, changed):
    [event] = events("ghost", "", ghost(current, previous))
    assert (event["entryId"], event["action"], event.get("changedFields")) == ("g1", action, changed)


def test_a_hook_cannot_send_what_only_wakeful_makes():
    with pytest.raises(Malformed, match="Only Wakeful"):
        read("standard", "", {"on": "routine.finished"})


def test_githubs_published_example_of_a_signature_fits():
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    post = Post("/", {}, b"Hello, World!", MONDAY)
    assert PROVIDERS["github"].signature.fits(signature, post, "It's a Secret to Everybody")


@pytest.mark.parametrize(
    ("wanted", "referrer", "page"),
    [
        ("/thanks/", "https://shop.example/contact", "/thanks/"),
        ("", "https://shop.example/contact", "/contact"),
        *(
            (elsewhere, elsewhere, "/")
            for elsewhere in ("//a.example", "/\\a.example", "https://shop.example@a.example", "javascript:1")
        ),
    ],
)
def test_a_visitor_is_sent_back_to_the_projects_site_only(wanted, referrer, page):
    assert (
        way_back("https://shop.example", Payload({"_next": wanted}), referrer)
        == f"https://shop.example{page}"
    )


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.just("x" * 600),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)
GOOD = [case[:3] for case in MAPPED] + [
    (source, headers.get(TYPE_HEADERS.get(source), ""), payload)
    for source, (headers, payload, _) in USUAL.items()
]


def with_one_part_replaced(value, other):
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        for replacement in (other, *with_one_part_replaced(part, other)):
            copy = value.copy()
            copy[key] = replacement
            yield copy


@settings(max_examples=40)
@given(JSON)
def test_a_payload_of_any_shape_is_mapped_ignored_or_malformed(other):
    for source, named, payload in GOOD:
        for odd in with_one_part_replaced(payload, other):
            with suppress(Malformed):
                news = read(source, named, odd).payload
                assert news.events or news.note


@given(
    st.text(st.characters(codec="latin-1"))
    | st.from_regex(r"t=\d{0,30},v1=\w*|\w+\.\w+\.\w*", fullmatch=True)
)
def test_no_made_up_signature_fits(header):
    post = Post("/", {"webhook-timestamp": header, "x-contentful-signed-headers": header}, b"{}", MONDAY)
    for signature in filter(None, (provider.signature for provider in PROVIDERS.values())):
        with suppress(NotAuthorised):
            assert not signature.fits(header, post, "a" * 48)


@given(st.text())
def test_githubs_form_body_reads_as_its_json(text):
    body = urlencode({"payload": json.dumps({"text": text}, ensure_ascii=False, indent=1)}).encode()
    assert read_provider_payload(body).fields == {"text": text}


def test_a_multipart_body_that_is_cut_anywhere_is_malformed():
    body = b'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n\xc3\xa9\r\n--b--'
    assert read_form("multipart/form-data; boundary=b", body).fields == {"a": "é"}
    for length in range(len(body)):
        with pytest.raises(Malformed):
            read_form("multipart/form-data; boundary=b", body[:length])
