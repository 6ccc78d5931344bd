"""How the watcher asks, and what it makes of a site that does not answer well."""

import gzip
import ssl
import time
from datetime import datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
import trustme

from tests import sites
from tests.sites import Reply, in_turn, redirect
from tests.watcher.shops import prose
from wakeful.fetch import network
from wakeful.watcher import watcher

OLD = "Mon, 01 Jan 2024 00:00:00 GMT"


@pytest.fixture
def database_url():
    """Nothing here depends on the database."""


def minutes_to_next_check(app, watch):
    return (datetime.fromisoformat(watch.get()["nextCheckAt"]) - app.now) / timedelta(minutes=1)


def test_it_names_itself_and_asks_only_if_the_page_has_changed(app, project, site):
    good = Reply(prose("Open"), headers={"ETag": '"1"', "Last-Modified": OLD})
    site.pages["/"] = lambda request: Reply(status=304) if request.headers["If-None-Match"] == '"1"' else good
    watch = project.watch(site.url)
    assert site.requests == []
    watch.check()
    site.outage = Reply("Bad gateway", 502, {"ETag": '"outage"'})
    watch.check()
    site.outage = None

    assert watch.results(2) == ["unchanged", "unchanged"]
    asked = site.requests[-1].headers
    assert (asked["If-None-Match"], asked["If-Modified-Since"]) == ('"1"', OLD)
    assert "Wakeful" in asked["User-Agent"] and site.paths.count("/robots.txt") == 1


def test_a_page_that_robots_txt_forbids_is_said_at_once_and_never_fetched(app, project, site):
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /about", type="text/plain")

    made = app.post(f"{project.path}/watches", 201, spec={"version": 1, "url": site.at("/about")})

    assert made["result"] == "disallowed" and "robots.txt" in made["reason"]
    assert "/about" not in site.paths
    del site.pages["/robots.txt"]
    assert app.post(f"/watches/{made['id']}/check", 200)["result"] == "baseline"


def test_nothing_is_fetched_while_robots_txt_fails(app, project, site):
    site.pages["/robots.txt"] = Reply(status=500)

    assert project.watch(site.url).results(1) == ["error"]
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(("delay", "robots"), [(0.2, ""), (0, "User-agent: *\nCrawl-delay: 0.2")])
def test_requests_to_one_host_are_spaced(app, project, site, delay, robots):
    app.restart({"host_delay": delay})
    times = []
    site.pages["/robots.txt"] = Reply(robots, type="text/plain")
    site.otherwise = lambda _: times.append(time.monotonic()) or prose("Open")
    for number in range(4):
        project.watch(site.at(f"/{number}"), paused=False)

    app.later()

    assert len(times) == 4 and times[-1] - times[0] > 0.45


def test_a_slow_host_holds_up_no_other(app, project, site):
    app.restart({"allow_private": "127.0.0.1"})
    with sites.serve({"/robots.txt": Reply("User-agent: *\nCrawl-delay: 600", type="text/plain")}) as slow:
        slow.otherwise = prose("Open")
        waiting = [project.watch(slow.at(f"/{number}"), paused=False) for number in range(3)]
        others = [project.watch(site.at(f"/about?{number}"), paused=False) for number in range(30)]

        app.later()

        assert sum(watch.get()["result"] is not None for watch in waiting) == 1
        assert all(watch.get()["result"] for watch in others)


def test_retry_after_rests_the_whole_host_but_not_a_check_by_hand(app, project, site):
    watches = [project.watch(site.at(path), paused=False, everyMinutes=15) for path in ("/", "/about")]
    app.later()
    site.outage = Reply(status=429, headers={"Retry-After": "7200"})
    site.requests.clear()

    app.later(minutes=15)
    app.later(minutes=119)
    assert len(site.requests) == 1
    site.outage = None
    assert watches[0].results(1) == ["unchanged"]
    app.later(minutes=1)
    assert watches[1].get()["result"] == "unchanged" and len(site.requests) >= 3


def test_errors_back_off_and_break_the_watch_once_after_a_day(app, project, site):
    watch = project.watch(site.url, paused=False, everyMinutes=15)
    app.later()
    site.outage = Reply(status=500)

    waits, broken = [], []
    for _ in range(10):
        app.later(minutes=minutes_to_next_check(app, watch))
        waits.append(minutes_to_next_check(app, watch))
        broken.append(len(project.events("external.broken")))

    assert waits[:6] == [30, 60, 120, 240, 360, 360]
    assert broken == [0] * 7 + [1] * 3
    site.outage = None
    assert watch.results(1) == ["unchanged"]
    assert (minutes_to_next_check(app, watch), watch.get()["broken"]) == (15, False)


def test_while_the_machine_is_offline_watches_wait_and_nothing_fails(app, project, monkeypatch):
    for module in (network, watcher):
        monkeypatch.setattr(module, "is_offline", lambda: True)
        monkeypatch.setattr(module, "is_on_loopback", lambda _: False)
    app.restart({"allow_private": "127.0.0.1"})
    watch = project.watch(sites.closed_url(), paused=False)

    app.later(days=2)

    assert "no network" in app.post(f"{watch.path}/check", 503)["detail"]
    assert watch.get()["result"] is None


def test_the_third_refusal_moves_to_the_fetch_service_and_records_its_cost(app, project, site):
    with sites.serve() as service:
        service.otherwise = lambda request: prose("Closed", parse_qs(urlsplit(request.path).query)["key"][0])
        app.restart({"fetch_service": service.at("/?key=k&url={url}"), "fetch_cost": 0.01})
        site.pages["/"] = prose("Open")
        watch = project.watch(site.url)
        watch.check()
        site.pages["/"] = Reply(status=403)

        assert watch.results(4) == ["blocked", "blocked", "content", "unchanged"]

        assert (site.paths.count("/"), len(service.requests)) == (4, 2)
        assert project.events("external.broken") == []
        state = watch.get()
        assert (state["onFallback"], state["fallbackFetches"], state["fallbackCost"]) == (True, 2, 0.02)
        app.patch(project.path, dailyBudget=0.02)
        assert watch.results(1) == ["blocked"] and len(service.requests) == 2


def test_a_site_that_refuses_the_browser_too_breaks_the_watch_once(app, project, site):
    site.pages["/"] = Reply(prose("Members only"), 403)
    watch = project.watch(site.url)

    checks = [watch.check() for _ in range(4)]

    assert [(one["result"], bool(one["event"])) for one in checks] == [("blocked", n == 2) for n in range(4)]
    assert "fallback fetcher failed too" in checks[2]["event"]["reason"]


@pytest.mark.parametrize(
    ("target", "body", "result"),
    [
        ("/page/", prose("Open on weekdays, from nine."), "unchanged"),
        ("/hours", prose("Open on weekdays, from ten."), "content"),
        ("/mallet", prose("Open on weekdays, from ten.").replace("Harbour Tools", "Mallet"), "moved"),
        ("/careers", sites.page("Join our growing team of riggers"), "moved"),
        ("/login?next=/page", Reply("Sign in", 401), "moved"),
        ("/private/area", "Forbidden to robots", "moved"),
    ],
)
def test_a_redirect_counts_as_moved_only_if_it_leads_to_another_page(
    app, project, site, target, body, result
):
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", type="text/plain")
    site.pages["/page"] = prose("Open on weekdays, from nine.")
    watch = project.watch(site.at("/page"))
    watch.check()
    site.pages |= {"/page": redirect(target), target: body}

    assert watch.results(1) == [result]
    if result == "moved":
        assert site.at(target) in watch.check()["event"]["reason"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            Reply(gzip.compress(b" " * 50_000_000), headers={"Content-Encoding": "gzip"}),
            "larger than the limit",
        ),
        (
            Reply(
                gzip.compress(prose(*map(str, range(999))).encode())[:900],
                headers={"Content-Encoding": "gzip"},
            ),
            "cut short",
        ),
        (redirect("/"), "loop"),
        (lambda _: None, "closed the connection"),
        (Reply(b"\x89PNG\r\n\x1a\n\x00\x00", type="image/png"), "image"),
    ],
    ids=["bomb", "half", "loop", "hang-up", "image"],
)
def test_a_bad_answer_gives_its_cause_and_leaves_the_baseline(app, project, site, answer, cause):
    watch = project.watch(site.url)
    watch.check()
    good, site.pages["/"] = site.pages["/"], answer

    checked = watch.check()

    assert checked["result"] == "error" and cause in checked["reason"]
    site.pages["/"] = good
    assert watch.results(1) == ["unchanged"]


def test_a_certificate_is_verified_against_ssl_cert_file(app, project, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with sites.serve({"/": prose("Open")}, tls) as site:
        app.restart({"allow_private": site.host})
        watch = project.watch(site.url)
        assert "certificate" in watch.check()["reason"]

        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        app.restart()
        assert watch.results(1) == ["baseline"]


def test_a_private_address_that_was_not_allowed_is_refused_also_behind_a_redirect(app, project, site):
    with sites.serve({"/": prose("Private")}) as private:
        problem = app.post(f"{project.path}/watches", 422, spec={"url": private.url}, paused=True)
        site.pages["/page"] = redirect(private.url)

        checked = project.watch(site.at("/page")).check()

        assert problem["field"] == "spec.url" and "WAKEFUL_ALLOW_PRIVATE" in problem["detail"]
        assert checked["result"] == "error" and "private address" in checked["reason"]
        assert private.requests == []


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"spec": {"select": "main > > p"}}, "spec.select", "position 8"),
        ({"spec": {"ignore": ["time", "re:/ab(c/"]}}, "spec.ignore.1", "position 7"),
        (
            {"spec": {"extract": {"a": {"each": ".a", "fields": {"b": "p["}}}}},
            "spec.extract.a.fields.b",
            "position 3",
        ),
        ({"spec": {"script": "alert(1)"}}, "spec.script", "no such field"),
        ({"spec": {}, "everyMinutes": 14}, "everyMinutes", "15"),
    ],
)
def test_a_bad_watch_is_refused_when_it_is_saved(app, project, site, fields, field, words):
    body = fields | {"spec": {"url": site.url, **fields["spec"]}}

    problem = app.post(f"{project.path}/watches", 422, **body)

    assert problem["field"] == field and words in problem["detail"]


def test_a_page_may_move_up_and_an_address_may_lead_to_each_new_edition(app, project, site):
    site.pages |= {
        "/shop/plans": prose("Cheap"),
        "/latest": redirect("/v1.9"),
        "/v1.9": "Adzes",
        "/v2.0": "Saws",
    }
    plans, latest = project.watch(site.at("/shop/plans")), project.watch(site.at("/latest"))
    assert plans.results(1) + latest.results(1) == ["baseline", "baseline"]

    site.pages |= {"/shop/plans": redirect("/shop"), "/shop": prose("Cheap"), "/latest": redirect("/v2.0")}

    assert plans.results(1) + latest.results(1) == ["unchanged", "content"]
    assert project.watch(site.at("/shop/plans"), {"select": "main"}).results(1) == ["moved"]


def test_a_cookie_that_a_redirect_sets_is_sent_back_once_and_not_kept(app, project, site):
    greeting = Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})
    site.pages["/"] = lambda request: prose("Open") if request.headers["Cookie"] == "seen=1" else greeting

    assert project.watch(site.url).results(2) == ["baseline", "unchanged"]
    assert site.paths.count("/") == 4


def test_a_week_of_retry_after_silences_neither_the_watch_nor_its_neighbours(app, project, site):
    site.pages["/down"] = Reply(status=503, headers={"Retry-After": "604800"})
    project.watch(site.at("/down"), paused=False)
    app.later()
    neighbour = app.project().watch(site.at("/about"), paused=False)

    app.later(hours=6)
    assert neighbour.get()["result"] == "baseline"
    app.later(hours=18)
    assert len(project.events("external.broken")) == 1


def test_an_error_page_with_status_200_does_not_become_the_baseline(app, project, site):
    good = prose("We make adzes, mallets and caulking irons for boat builders.", "Open on weekdays.")
    site.pages["/"] = in_turn(
        good, sites.page("<h1>Page not found</h1>"), sites.page("Down for maintenance"), good
    )

    assert project.watch(site.url).results(4) == ["baseline", "gone", "error", "unchanged"]
