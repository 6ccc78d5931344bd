"""The judge's answers, stored so that none is paid for twice, and people's marks on them."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from wakeful.models.questions import Question
from wakeful.projects.secrets import digest
from wakeful.shapes import Shape
from wakeful.store.tables import answers, projects
from wakeful.store.transactions import Reader, Transaction
from wakeful.triggers.judging import verdict_for
from wakeful.triggers.match import Verdict
from wakeful.triggers.scoring import Score, score


class Answer(Shape):
    id: str
    model: str
    question: str
    probability: float = Field(description="That the answer is yes.")
    truth: bool | None = Field(description="A person's mark: what the answer really is.")


class Heard(Answer):
    """An answer, as one clause took it."""

    threshold: float
    verdict: Verdict


class ModelScore(Shape):
    model: str
    score: Score


def answer_id(project_id: str, model: str, question: Question, text: str) -> str:
    return "ans_" + digest(json.dumps([project_id, model, question.question, question.guidance, text]))[:32]


def save_answers(
    tx: Transaction, project_id: str, model: str, text: str, probabilities: Mapping[Question, float]
) -> None:
    shared = {"project_id": project_id, "model": model, "created_at": tx.now}
    tx.insert_new(
        answers,
        [
            {
                "id": answer_id(project_id, model, asked, text),
                "question": asked.question,
                "probability": yes,
                **shared,
            }
            for asked, yes in probabilities.items()
        ],
    )


def load_answers(db: Reader, ids: Collection[str]) -> dict[str, Answer]:
    rows = db.all(answers.select().where(answers.c.id.in_(ids))) if ids else ()
    return {row.id: Answer.of(row) for row in rows}


def has_answers(db: Reader, project_id: str, questions: Collection[str]) -> bool:
    which = sa.and_(answers.c.project_id == project_id, answers.c.question.in_(questions))
    return db.first(sa.select(answers.c.id).where(which).limit(1)) is not None


def heard(answer: Answer, threshold: float) -> Heard:
    return Heard.of(answer, threshold=threshold, verdict=verdict_for(answer.probability, threshold))


def heard_column(answered: Sequence[Heard]) -> list[dict[str, Any]] | None:
    return [{"id": answer.id, "threshold": answer.threshold} for answer in answered] or None


def load_heard(db: Reader, columns: Sequence[list[dict[str, Any]] | None]) -> list[list[Heard]]:
    known = load_answers(db, {one["id"] for column in columns for one in column or ()})
    return [[heard(known[one["id"]], one["threshold"]) for one in column or ()] for column in columns]


def mark_answer(tx: Transaction, id: str, truth: bool | None) -> Answer:
    tx.get_locked(answers, id)
    tx.update(answers, id, truth=truth)
    return Answer.of(tx.get(answers, id))


def scores_from_marks(db: Reader, project_id: str) -> list[ModelScore]:
    db.get(projects, project_id)
    marks = defaultdict(list)
    for row in db.all(
        answers.select().where(answers.c.project_id == project_id, answers.c.truth.is_not(None))
    ):
        marks[row.model].append((row.probability, row.truth))
    return [ModelScore(model=model, score=score(pairs)) for model, pairs in sorted(marks.items())]
