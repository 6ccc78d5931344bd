"""Hands a run the source of the pages that it is to work on, which saves a model call for each."""

from wakeful.changes import trees
from wakeful.changes.lookup import files_of, read_file
from wakeful.changes.page_sources import sources_of
from wakeful.checks.findings import Excerpt
from wakeful.errors import WakefulError
from wakeful.projects.repository.mirrors import Mirror, Mirrors
from wakeful.store.database import Database
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader

FILES = 5


async def source_excerpts(db: Database, mirrors: Mirrors, project_id: str, urls: list[str]) -> list[Excerpt]:
    """None if the repository cannot be read. The model hears why when it tries for itself."""
    project = await db.read(Reader.get, projects, project_id)
    try:
        async with mirrors.opened(project) as mirror:
            return await _read(mirror, urls[:FILES])
    except WakefulError:
        return []


async def _read(mirror: Mirror, urls: list[str]) -> list[Excerpt]:
    entries = await trees.entries_of(mirror, await mirror.fetch())
    files = files_of(entries)
    sources = {url: sources_of(url, files) for url in urls}
    return [
        Excerpt(about="The source of a page", url=url, text=await read_file(mirror, path, entries[path]))
        for url, paths in sources.items()
        if len(paths) == 1
        for path in paths
    ]
