"""What needs a person."""

from pydantic import Field

from wakeful.chats import answers, needs
from wakeful.chats.needs import Need
from wakeful.shapes import Shape
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, Words, api_router
from wakeful.web.services import Db

router = api_router("Needs you")


class Answer(Shape):
    answer: Words


class Answers(Shape):
    answers: dict[str, Words] = Field(min_length=1, max_length=500, description="By the id of each item.")


@router.get("/projects/{project_id}/needs-you")
async def list_needs(db: Db, project_id: str, paging: Paged) -> Page[Need]:
    return await db.read(needs.list_needs, project_id, paging)


@router.post("/needs-you/{need_id}/answer")
async def answer_need(db: Db, need_id: str, body: Answer) -> Need:
    """A decision takes any words, an approval `approve` or `deny`. Any answer dismisses a connection.

    A change is refused here, since its approval names a revision.
    """
    return await db.write(answers.answer_need, need_id, body.answer)


@router.post("/projects/{project_id}/needs-you/answers")
async def answer_decisions(db: Db, project_id: str, body: Answers) -> Page[Need]:
    """Many decisions at once. Each agent acts on its share in one turn. Closed ones are passed over."""
    return Page(items=await db.write(answers.answer_decisions, project_id, body.answers), next=None)
