import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests.changes.reviewing import edit
from wakeful.changes.pull_requests import pulls_url

TOKEN = "a-token-for-the-host"
PULLS = {"github": "/api/v3/repos/us/site/pulls", "gitlab": "/api/v4/projects/us%2Fsite/merge_requests"}


class Host(BaseHTTPRequestHandler):
    """Serves the repository with real git, and keeps pull requests as both hosts describe them."""

    def do_GET(self):
        host = self.server
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path != host.pulls_path:
            return self.git(path.removeprefix("/us/site.git"), query, body)
        if self.headers["Authorization"] != f"Bearer {TOKEN}" or host.refuses:
            return self.answer(403, json.dumps({"message": f"{TOKEN} may not"}).encode())
        if not body:
            return self.answer(200, json.dumps(host.pulls).encode())
        url, state = "https://example.com/7", "open" if "v3" in path else "opened"
        host.pulls.append(
            {**json.loads(body), "number": 7, "iid": 7, "html_url": url, "web_url": url, "state": state}
        )
        return self.answer(201, json.dumps(host.pulls[-1]).encode())

    do_POST = do_GET

    def git(self, path, query, body):
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.origin),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "us",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        done = subprocess.run(["git", "http-backend"], env=request, input=body, capture_output=True)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + done.stdout)

    def answer(self, status, body):
        self.wfile.write(b"HTTP/1.0 %d Said\r\nContent-Type: application/json\r\n\r\n%s" % (status, body))


@pytest.fixture
def host(origin):
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as host:
        host.origin, host.pulls, host.refuses = origin, [], True
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        yield host
        host.shutdown()


@pytest.fixture
def site(host):
    """The one private host that the app may reach."""
    address = f"127.0.0.1:{host.server_port}"
    return SimpleNamespace(host=address, url=f"http://{address}")


@pytest.mark.parametrize("kind", PULLS)
def test_approval_opens_a_pull_request_whose_end_is_noticed(host, app, project, desk, clone, origin, kind):
    host.pulls_path, address, before = PULLS[kind], f"127.0.0.1:{host.server_port}", origin.head()
    app.call(
        "PUT", f"{project.path}/repository", {"address": f"http://{address}/us/site.git", "token": TOKEN}
    )
    desk.configure(pullRequests=kind)
    change = desk.proposed(project.routine(instructions="Edit."), edit())

    trouble = desk.approve(change)["trouble"]
    assert ("status 403" in trouble, TOKEN in trouble) == (True, False)
    host.refuses = False
    change = desk.approve(desk.revised(change, "Cakes.", edit("bread", "cakes")))

    [pull] = host.pulls
    ends = ("head", "base") if kind == "github" else ("source_branch", "target_branch")
    assert [pull[name] for name in ends] == [change["branch"], "main"]
    assert (change["state"], change["pullRequest"]["number"], origin.head()) == ("pull_request", 7, before)
    assert origin.read("content/about.md", change["branch"]).startswith("We bake cakes.")

    if kind == "github":
        merge = clone.commit({"content/about.md": "Cakes, as a reviewer put it."}, "Cakes (#7)")
        clone.git("push", "origin", "main")
        pull |= {"merged_at": "2030-01-07T12:00:00Z", "merge_commit_sha": merge}
    pull["state"] = "closed"
    app.later(minutes=5)
    desk.settle()
    assert desk.get(change)["state"] == ("merged" if kind == "github" else "rejected")


def test_the_public_hosts_have_their_own_addresses():
    assert pulls_url("github", "https://github.com/us/site") == (
        "https://api.github.com/repos/us/site/pulls",
        "us",
    )
    assert pulls_url("gitlab", "https://gitlab.com/a/b/c.git")[0].endswith(
        "/v4/projects/a%2Fb%2Fc/merge_requests"
    )
