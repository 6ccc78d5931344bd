import pytest

from wakeful.errors import Invalid
from wakeful.models.judge import open_judge
from wakeful.settings import Settings


def test_the_judge_is_its_own_model_or_else_the_agents_model(model, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "a-key-for-tests")
    assert open_judge(Settings(judge="typesafe:jev-latest")).model_id == "typesafe:jev-latest"
    assert open_judge(Settings()).model_id.endswith(":gpt-4o")


def test_with_no_model_there_is_no_judge():
    assert open_judge(Settings()) is None


@pytest.mark.parametrize("setting", ["judge", "model"])
@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("jev", "jev"),
        ("nobody:jev", "nobody"),
        ("typesafe:jev-latest", "TYPESAFE_API_KEY"),
        ("system-one:clm", "SYSTEM_ONE_BASE_URL"),
        ("ollama:smollm3", "OLLAMA_BASE_URL"),
        ("openai:gpt-4o", "OPENAI_API_KEY"),
    ],
)
def test_a_bad_name_or_a_missing_key_is_refused_with_its_variable(monkeypatch, setting, name, missing):
    for variable in (missing, "OPENAI_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)
    with pytest.raises(Invalid, match=missing) as refusal:
        open_judge(Settings(**{setting: name}))
    assert refusal.value.field == f"WAKEFUL_{setting.upper()}"
