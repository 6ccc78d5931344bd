"""A project's site, as checks and tools may reach it."""

from dataclasses import dataclass

from wakeful.checks.site import Site
from wakeful.errors import WakefulError
from wakeful.fetch.urls import site_url
from wakeful.projects.projects import Crawl, site_headers
from wakeful.projects.secrets import Vault
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader


@dataclass(frozen=True)
class SiteAccess:
    vault: Vault
    allow_private: frozenset[str]
    chromium: str | None


def load_site(db: Reader, project_id: str, access: SiteAccess) -> Site:
    project = db.get(projects, project_id)
    if project.site_url is None:
        raise WakefulError("The project has no site address. Set its siteUrl.")
    crawl = Crawl.parse(project.crawl)
    return Site(
        url=site_url(project.site_url),
        max_pages=crawl.max_pages,
        external=crawl.external,
        exclude=tuple(crawl.exclude),
        staging=crawl.staging,
        headers=site_headers(access.vault, project),
        allow_private=access.allow_private | set(filter(None, [project.allowed_host])),
        chromium=access.chromium,
    )
