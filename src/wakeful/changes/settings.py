"""Under whose name a project's changes are committed, and whether approval opens a pull request."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from wakeful.chats.needs import withdraw_need
from wakeful.errors import Invalid
from wakeful.shapes import Name, Shape
from wakeful.store.tables import change_settings, projects
from wakeful.store.transactions import Reader, Transaction

NO_IDENTITY = "connection/git-identity"

Host = Literal["github", "gitlab"]


def _fit_for_a_commit(text: str) -> str:
    if not text.isprintable() or "<" in text or ">" in text:
        raise Invalid("git takes one line here, with no < or >.")
    return text


_BLANK_IS_NONE = BeforeValidator(lambda given: None if given == "" else given)
_Part = Annotated[Annotated[Name, AfterValidator(_fit_for_a_commit)] | None, _BLANK_IS_NONE]


class ChangeSettings(Shape):
    author_name: _Part = Field(None, description="By default, git's `user.name`.")
    author_email: _Part = Field(None, description="By default, git's `user.email`.")
    pull_requests: Annotated[Host | None, _BLANK_IS_NONE] = Field(
        None, description="The kind of host on which approval opens a pull request. With none, it merges."
    )


def get_settings(db: Reader, project_id: str) -> ChangeSettings:
    db.get(projects, project_id)
    row = db.first(change_settings.select().where(change_settings.c.project_id == project_id))
    return ChangeSettings.of(row) if row else ChangeSettings.parse({})


def edit_settings(tx: Transaction, project_id: str, patch: Mapping[str, Any]) -> ChangeSettings:
    tx.lock_project(project_id)
    settings = get_settings(tx, project_id).patched(patch)
    tx.upsert(change_settings, [{"project_id": project_id, **settings.model_dump(by_alias=False)}])
    if settings.author_name and settings.author_email:
        withdraw_need(tx, project_id, NO_IDENTITY)
    return settings
