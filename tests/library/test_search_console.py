import json
from datetime import date
from urllib.parse import parse_qs, quote

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.changes.reviewing import FILES, Desk, edit
from tests.repositories import Repository
from tests.sites import Reply
from wakeful.library.search_console import google

HEADER = "Top queries,Clicks,Impressions,CTR,Position\n"
PAGES = "Top pages,Clicks,Impressions,CTR,Position\nhttps://example.com/about,5,100,5%,3\n"
on_sqlite = pytest.mark.parametrize("database_url", [None])


def upload(project, text, status=200):
    answer = project.api.http.post(f"{project.path}/search-console/exports?name=My.csv", content=text)
    assert answer.status_code == status, answer.text
    return answer.json()


class Google:
    """Google's token service and API, on the test's loopback site."""

    def __init__(self, site, monkeypatch):
        self.site, self.questions, self.property = site, [], site.url
        self.private = rsa.generate_private_key(65537, 2048)
        pem = self.private.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        self.key = {"type": "service_account", "client_email": "bot@example.com", "private_key": pem.decode()}
        self.query_path = f"/api/sites/{quote(site.url, safe='')}/searchAnalytics/query"
        site.pages |= {"/token": self.token, "/api/sites": self.sites, self.query_path: self.query}
        for name, value in {
            "TOKEN_URL": site.at("/token"),
            "API_URL": site.at("/api"),
            "ROWS_AT_ONCE": 2,
        }.items():
            monkeypatch.setattr(google, name, value)

    def token(self, request):
        [assertion] = parse_qs(request.body.decode())["assertion"]
        options = {"audience": google.TOKEN_URL, "options": {"verify_iat": False}}
        public = jwt.Key.load(self.private.public_key(), "RS256")
        assert jwt.decode(assertion, public, ["RS256"], **options)["scope"].endswith("readonly")
        return json.dumps({"access_token": "granted"})

    def sites(self, request):
        assert request.headers["Authorization"] == "Bearer granted"
        return json.dumps(
            {"siteEntry": [{"siteUrl": self.property, "permissionLevel": "siteRestrictedUser"}]}
        )

    def query(self, request):
        self.questions.append(asked := json.loads(request.body))
        queries = ("rye", "spelt", "oat") if asked["dimensions"] == ["query"] else ()
        rows = [
            {"keys": [one], "clicks": 3.0, "impressions": 90, "ctr": 0.03, "position": 8.5} for one in queries
        ]
        part = rows[asked["startRow"] :][: asked["rowLimit"]]
        return json.dumps({"rows": part} if part else {})


@pytest.mark.usefixtures("crawls_in_process")
def test_uploads_add_up_and_a_wrong_file_loses_nothing(app, project):
    project.routine(checks=["refresh", "seo-writing"]).run()
    assert project.needs() == []
    routine = project.routine(checks=["keywords"])
    routine.run()
    assert [need["title"] for need in project.needs()] == ["Connect Search Console"]
    routine.change(paused=True)
    assert project.needs() == []
    assert routine.run()["outcome"] == "quiet" and len(project.needs()) == 1

    for text in (HEADER + "rye,90,200,45%,1", PAGES, *2 * [HEADER + "rye,30,200,15%,1"]):
        stored = upload(project, text)
    refusal = upload(project, PAGES.replace("Top pages", "Country"), 422)

    assert "My.csv cannot be used" in refusal["detail"]
    assert app.get(f"{project.path}/search-console") == stored
    assert [(one["kind"], one["rowsBefore"]) for one in stored["exports"]] == [("pages", 0), ("queries", 1)]
    assert project.needs() == []
    assert "from 90 clicks to 30" in routine.run()["report"]
    app.call("DELETE", f"{project.path}/search-console/exports")
    assert app.get(f"{project.path}/search-console") == {"api": None, "exports": []}


@on_sqlite
@pytest.mark.usefixtures("crawls_in_process")
def test_a_key_is_tested_sealed_and_read_once_a_day_and_a_failure_is_said(app, project, site, monkeypatch):
    mock, path = Google(site, monkeypatch), f"{project.path}/search-console"

    def refusal(**changes):
        return app.call("PUT", f"{path}/key", mock.key | changes, 422)["detail"]

    assert "token_uri is not Google's" in refusal(token_uri=site.at("/elsewhere"))
    assert "private_key is damaged" in refusal(private_key="x")
    assert "not a service account's key" in refusal(client_email=None)
    assert "/elsewhere" not in site.paths
    mock.property = "sc-domain:example.org"
    assert "bot@example.com can read no property" in refusal()
    assert app.get(path)["api"] is None

    mock.property = site.url
    assert "PRIVATE" not in json.dumps(app.call("PUT", f"{path}/key", mock.key))
    days = sorted(
        {date.fromisoformat(one[end]) for one in mock.questions for end in ("startDate", "endDate")}
    )
    assert [(day - days[0]).days for day in days] == [0, 27, 28, 55]
    routine = project.routine(checks=["keywords"])
    assert "3 queries" in routine.run()["report"]
    assert site.paths.count(mock.query_path) == 8

    site.pages[mock.query_path] = Reply(json.dumps({"error": {"message": "No permission."}}), 403)
    app.later(days=1)
    assert "ixed" not in (routine.run()["report"] or "")
    [need] = project.needs()
    assert "Google answered 403: No permission." in need["detail"]["how"]
    site.pages[mock.query_path] = mock.query
    assert routine.run()["outcome"] == "quiet"
    assert (project.needs(), app.get(path)["api"]["trouble"]) == ([], None)
    app.call("DELETE", f"{path}/key")
    assert app.get(path)["api"] is None


@pytest.mark.parametrize(
    ("properties", "chosen"),
    [
        (["https://www.example.com/", "sc-domain:example.com"], "sc-domain:example.com"),
        (["https://www.example.com/", "https://www.example.com/docs/"], "https://www.example.com/docs/"),
        (["http://example.com/", "https://www.example.com/"], "https://www.example.com/"),
        (["https://example.com/"], "https://example.com/"),
        (["sc-domain:ample.com", "https://www.example.com/blog/", "https://shop.example.com/"], None),
    ],
)
def test_the_property_is_found_from_the_address(properties, chosen):
    assert google.property_of("https://www.example.com/docs/", properties) == chosen


@on_sqlite
def test_the_model_is_told_what_to_mend_in_a_new_page(project, model, tmp_path):
    desk = Desk(project, model, Repository.make(tmp_path / "clone", FILES).path)
    upload(project, HEADER + "spelt rolls,1,500,0%,18")
    routine = project.routine(checks=["seo-writing"], instructions="Draft one.")
    drafts = [
        edit("", f"# Spelt rolls\n[Prices]({to})\n", "content/spelt.md") for to in ("/prizes", "/prices")
    ]

    change = desk.proposed(routine, *drafts, edit("/prices", "/gone", "content/spelt.md"))

    assert "Topic: spelt rolls" in model.requests[0].text
    refused, made, spoiled = model.requests[-1].tool_answers
    assert "The nearest is /prices." in refused
    assert "The edit is made." in made
    assert "The link to /gone" in spoiled
    assert [file["action"] for file in change["files"]] == ["created"]
