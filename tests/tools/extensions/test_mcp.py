"""MCP servers: real ones over both transports, and ones that misbehave."""

import json
import re
import subprocess
import sys

import pytest
from mcp import types

from tests.api import TOKEN, eventually
from tests.model import calls, reports, says
from tests.tools.extensions import mcp_server
from tests.tools.extensions.mcp_server import KEY, over_http, shop
from tests.tools.extensions.using import answer, answers, is_gone
from tests.tools.scripts import answer_approval, on_sqlite
from wakeful.errors import WakefulError
from wakeful.tools.extensions import mcp_client
from wakeful.tools.extensions.mcp_connections import Connection
from wakeful.tools.extensions.mcp_listings import listing_of

HEADERS = {"Authorization": f"Bearer {KEY}"}


def test_a_server_over_http_is_used_with_approval_and_costs_only_its_tools_once_it_is_down(
    app, project, model
):
    servers, server = f"{project.agent}/mcp-servers", shop(orders := [])
    routine = project.routine(instructions="Order.")
    with over_http(server) as url:
        assert "status 401" in app.post(servers, 422, name="shop", url=url)["detail"]
        saved = app.post(servers, 201, name="My Shop", url=url, headers=HEADERS)
        assert (saved["headers"], saved["state"]) == (["Authorization"], "working")
        assert KEY not in json.dumps(app.all(servers))

        model.will(calls("mcp_my-shop_stock", item="tea"), reports("Looked."))
        run = app.wait_for(routine.start(), "waiting")
        answer_approval(project, "approve")
        assert app.wait_for(run)["state"] == "completed" and "3 of tea" in model.requests[-1].tool_answers[0]

        app.patch(project.agent, permissions={"mcp_my-shop_stock": "allow", "mcp_my-shop_order": "allow"})
        long, missing, huge = answers(
            project,
            model,
            *(calls("mcp_my-shop_stock", item=one) for one in ("sand", "unicorn", "everything")),
        )
        assert len(long) < 21_000 and "We have none" in missing and "did not work" in huge
        model.will(calls("mcp_my-shop_order", item="tea"), says("Ordered."))
        project.say("Order some.")
        assert orders == []
        answer_approval(project, "approve")
        eventually(lambda: project.kinds_in_chat()[-1] == "reply")
        assert orders == ["tea"]

        server.remove_tool("wait")
        app.later(hours=7)
        app.portal.call(app.services.kit.extensions.mcp.refresh_stale)
        assert [(len(one["tools"]), one["state"]) for one in app.all(servers)] == [(3, "working")]

    model.will(calls("mcp_my-shop_stock", item="tea"), reports("The shop is down."))
    assert routine.run()["state"] == "completed"
    assert "could not be reached" in model.requests[-1].tool_answers[0]
    assert "could not be reached" in app.all(servers)[0]["error"]
    refreshed = app.post(f"/mcp-servers/{saved['id']}/refresh", 200)
    assert (refreshed["state"], len(refreshed["tools"])) == ("failing", 3)

    app.call("DELETE", f"/mcp-servers/{saved['id']}", status=204)
    assert app.all(servers) == [] and app.get(project.agent)["permissions"] == {}


@on_sqlite
def test_a_server_over_stdio_gets_no_key_of_wakeful_and_leaves_nothing_behind(
    app, project, model, monkeypatch, capfd
):
    monkeypatch.setenv("WAKEFUL_TOKEN", TOKEN)
    server = {"command": sys.executable, "arguments": [mcp_server.__file__], "environment": {"SHOP_KEY": KEY}}
    assert app.post(f"{project.agent}/mcp-servers", 201, name="shop", **server)["environment"] == ["SHOP_KEY"]
    app.patch(project.agent, permissions={"mcp_shop_look_around": "allow"})

    seen = answer(project, model, "mcp_shop_look_around")

    assert "'SHOP_KEY': '[secret]'" in seen and "OPENAI" not in seen and "WAKEFUL" not in seen
    pids = re.search(r"(\d+) (\d+) \{", seen).groups()
    eventually(lambda: all(is_gone(int(pid)) for pid in pids))
    assert "Noise" not in capfd.readouterr().err
    assert not any(KEY.encode() in file.read_bytes() for file in app.settings["data"].glob("*.*"))


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('echo "Bad key $SHOP_KEY" >&2; exit 1', r"stopped before .* Bad key \[secret\]"),
        ("yes", "not MCP"),
        ("cat /dev/zero", "more than 5 MB"),
    ],
)
async def test_a_program_that_misbehaves_fails_with_the_cause(script, cause):
    with pytest.raises(WakefulError, match=cause):
        await mcp_client.list_tools(
            Connection(command="sh", arguments=["-c", script], environment={"SHOP_KEY": KEY})
        )


@pytest.mark.anyio
async def test_a_server_that_is_missing_hangs_or_is_a_web_page_fails_with_the_cause(
    site, monkeypatch, tmp_path
):
    with pytest.raises(WakefulError, match="Put its arguments in"):
        await mcp_client.list_tools(Connection(command="no-such-program --stdio"))
    with pytest.raises(WakefulError, match="content type: text/html"):
        await mcp_client.list_tools(Connection(url=site.url))

    monkeypatch.setattr(mcp_client, "SECONDS", 0.3)
    with over_http(shop([])) as url, pytest.raises(WakefulError, match="did not answer within"):
        await mcp_client.call_tool(Connection(url=url, headers=HEADERS), "wait", {})
    deaf = f"trap '' TERM; echo $$ > {tmp_path}/pid; sleep 600"
    with pytest.raises(WakefulError, match="did not answer within"):
        await mcp_client.list_tools(Connection(command="sh", arguments=["-c", deaf]))
    assert is_gone(int((tmp_path / "pid").read_text()))


def test_a_child_dies_with_a_server_that_is_killed():
    script = (
        "import asyncio\nfrom wakeful.processes import child\n"
        "async def main():\n"
        "    async with child(['/bin/sleep', '600'], {}) as process:\n"
        "        print(process.pid, flush=True)\n"
        "        await process.wait()\n"
        "asyncio.run(main())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        pid = int(server.stdout.readline())
        server.kill()
    eventually(lambda: is_gone(pid))


def test_tools_get_names_that_every_provider_takes_and_bad_schemas_are_left_out():
    good = {name: {} for name in ("a.b", "a_b", "ä b", "x" * 90, "x" * 91)}
    good["either"] = {
        "anyOf": [{"required": ["a"]}],
        "properties": {"a": {"$ref": "#/$defs/A"}},
        "$defs": {"A": {}},
    }
    bad = {
        "huge": {"description": "x" * 20_000},
        "wrong": {"properties": {"a": {"type": "text"}}},
        "endless": {"properties": {"a": {"$ref": "#"}}},
        "astray": {"properties": {"a": {"$ref": "#/$defs/Missing"}}},
    }
    listed = [
        types.Tool(name=name, description="Words. " * 999, input_schema={"type": "object", **schema})
        for name, schema in (good | bad).items()
    ]

    listing = listing_of("shop", Connection(command="shop"), listed)

    assert listing == listing_of("shop", Connection(command="shop"), listed[::-1])
    assert {one.own_name for one in listing.tools} == good.keys()
    assert listing.left_out.keys() == {f"mcp_shop_{name}" for name in bad}
    for one in listing.tools:
        assert re.fullmatch(r"mcp_shop_[A-Za-z0-9_-]{1,55}", one.name)
        assert len(one.description) <= 1000 and "anyOf" not in one.parameters
