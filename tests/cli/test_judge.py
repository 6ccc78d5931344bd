import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.judge import NAME, Refusal
from tests.sites import Reply, serve
from wakeful.cli.main import main
from wakeful.triggers.scoring import score

SAMPLES = Path(__file__).parents[1] / "cases/judge.jsonl"


@pytest.fixture
def evaluate(monkeypatch, capsys):
    """In this process, since each new one would spend seconds importing the model's client."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wakeful", "judge", "eval", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def cases(tmp_path):
    lines = [
        json.dumps({"question": "Spam?", "text": "Hi", "answer": one}) for one in ("yes", "yes", "no", "no")
    ]
    (file := tmp_path / "cases.jsonl").write_text("\n".join(lines))
    return file


def test_a_file_is_scored_and_what_went_unanswered_is_told(judge, evaluate, cases):
    judge.will(0.9, 0.2, 0.5, Refusal(400, "Too rude."))
    code, out, err = evaluate(cases)
    assert code == 0 and "Too rude." in err
    assert out.splitlines() == [
        f"{NAME} on 4 cases (2 yes, 2 no)",
        "  AUC                  0.500",
        "  Missed yes           50.0% of the yes cases would start no run",
        "  Unsure               50.0% of all cases would start a run that checks first",
        "  False starts         0.0% of the no cases would count as matched",
        "  Unanswered           1, counted as unsure",
        "  Suggested threshold  none: it needs 5 answered cases of each kind",
        "The calls cost $0.0001.",
    ]


def test_a_judge_that_knows_the_samples_scores_perfectly_at_the_threshold_given(judge, evaluate):
    rows = [json.loads(line) for line in SAMPLES.read_text(encoding="utf-8").splitlines()]
    rated = [0.6 if row["answer"] else 0.1 for row in rows]
    judge.will(*rated)
    _, out, _ = evaluate(SAMPLES, "--json", "--judge", "system-one:clm", "--threshold", "0.55")
    answer = json.loads(out)
    assert (answer["model"], answer["probabilities"]) == ("system-one:clm", rated)
    assert [answer["score"][name] for name in ("auc", "unsure", "suggestedThreshold")] == [1, 0, 0.6]
    assert rows[0]["guidance"] in judge.requests[0].questions[0]


def test_a_bad_line_is_named_before_any_call_is_paid_for(judge, evaluate, cases):
    cases.write_text(cases.read_text() + "\noops")
    code, out, err = evaluate(cases)
    assert (code, out, judge.requests) == (2, "", []) and "line 5" in err


def test_a_judge_that_answers_nothing_is_one_error_after_a_few_tries(judge, evaluate):
    judge.will(Refusal(401))
    code, out, err = evaluate(SAMPLES)
    assert (code, out, len(judge.requests)) == (2, "", 5)
    assert err.count("\n") == 1 and "refused the key" in err


def test_a_short_file_with_no_answer_is_that_error_too(judge, evaluate, cases):
    judge.will("banana")
    code, _, err = evaluate(cases)
    assert code == 2 and "answered nothing in 4 tries" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([SAMPLES], "No judge is set"),
        ([SAMPLES, "--threshold", "70"], "--threshold: "),
        ([SAMPLES, "--threshold", "nan"], "--threshold: "),
        ([SAMPLES, "--judge-seconds", "0"], "--judge-seconds: "),
        (["--judge", NAME], "need a FILE"),
    ],
)
def test_a_wrong_call_exits_2_and_says_why(evaluate, arguments, words):
    code, out, err = evaluate(*arguments)
    assert (code, out) == (2, "") and words in err


@pytest.mark.parametrize(
    ("models", "words"),
    [([], ["Nothing is marked yet"]), (["a:1", "b:2"], ["a:1 on 2 cases", "b:2 on", "1.000"])],
)
def test_without_a_file_the_marks_of_each_model_are_scored(evaluate, tmp_path, models, words):
    marked = score([(0.9, True), (0.1, False)]).to_json()
    lists = {
        "/api/v1/projects?limit=500&cursor=": [{"id": "p1", "name": "Blog"}, {"id": "p2", "name": "Shop"}],
        "/api/v1/projects/p2/judge/scores": [{"model": name, "score": marked} for name in models],
    }
    pages = {path: Reply(json.dumps({"items": items, "next": None})) for path, items in lists.items()}
    with serve(pages) as api:
        code, out, _ = evaluate("--project", "shop", "--url", api.url, "--token", "t", "--data", tmp_path)
    assert code == 0 and all(one in out for one in words)


def test_a_terminal_shows_progress_apart_from_the_score(judge, cases):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "wakeful", "judge", "eval", cases, "--json"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while part := os.read(screen, 4096):
                shown += part
        os.close(screen)
        assert json.load(process.stdout)["score"]["count"] == 4
    assert b"Judging" in shown


def test_starting_the_command_imports_no_model_client():
    check = "import sys, wakeful.cli.main, wakeful.models.questions; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
