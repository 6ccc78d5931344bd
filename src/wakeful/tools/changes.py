"""An agent reads the site's repository, and proposes changes to it."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated

from pydantic import Field

from wakeful.changes import edits, trees
from wakeful.changes.drafts import load_draft
from wakeful.changes.edits import Edit
from wakeful.changes.lookup import files_of, look_up
from wakeful.changes.offers import was_rejected
from wakeful.changes.page_sources import meant_file
from wakeful.changes.proposing import DIFF_CHARACTERS, Wish, propose
from wakeful.chats.tools import Done, Shown
from wakeful.errors import Invalid
from wakeful.projects.repository.mirrors import Mirror
from wakeful.projects.secrets import digest
from wakeful.prose import clipped
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader
from wakeful.tools.front_matter import kept_readable, with_field
from wakeful.tools.new_pages import checked_if_new
from wakeful.tools.tool import Situation, Use, tool

Text = Annotated[str, Field(max_length=DIFF_CHARACTERS)]
Line = Annotated[str, Field(max_length=2000)]


def has_a_repository(db: Reader, situation: Situation) -> bool:
    return bool(db.get(projects, situation.agent.project_id).repository)


@tool(in_chat="allow", in_run="allow", acts=False, is_useful=has_a_repository)
async def read_source(use: Use, find: Line = "", part: Annotated[int, Field(ge=0)] = 1) -> Done:
    """Read the site's source, by path, page URL or phrase."""
    async with source_of(use) as (mirror, commit):
        answer = await look_up(mirror, commit, find.strip(), max(part, 1))
    return Done(answer, Shown(title=f"Looked up {clipped(find, 100) or 'the files'} in the repository"))


# It does not count as acting, since a call that a crash interrupted is safe to make again.
@tool(in_chat="allow", in_run="allow", acts=False, is_useful=has_a_repository)
async def propose_change(
    use: Use,
    title: Line,
    path: Line,
    old: Text = "",
    new: Text = "",
    field: Line = "",
    delete: bool = False,
    fixes: Line = "",
) -> Done:
    """Edit a source file, for review: new replaces old, or sets a front matter field, or is a new file."""
    path = await _meant_file(use, path.strip())
    edit = kept_readable(path, _edit(old, new, field.strip(), delete))
    edit = await use.db.read(checked_if_new, use.turn, path, edit)
    return await proposed(use, Wish(title, path, edit, digest(json.dumps([old, new, field, delete])), fixes))


async def proposed(use: Use, wish: Wish) -> Done:
    draft = await propose(use.db, use.kit.mirrors, use.turn, use.call.key, wish)
    answer = "The edit is made. When you finish, the owner is asked to review all your edits as one change."
    if await use.db.read(was_rejected, use.turn, draft):
        answer = "The owner has rejected this same change before, so as it stands it is not offered again."
    shown = Shown(title=f"Edited {wish.path}, for review", details={"Change": draft.proposal.title})
    return Done(answer, shown, is_outside=False)


async def _meant_file(use: Use, given: str) -> str:
    async with source_of(use) as (mirror, commit):
        return meant_file(given, files_of(await trees.entries_of(mirror, commit)))


@asynccontextmanager
async def source_of(use: Use) -> AsyncIterator[tuple[Mirror, str]]:
    """With the turn's own edits."""
    async with use.kit.mirrors.opened(await use.db.read(Reader.get, projects, use.turn.project_id)) as mirror:
        draft = await use.db.read(load_draft, use.turn)
        yield mirror, draft.proposal.commit if draft else await mirror.fetch()


def _edit(old: str, new: str, field: str, delete: bool) -> Edit:
    if delete and (old or new):
        raise Invalid("`delete` removes the whole file. Call this again with only that, or without it.")
    if delete:
        return edits.deleted
    if field and new and not (old and "\n" in new):
        return partial(with_field, field, new)
    if not (old or new):
        raise Invalid("Call this again with `old` and `new`, with `new` for a new file, or with `delete`.")
    return partial(edits.replaced, old, new) if old else partial(edits.created, new)
