"""The commands, run as processes."""

import json
import socket
import stat

import httpx2
import pytest

from tests.api import eventually
from tests.ports import free_port
from tests.servers import Process, command
from tests.sites import closed_url

ANY_PORTS = ("--port", "0", "--hook-port", "0")


def assert_one_clear_message(done, *words):
    assert (done.returncode, done.stdout) == (2, "")
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def chat_of(server):
    [project] = server.all("/projects")
    [agent] = (one for one in server.all(f"/projects/{project['id']}/agents") if one["name"] == "SEO")
    return server.all(f"/agents/{agent['id']}/messages")


def test_serve_with_a_site_reports_its_broken_links_and_then_only_what_a_publish_changes(tmp_path, site):
    del site.pages["/about"]
    with Process(tmp_path, "--site", site.url) as server:
        [first] = eventually(lambda: chat_of(server))
        assert "/about" in first["text"]

        del site.pages["/prices"]
        for count in 2, 3:
            assert command("emit", "site.published", WAKEFUL_DATA=tmp_path / "data").returncode == 0
            eventually(lambda: len(chat_of(server)) == count)  # noqa: B023
        _, second, third = chat_of(server)
        assert "/prices" in second["text"]
        assert "/about" not in second["text"]
        assert third["kind"] == "quiet"

    assert server.process.returncode == 0
    with server:
        [project] = server.all("/projects")
        assert len(server.all(f"/projects/{project['id']}/runs")) == 3


def test_a_site_that_cannot_be_reached_is_one_message_in_the_chat(tmp_path):
    with Process(tmp_path, "--site", closed_url()) as server:
        [message] = eventually(lambda: chat_of(server))
    assert "refused" in message["text"]
    assert "Traceback" not in server.log.read_text()


def test_commands_find_the_server_and_its_generated_token_and_name_what_is_wrong(tmp_path):
    data = tmp_path / "data"
    assert_one_clear_message(command("login", WAKEFUL_DATA=data), "No server", "wakeful serve")
    with Process(tmp_path, WAKEFUL_TOKEN="") as server:
        server.http.headers["Authorization"] = f"Bearer {(data / 'token').read_text()}"
        assert {stat.S_IMODE((data / name).stat().st_mode) for name in ("token", "server.json")} == {0o600}
        assert httpx2.get(command("login", WAKEFUL_DATA=data).stdout.strip()).cookies

        def emit(*arguments, **environment):
            return command("emit", *arguments, WAKEFUL_DATA=data, **environment)

        assert_one_clear_message(emit("site.down"), "no project")
        server.project(name="Shop")
        blog = server.project(name="Blog")
        assert_one_clear_message(emit("site.down"), "--project", "Shop", "Blog")
        assert_one_clear_message(emit("site.publish"), "site.published")
        assert_one_clear_message(emit("asset.changed", "action=made", "--project=blog"), "action")
        assert_one_clear_message(emit("site.down", WAKEFUL_TOKEN="wrong"), "token is wrong")
        assert_one_clear_message(emit("site.down", WAKEFUL_URL=closed_url()), "needs its API token")
        assert_one_clear_message(
            emit("site.down", WAKEFUL_URL=closed_url(), WAKEFUL_TOKEN="t"), "cannot be reached"
        )

        sent = emit("code.changed", "paths=a.md,b.md", "id=7", "--project=blog", "--json")
        assert json.loads(sent.stdout) == {"id": "7", "duplicate": False}
        assert [event["paths"] for event in server.all(f"{blog.path}/events")] == [["a.md", "b.md"]]


@pytest.mark.parametrize("flag", ["--port", "--hook-port"])
def test_a_port_in_use_is_named(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = command("serve", *ANY_PORTS, flag, port, WAKEFUL_DATA=tmp_path)
    assert_one_clear_message(done, f"Port {port} is in use", flag)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--site", "ht tp://x"], ["--site", "not a web address"]),
        (["--public-url", "wakeful.example"], ["--public-url"]),
        (["--database-url", "mysql://x"], ["not a PostgreSQL address"]),
        (["--model", "nobody:nothing"], ["WAKEFUL_MODEL", "nobody"]),
        (["--model", "anthropic:claude-sonnet-4-5"], ["ANTHROPIC_API_KEY"]),
        (["--database-url", "postgresql://127.0.0.1/x?colour=red"], ["colour"]),
        (["--token", "caf\u00e9"], ["--token"]),
        (["--host", "\u00e9..b"], ["--host"]),
        (["--data", "/dev/null/data"], ["data folder"]),
    ],
)
def test_a_bad_setting_is_named(tmp_path, arguments, words):
    done = command("serve", *ANY_PORTS, *arguments, WAKEFUL_DATA=tmp_path, ANTHROPIC_API_KEY="")
    assert_one_clear_message(done, *words)


def test_a_database_that_cannot_be_reached_is_named_without_its_password(tmp_path):
    url = f"postgresql://ana:sesame@127.0.0.1:{free_port()}/wakeful"
    done = command("serve", *ANY_PORTS, WAKEFUL_DATA=tmp_path, WAKEFUL_DATABASE_URL=url)
    assert_one_clear_message(done, "127.0.0.1", "refused")
    assert "sesame" not in done.stderr


def test_a_damaged_database_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "wakeful.sqlite3").write_text("Not a database. " * 100)
    assert_one_clear_message(command("serve", *ANY_PORTS, WAKEFUL_DATA=tmp_path), "not a database")
    assert (tmp_path / "wakeful.sqlite3").read_text() == "Not a database. " * 100


def test_a_second_server_on_the_same_database_is_refused(app, tmp_path, database_url):
    folder = tmp_path / ("elsewhere" if database_url else "data")
    done = command("serve", *ANY_PORTS, WAKEFUL_DATA=folder, WAKEFUL_DATABASE_URL=database_url or "")
    assert_one_clear_message(done, "Another Wakeful")
    assert app.is_up()
