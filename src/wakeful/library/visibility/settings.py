"""What a project asks AI models, and whom it looks for in their answers."""

from typing import Annotated, Self

import sqlalchemy as sa
from pydantic import AfterValidator, Field, StringConstraints, model_validator

from wakeful.chats.needs import connection_for, withdraw_need
from wakeful.errors import Invalid
from wakeful.library.visibility.naming import domain_of
from wakeful.shapes import Name, Shape
from wakeful.store.tables import projects, visibility_settings
from wakeful.store.transactions import Reader, Transaction

CHECK = "ai-visibility"

_Prompt = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
_Once = AfterValidator(lambda given: list(dict.fromkeys(given)))
_Names = Annotated[list[Name], Field(max_length=10), _Once]
_Domains = Annotated[list[Annotated[Name, AfterValidator(domain_of)]], Field(max_length=10), _Once]


class Brand(Shape):
    names: _Names = Field(min_length=1, description="The first is the one shown.")
    domains: _Domains = []


class VisibilitySettings(Shape):
    prompts: Annotated[list[_Prompt], Field(max_length=20), _Once] = []
    names: _Names = Field([], description="What the project's own brand is called.")
    domains: _Domains = Field([], description="Its own, beside the site's.")
    rivals: list[Brand] = Field([], max_length=20)
    repeats: int = Field(5, ge=2, le=20, description="How often each prompt is asked in a run.")

    @model_validator(mode="after")
    def _has_a_name(self) -> Self:
        if self.prompts and not self.names:
            raise Invalid("Give the name of your brand, to look for in the answers.", field="names")
        return self


def load_settings(db: Reader, project_id: str) -> VisibilitySettings:
    db.get(projects, project_id)
    query = sa.select(visibility_settings.c.settings).where(visibility_settings.c.project_id == project_id)
    return VisibilitySettings.parse(db.scalar(query) or {})


def save_settings(tx: Transaction, project_id: str, settings: VisibilitySettings) -> None:
    tx.lock_project(project_id)
    tx.upsert(visibility_settings, [{"project_id": project_id, "settings": settings.to_json()}])
    if settings.prompts:
        withdraw_need(tx, project_id, connection_for(CHECK))


def load_brands(db: Reader, project_id: str) -> list[Brand]:
    """The project's own comes first."""
    project, settings = db.get(projects, project_id), load_settings(db, project_id)
    site = [domain_of(project.site_url)] if project.site_url else []
    # Not validated, since the site's domain may be one more than a person can list.
    own = Brand.model_construct(names=settings.names or [project.name], domains=site + settings.domains)
    return [own, *settings.rivals]
