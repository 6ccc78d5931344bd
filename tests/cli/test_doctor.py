"""`wakeful doctor`, as a process."""

import json

from tests.model import NAME, calls, scripted_model
from tests.servers import command
from tests.sites import closed_url


def doctor(data, **environment):
    """With a browser that is missing and not set, which saves starting one."""
    done = command("doctor", "--json", "--data", data, **{"CHROMIUM": "/none", **environment})
    return done.returncode, {
        one["part"]: (one["state"], one["detail"]) for one in json.loads(done.stdout)["items"]
    }


def test_a_server_examines_itself_and_without_one_the_database_is_only_read(app, database_url, monkeypatch):
    monkeypatch.setenv("CHROMIUM", "/none")
    data, settings = app.settings["data"], {"WAKEFUL_DATABASE_URL": database_url or ""}
    with scripted_model() as model:
        model.will(calls("confirm", word="awake"))
        app.post("/models", 201, name=NAME, key="sk-stored", baseUrl=model.environment["OPENAI_BASE_URL"])
        code, found = doctor(data)
        assert {found[part][0] for part in ("Server", "Key", "Database", "Secrets", "Model", "Price")} == {
            "ok"
        }
        assert (code, len(model.requests)) == (0, 1)

    app.stop()
    (data / "secret.key").unlink()
    before = {file.name: file.read_bytes() for file in data.iterdir() if file.is_file()}
    code, found = doctor(data, **settings)
    assert (code, found["Server"][0], found["Database"][0]) == (1, "off", "ok")
    assert "1 in models" in found["Secrets"][1] and "enter the key again" in found["Model"][1]
    assert {file.name: file.read_bytes() for file in data.iterdir() if file.is_file()} == before


def test_nothing_set_is_no_fault_and_nothing_is_made(tmp_path):
    done = command("doctor", "--data", tmp_path / "data")
    assert done.returncode == 0 and "opened a blank page" in done.stdout and not list(tmp_path.iterdir())


def test_what_is_set_and_does_not_work_is_a_fault_with_a_remedy(tmp_path):
    (tmp_path / "secret.key").write_text("not a key")
    (tmp_path / "wakeful.sqlite3").write_text("not a database " * 100)
    code, found = doctor(
        tmp_path,
        WAKEFUL_MODEL="ollama:any",
        OLLAMA_BASE_URL=closed_url(),
        WAKEFUL_JUDGE="nobody:any",
        WAKEFUL_CHROMIUM="/none",
    )
    faults = {part for part, (state, _) in found.items() if state == "fault"}
    assert (code, faults) == (1, {"Key", "Database", "Model", "Judge", "Browser"})
    assert "could not be reached" in found["Model"][1]
    assert doctor(tmp_path, WAKEFUL_URL=closed_url(), WAKEFUL_TOKEN="t")[1]["Server"][0] == "fault"
