"""What the owner's own git says: who they are, and what they have checked out. Nothing here writes."""

from pathlib import Path

from wakeful.changes.settings import NO_IDENTITY, get_settings
from wakeful.changes.trees import Identity
from wakeful.chats.needs import ask_for_a_connection, withdraw_need
from wakeful.errors import Conflict
from wakeful.processes import plain_environment, run_to_its_end
from wakeful.projects.repository.mirrors import Mirror
from wakeful.store.database import Database
from wakeful.store.transactions import Transaction

_WHY = "Changes are committed under the owner's name, since hosts refuse to deploy a stranger's commits."


async def identity_of(db: Database, project_id: str, mirror: Mirror) -> Identity:
    settings = await db.read(get_settings, project_id)
    folder = mirror.remote.path or mirror.folder
    name = settings.author_name or await _ask_git(folder, "config", "user.name")
    email = settings.author_email or await _ask_git(folder, "config", "user.email")
    if name and email:
        await db.write(withdraw_need, project_id, NO_IDENTITY)
        return Identity(name, email)
    how = f"{_WHY} Give a name and an e-mail address under [Changes](/projects/{project_id}/review)."
    await db.write(_ask_for_an_identity, project_id, how)
    raise Conflict(f"{_WHY} The owner must first give a name and an e-mail address under Changes.")


def _ask_for_an_identity(tx: Transaction, project_id: str, how: str) -> None:
    tx.lock_project(project_id)
    ask_for_a_connection(tx, project_id, NO_IDENTITY, "Say whose name goes on commits", how)


async def has_main_checked_out(mirror: Mirror) -> bool:
    """In any worktree. If git cannot say, it may have."""
    if mirror.remote.path is None:
        return False
    worktrees = await _ask_git(mirror.remote.path, "worktree", "list", "--porcelain")
    return worktrees is None or f"branch refs/heads/{mirror.remote.branch}" in worktrees.split("\n")


async def _ask_git(folder: Path, *arguments: str) -> str | None:
    """With the machine's settings, which a mirror's git does not read."""
    git_folder = folder / ".git" if (folder / ".git").exists() else folder
    environment = plain_environment("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL")
    git = await run_to_its_end(["git", f"--git-dir={git_folder}", *arguments], environment)
    return None if git.returncode else git.stdout.decode(errors="replace").strip()
