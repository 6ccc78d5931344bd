from tests import sites
from tests.model import calls
from tests.tools.scripts import answer_approval, cards, on_sqlite, told_in_a_run
from tests.watcher.reading.documents.test_pdf import pdf

pytestmark = on_sqlite


def fetch(url, **more):
    return calls("fetch_page", url=url, **more)


def test_a_run_fetches_listed_hosts_and_the_login_goes_only_to_the_site(app, project, site, model):
    app.restart({"allow_private": "127.0.0.1"})
    app.call("PUT", f"{project.path}/site-login", {"headers": {"X-Key": "Bearer open-sesame"}})
    routine = project.routine(instructions="Look.")
    with sites.serve({"/": "A neighbour"}) as other:
        site.pages |= {
            "/away": sites.redirect(other.url),
            "/echo": lambda request: f"You sent {request.headers['X-Key'].split()[1]}",
            "/long": sites.Reply("a" * 20_000 + "the end", type="text/plain"),
            "/terms": sites.Reply(pdf("No refunds."), type="application/pdf"),
            "/data": sites.Reply('{"tag": "<b>"}', type="application/json"),
            "/logo": sites.Reply(b"\x89PNG\0\0", type="image/png"),
        }
        expected = [
            (fetch(f"{site.host}/about"), "Us"),
            (fetch("/echo"), "You sent (hidden)"),
            (fetch("Rival"), "Give a whole address"),
            (fetch("/long"), "with offset 20000"),
            (fetch("/long", offset="20000"), "the end"),
            (fetch("/terms"), "No refunds."),
            (fetch("/data"), '{"tag": "<b>"}'),
            (fetch("/logo"), "cannot be read"),
            (fetch(other.url), "only pages of"),
            (fetch(f"//{other.host}/"), "only pages of"),
            (fetch("/away"), "another site"),
            (fetch("mailto:someone"), "not a web address"),
        ]
        answers = told_in_a_run(routine, model, *(call for call, _ in expected))
        for (_, words), answer in zip(expected, answers, strict=True):
            assert words in answer

        app.patch(project.agent, openWeb=True)
        assert "only pages of" in told_in_a_run(routine, model, fetch(other.url))[0]
        assert other.requests == []

        app.patch(project.agent, hosts=[other.url, app.url])
        site.pages["/inward"] = sites.redirect(f"{app.url}/api/v1/health")
        listed, own, inward = told_in_a_run(routine, model, fetch("/away"), fetch(app.url), fetch("/inward"))
        assert "A neighbour" in listed and "X-Key" not in other.requests[0].headers
        assert "own address" in own and "another site" in inward


def test_a_chat_with_outside_text_asks_before_it_fetches_a_host_that_nobody_named(app, project, site, model):
    app.restart({"allow_private": "127.0.0.1"})
    with sites.serve({"/": "First"}) as first, sites.serve({"/": "Second"}) as second:
        site.pages["/away"] = sites.redirect(second.url)
        almost = f"Not {second.host}0, x{second.host}, me@{second.host} or {site.at(second.host)}."
        unasked, redirected = cards(
            project, model, fetch(first.url), fetch("/away"), fetch(second.url), saying=almost
        )
        assert "First" in unasked["answer"] and "another site" in redirected["answer"]
        assert second.host in answer_approval(project, "deny")["reason"]
        assert second.requests == []

        cards(project, model, fetch(first.url))
        answer_approval(project, "approve")
        assert len(first.requests) == 2

        [named] = cards(project, model, fetch("/away"), saying=f"Is it at ({second.url})?")
        assert "Second" in named["answer"]
