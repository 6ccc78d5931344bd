import httpx2
import pytest


@pytest.fixture
def stranger(app):
    with httpx2.Client(base_url=app.url) as client:
        yield client


def test_without_the_token_only_health_and_sign_in_answer(app, project, stranger):
    assert stranger.get("/health").json() == {"status": "ok"}
    for headers in {}, {"Authorization": "Bearer wrong"}, {"Cookie": "wakeful-1=wrong"}:
        assert stranger.get("/api/v1/projects", headers=headers).status_code == 401
        assert stranger.post(f"/api/v1{project.path}/events", headers=headers).status_code == 401
    for path in "/", project.agent, f"{project.path}/changes":
        assert stranger.get(path).headers["location"] == "/sign-in"
    assert stranger.get("/static/%2e%2e/screens.py").status_code == 404


def test_a_link_signs_in_once_until_sign_out(app, stranger):
    link = app.post("/sign-in-links")["url"]
    assert "httponly" in stranger.get(link).headers["set-cookie"].lower()
    assert stranger.get("/api/v1/projects").status_code == 200
    assert httpx2.get(link).status_code == 401
    session = dict(stranger.cookies)
    stranger.post("/sign-out", headers={"Origin": app.url})
    assert httpx2.get(f"{app.url}/api/v1/projects", cookies=session).status_code == 401


def test_links_and_sessions_expire(app, stranger):
    old, used = (app.post("/sign-in-links")["url"] for _ in range(2))
    stranger.get(used)
    app.later(days=1)
    assert httpx2.get(old).status_code == 401
    assert stranger.get("/api/v1/projects").status_code == 200
    app.later(days=30)
    assert stranger.get("/api/v1/projects").status_code == 401


def test_a_write_with_a_session_must_come_from_our_own_origin(app, stranger):
    stranger.get(app.post("/sign-in-links")["url"])
    origins = [{}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": app.url}]
    answers = [stranger.post("/api/v1/projects", json={"name": "A"}, headers=origin) for origin in origins]
    assert [answer.status_code for answer in answers] == [403, 403, 403, 201]


def test_the_public_addresses_set_the_host_the_origin_the_cookie_and_the_links(app, project, stranger):
    public = {"Host": "wakeful.example", "Origin": "https://wakeful.example"}
    assert app.http.get("/projects", headers=public).status_code == 400
    app.settings |= {"public_url": "https://wakeful.example", "hook_url": "https://hooks.example/in/"}
    app.restart()
    link = app.http.post("/sign-in-links", headers=public).json()["url"]
    assert link.startswith("https://wakeful.example/sign-in/")
    assert "Secure" in stranger.get(link.removeprefix("https://wakeful.example")).headers["set-cookie"]
    assert project.routine().hook().url.startswith("https://hooks.example/in/hooks/")
    assert app.http.get("/projects", headers={"Host": "other.example"}).status_code == 400
