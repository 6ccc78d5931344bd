"""A project is one website, with its agents."""

from base64 import b64encode
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from wakeful.fetch.urls import origin_of, site_url_as_typed
from wakeful.projects.secrets import Vault
from wakeful.shapes import Dollars, HeaderName, HeaderValue, Instant, Name, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.zones import ZoneName

SiteUrl = Annotated[str, AfterValidator(site_url_as_typed)]


class Crawl(Shape):
    max_pages: int = Field(2000, ge=1, le=100_000)
    external: bool = Field(True, description="Whether links to other sites are checked.")
    exclude: list[Name] = Field([], max_length=100, description="Paths to leave out, such as /archive/*.")
    staging: bool = False


class SiteLogin(Shape):
    """Sent to the site's own origin only. It is stored sealed, and never shown again."""

    username: Name | None = None
    password: str = Field("", max_length=1000)
    headers: dict[HeaderName, HeaderValue] = Field({}, max_length=20)

    def all_headers(self) -> dict[str, str]:
        if self.username is None:
            return self.headers
        pair = b64encode(f"{self.username}:{self.password}".encode()).decode()
        return {**self.headers, "Authorization": f"Basic {pair}"}


class WordPressLogin(Shape):
    """An application password. Sent to the site's own origin only, stored sealed, and never shown again."""

    username: Name
    password: str = Field(min_length=1, max_length=1000)


class ProjectFields(Shape):
    merged_fields = ("crawl",)

    name: Name
    site_url: SiteUrl | None = None
    timezone: ZoneName = "UTC"
    repository: str | None = Field(None, max_length=2000)
    main_branch: Name = "main"
    daily_budget: Dollars = 5.0
    parallel_runs: int = Field(4, ge=1, le=64)
    crawl: Crawl = Crawl()
    site_poll: Literal["auto", "on", "off"] = Field(
        "auto",
        description="`auto` tells of publishes unless the project has a deploy hook, and `on` always does. "
        "`off` polls neither the site nor its WordPress, so outages go unnoticed too.",
    )


class Project(ProjectFields):
    id: str
    created_at: Instant
    has_site_login: bool
    has_wordpress_login: bool


def create_project(tx: Transaction, fields: ProjectFields) -> str:
    return tx.create(projects, "prj", **_columns(fields))


def change_project(tx: Transaction, project_id: str, patch: dict[str, object]) -> None:
    tx.lock_project(project_id)
    old = ProjectFields.of(tx.get(projects, project_id))
    new = old.patched(patch)
    tx.update(projects, project_id, **_columns(new))
    if old.site_url and origin_of(old.site_url) != origin_of(new.site_url or ""):
        # The logins were given for the old site alone.
        tx.update(projects, project_id, sealed_site_login=None, sealed_wordpress_login=None)


def set_site_login(tx: Transaction, vault: Vault, project_id: str, login: SiteLogin | None) -> None:
    tx.lock_project(project_id)
    tx.update(projects, project_id, sealed_site_login=login and vault.seal(login.model_dump_json()))


def site_headers(vault: Vault, project: Row) -> dict[str, str]:
    return _headers(vault, project.sealed_site_login)


def set_wordpress_login(tx: Transaction, vault: Vault, project_id: str, login: WordPressLogin | None) -> None:
    tx.lock_project(project_id)
    tx.update(projects, project_id, sealed_wordpress_login=login and vault.seal(login.model_dump_json()))


def wordpress_headers(vault: Vault, project: Row) -> dict[str, str]:
    return _headers(vault, project.sealed_wordpress_login)


def allow_host(tx: Transaction, project_id: str, host: str) -> None:
    """Let this project fetch a private host. Only the operator's command line may lead here."""
    tx.update(projects, project_id, allowed_host=host)


def get_project(db: Reader, project_id: str) -> Project:
    return _project(db.get(projects, project_id))


def project_id_for_site(db: Reader, url: str) -> str | None:
    spellings = [url.rstrip("/"), url.rstrip("/") + "/"]
    row = db.first(projects.select().where(projects.c.site_url.in_(spellings)).order_by(projects.c.seq))
    return row.id if row else None


def list_projects(db: Reader, paging: Paging) -> Page[Project]:
    return page_of(db, projects.select(), paging, _project)


def _headers(vault: Vault, sealed: str | None) -> dict[str, str]:
    return SiteLogin.model_validate_json(vault.unseal(sealed)).all_headers() if sealed else {}


def _project(row: Row) -> Project:
    return Project.of(
        row,
        has_site_login=row.sealed_site_login is not None,
        has_wordpress_login=row.sealed_wordpress_login is not None,
    )


def _columns(fields: ProjectFields) -> dict[str, object]:
    return {**dict(ProjectFields.of(fields)), "crawl": fields.crawl.to_json()}
