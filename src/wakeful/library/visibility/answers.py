"""The raw answers. Rates are worked out from them at each reading, so a corrected name corrects the past."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa
from pydantic import Field

from wakeful.chats.turns import Turn
from wakeful.library.visibility.naming import source_domain
from wakeful.library.visibility.rates import Answer, Source, Standing, standings
from wakeful.library.visibility.settings import load_brands
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import ai_answers, projects
from wakeful.store.transactions import Reader, Row, Transaction


class Measurement(Shape):
    run_id: str
    model: str
    created_at: Instant
    brands: list[Standing] = Field(description="The project's own comes first.")


def save_answer(
    tx: Transaction, turn: Turn, asked: tuple[str, int], model: str, text: str, titles: Mapping[str, str]
) -> None:
    sources = [
        Source(url=url, title=title, domain=source_domain(url, title)) for url, title in titles.items()
    ]
    tx.create(
        ai_answers,
        "aia",
        project_id=turn.project_id,
        run_id=turn.id,
        prompt=asked[0],
        repeat=asked[1],
        model=model,
        text=text,
        sources=[source.to_json() for source in sources],
    )


def answers_of(db: Reader, run_id: str) -> Sequence[Answer]:
    query = ai_answers.select().where(ai_answers.c.run_id == run_id).order_by(ai_answers.c.seq)
    return [Answer.of(row) for row in db.all(query)]


def list_answers(db: Reader, project_id: str, paging: Paging, run_id: str | None = None) -> Page[Answer]:
    db.get(projects, project_id)
    query = ai_answers.select().where(ai_answers.c.project_id == project_id)
    return page_of(db, query.where(ai_answers.c.run_id == run_id) if run_id else query, paging, Answer.of)


def list_measurements(db: Reader, project_id: str, paging: Paging) -> Page[Measurement]:
    brands = load_brands(db, project_id)
    firsts = sa.select(sa.func.min(ai_answers.c.seq)).where(ai_answers.c.project_id == project_id)
    query = ai_answers.select().where(
        ai_answers.c.seq.in_(firsts.group_by(ai_answers.c.run_id).correlate(None))
    )

    def measure(first: Row) -> Measurement:
        return Measurement.of(first, brands=standings(answers_of(db, first.run_id), brands))

    return page_of(db, query, paging, measure)
