"""Each case serves its steps in turn at one address, and checks the watch after each through the API."""

import json
from pathlib import Path

import pytest

from tests import sites
from tests.servers import App
from tests.sites import Reply, redirect

FOLDER = Path(__file__).parents[1] / "cases"
CASES = [
    case
    for name in ("watcher.json", "near_misses.json")
    for case in json.loads((FOLDER / name).read_text(encoding="utf-8"))["cases"]
]


@pytest.fixture(scope="module")
def one_app(tmp_path_factory):
    app = App(data=tmp_path_factory.mktemp("data"), allow_private="127.0.0.1")
    yield app
    app.stop()


def reply_to(step):
    body = step["body"] if "type" in step else f"<!doctype html><html><body>{step['body']}</body></html>"
    kind = f"{step.get('type', 'text/html')}; charset={step.get('charset', 'utf-8')}"
    return Reply(body.encode(step.get("encoding", "utf-8")), step.get("status", 200), type=kind)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(one_app, case):
    with sites.serve() as site:
        watch = one_app.project().watch(site.at("/page"), {"render": "never", **case.get("spec", {})})
        for step in case["steps"]:
            site.pages = {"/page": redirect(step["location"], 302)} if "location" in step else {}
            site.pages[step.get("location", "/page")] = reply_to(step)

            checked = watch.check()

            event = checked["event"] or {}
            implied = "external.changed" if step["expect"] in ("content", "values") else None
            assert (checked["result"], event.get("on")) == (step["expect"], step.get("emits", implied))
            if "values" in step:
                assert event["values"] == step["values"]
