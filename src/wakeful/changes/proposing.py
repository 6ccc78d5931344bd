"""Adds an edit to a turn's draft, as a commit in the mirror. Nothing leaves the machine."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from wakeful.changes import trees
from wakeful.changes.drafts import Draft, load_draft, save_draft
from wakeful.changes.edits import Edit
from wakeful.changes.owners import identity_of
from wakeful.changes.paths import FILE, allowed_path
from wakeful.changes.proposals import Proposal, as_a_title, branch_of, commit_message
from wakeful.changes.trees import Entry
from wakeful.chats.turns import Turn
from wakeful.errors import Invalid
from wakeful.projects.repository.mirrors import Mirror, Mirrors
from wakeful.projects.secrets import digest
from wakeful.store.columns import new_id
from wakeful.store.database import Database
from wakeful.store.tables import projects, routines
from wakeful.store.transactions import Reader

FILE_BYTES = 10_000_000
FILES = 50
DIFF_CHARACTERS = 200_000


@dataclass(frozen=True)
class Wish:
    title: str
    path: str
    edit: Edit
    """For bytes that code has made: `lambda _: content`."""
    digest: str
    """The same for the same edit, which is then not made twice in a row."""
    fixes: str = ""


async def propose(db: Database, mirrors: Mirrors, turn: Turn, message_key: str, wish: Wish) -> Draft:
    async with mirrors.opened(await db.read(Reader.get, projects, turn.project_id)) as mirror:
        draft = await db.read(load_draft, turn) or await _begun(mirror, turn, message_key, wish)
        allowed = await db.read(_allowed_paths, draft)
        entries = await trees.entries_of(mirror, draft.proposal.commit)
        # A file that the draft has deleted keeps its spelling and its mode.
        known = await trees.entries_of(mirror, draft.proposal.base) | entries if draft.diff else entries
        modes = {path: entry.mode for path, entry in known.items()}
        path = await asyncio.to_thread(allowed_path, wish.path, modes, allowed)
        if draft.edits.get(path) == wish.digest:
            return draft
        blob = await _edited(mirror, entries.get(path), wish.edit)
        entry = Entry(modes.get(path, FILE), blob) if blob else None
        tree = await trees.tree_with(mirror, draft.proposal.commit, {path: entry})
        fixes = [*draft.proposal.fixes, *filter(None, [wish.fixes])]
        proposal = draft.proposal.model_copy(update={"allowed": allowed, "fixes": fixes})
        draft = replace(draft, proposal=proposal, edits=draft.edits | {path: wish.digest})
        draft = await committed(db, mirror, turn.project_id, draft, tree)
        await db.write(save_draft, turn.id, draft)
    return draft


async def committed(db: Database, mirror: Mirror, project_id: str, draft: Draft, tree: str) -> Draft:
    """The draft, with this tree as its one commit. What a revision takes out is then in no history."""
    base = draft.proposal.base
    files, diff = await trees.files_between(mirror, base, tree), await trees.diff_between(mirror, base, tree)
    if len(files) > FILES or len(diff) > DIFF_CHARACTERS:
        raise Invalid(
            f"A change may have {FILES} files and a diff of {DIFF_CHARACTERS:,} characters, "
            "so that a person can review it. Leave this edit for another change."
        )
    message = commit_message(draft.proposal.title, draft.change_id, draft.routine_id)
    commit = await trees.commit_tree(mirror, tree, [base], message, await identity_of(db, project_id, mirror))
    # The second name keeps a revision from git's pruning while a later one is only a draft.
    revision = f"refs/revisions/{draft.change_id}/{digest(draft.message_key)[:16]}"
    names = (f"refs/heads/{branch_of(draft.change_id)}", revision)
    await mirror.git("update-ref", "--stdin", given="".join(f"update {n} {commit}\n" for n in names).encode())
    proposal = draft.proposal.model_copy(update={"commit": commit, "files": files})
    return replace(draft, proposal=proposal, diff=diff)


async def _begun(mirror: Mirror, turn: Turn, message_key: str, wish: Wish) -> Draft:
    main = await mirror.fetch()
    title = as_a_title(wish.title) or as_a_title(f"Edit {wish.path}")
    routine_id = turn.thread_id if turn.kind == "run" else None
    return Draft(new_id("chg"), message_key, routine_id, Proposal(title=title, base=main, commit=main))


def _allowed_paths(db: Reader, draft: Draft) -> Sequence[str]:
    paths: list[str] | None = db.scalar(sa.select(routines.c.paths).where(routines.c.id == draft.routine_id))
    return draft.proposal.allowed if paths is None else paths


async def _edited(mirror: Mirror, entry: Entry | None, edit: Edit) -> str | None:
    """The id of the new blob."""
    _refuse_if_large(entry.size if entry else 0)
    before = await mirror.git("cat-file", "blob", entry.id) if entry else None
    after = await asyncio.to_thread(edit, before)
    if after == before:
        raise Invalid("This changes nothing. Call this again with a `new` that differs from `old`.")
    _refuse_if_large(len(after or b""))
    return None if after is None else await trees.store_blob(mirror, after)


def _refuse_if_large(size: int) -> None:
    if size > FILE_BYTES:
        raise Invalid(f"A change takes only files of up to {FILE_BYTES // 1_000_000} MB. Leave this one.")
