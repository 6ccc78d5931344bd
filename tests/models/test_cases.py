import json
import re
from pathlib import Path

import pytest

from wakeful.errors import Invalid
from wakeful.models.cases import Case, read_cases
from wakeful.models.questions import Question

GOOD = {"question": "Is it spam?", "text": "Café\u2028crème", "answer": True}


def saved(folder, text, encoding="utf-8"):
    (file := folder / "cases.jsonl").write_bytes(text.encode(encoding))
    return file


def test_the_sample_cases_are_read():
    cases = read_cases(Path(__file__).parents[1] / "cases/judge.jsonl")
    assert (len(cases), sum(case.answer for case in cases)) == (30, 15)
    assert cases[0].question.guidance.startswith("Competitors are")


def test_a_file_as_windows_saves_it_and_people_type_it_is_the_same(tmp_path):
    typed = {"Question ": " Is it spam? ", "GUIDANCE": None, "Text": GOOD["text"], "Answer": " No", "id": 7}
    lines = ["", json.dumps(GOOD, ensure_ascii=False), "  ", json.dumps(typed), ""]
    assert read_cases(saved(tmp_path, "\r\n".join(lines), "utf-8-sig")) == [
        Case(Question("Is it spam?"), GOOD["text"], answer) for answer in (True, False)
    ]


@pytest.mark.parametrize(
    ("answer", "meant"),
    [("YES", True), ("True", True), (1, True), ("no", False), ("FALSE", False), (0, False)],
)
def test_an_answer_may_be_a_word_or_a_digit(tmp_path, answer, meant):
    assert read_cases(saved(tmp_path, json.dumps(GOOD | {"answer": answer})))[0].answer is meant


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("{", "This is not a JSON object"),
        ("[]", "This is not a JSON object"),
        ('{"question": "Is it?", "text": "It is."}', "answer: This field is required"),
        (json.dumps(GOOD | {"answer": "maybe"}), "answer: This must be true, false"),
        (json.dumps(GOOD | {"answer": None}), "answer: This must be true, false"),
        (json.dumps(GOOD | {"question": " "}), "question: "),
        (json.dumps(GOOD | {"text": ["a"]}), "text: "),
    ],
)
def test_a_bad_line_is_named_by_its_number_in_the_file(tmp_path, line, fault):
    with pytest.raises(Invalid, match=re.escape(f"cases.jsonl, line 3: {fault}")):
        read_cases(saved(tmp_path, f"{json.dumps(GOOD)}\n\n{line}"))


def test_a_file_that_is_missing_empty_or_not_utf_8_says_so(tmp_path):
    with pytest.raises(Invalid, match="No such file"):
        read_cases(tmp_path / "absent.jsonl")
    with pytest.raises(Invalid, match="holds no cases"):
        read_cases(saved(tmp_path, "\n"))
    with pytest.raises(Invalid, match="Save it as UTF-8"):
        read_cases(saved(tmp_path, json.dumps(GOOD), "utf-16"))
