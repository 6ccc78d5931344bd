"""Connecting a repository. It is tried first, and saved only if it can be read."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field, StringConstraints

from wakeful.errors import Invalid, faults_under
from wakeful.projects.repository.causes import no_such_branch
from wakeful.projects.repository.credentials import (
    forget_credentials,
    load_credentials,
    save_login,
    with_credentials,
)
from wakeful.projects.repository.git import GitFailed, run_git
from wakeful.projects.repository.mirrors import Branches, Mirrors
from wakeful.projects.repository.remotes import Kind, Login, Remote, remote_at, without_login
from wakeful.projects.secrets import Vault
from wakeful.shapes import Name, Shape
from wakeful.store.database import Database
from wakeful.store.tables import projects
from wakeful.store.transactions import Reader, Transaction

_USUAL = ("main", "master")
_NO_BRANCH_NAME = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|^[-/.]|[/.]$")


class NewConnection(Shape):
    address: str = Field(max_length=2000, description="A path, an https address or an ssh address.")
    main_branch: Name | None = Field(None, description="If left out, the repository's default branch.")
    token: Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)] | None = Field(
        None, repr=False, description="For https. If left out, the stored one is kept. Empty text removes it."
    )
    username: Name | None = Field(None, description="Only where the host wants one beside the token.")


class Connection(Shape):
    address: str | None
    main_branch: str
    kind: Kind | None
    has_token: bool
    deploy_key: str | None = Field(description="The public half, to add at the host.")


@dataclass(frozen=True)
class Tried:
    address: str
    """As it was given, but for a token in it."""
    remote: Remote


def load_connection(db: Reader, project_id: str) -> Connection:
    project, stored = db.get(projects, project_id), load_credentials(db, project_id)
    return Connection(
        address=project.repository,
        main_branch=project.main_branch,
        kind=remote_at(project.repository, project.main_branch).kind if project.repository else None,
        has_token=bool(stored and stored.sealed_login),
        deploy_key=stored.public_key if stored else None,
    )


async def try_connection(
    db: Database, mirrors: Mirrors, vault: Vault, project_id: str | None, new: NewConnection, field: str
) -> Tried:
    """`project_id` is None for a project that is still to be made. `field` names the address in errors."""
    address, pasted = without_login(new.address)
    with faults_under(field):
        remote = remote_at(address, new.main_branch or _USUAL[0])
    if new.token or (pasted and new.token is None):
        remote = replace(remote, login=_login(new, pasted, remote, field))
    elif project_id and (new.token is None or remote.kind == "ssh"):
        remote = with_credentials(remote, await db.read(load_credentials, project_id), vault)
    if _NO_BRANCH_NAME.search(remote.branch):
        raise Invalid("git allows no such name for a branch. Give one such as main.", field="mainBranch")
    try:
        branches = await mirrors.branches_at(remote)
    except GitFailed as failure:
        raise Invalid(str(failure), field=field) from None
    if new.main_branch is None:
        before = (await db.read(Reader.get, projects, project_id)).main_branch if project_id else None
        remote = replace(remote, branch=await _main_branch(remote, branches, before))
    if branches.tips and remote.branch not in branches.tips:
        raise Invalid(no_such_branch(remote.branch, branches.tips), field="mainBranch")
    return Tried(address, remote)


def save_connection(tx: Transaction, vault: Vault, project_id: str, tried: Tried) -> None:
    tx.lock_project(project_id)
    tx.update(projects, project_id, repository=tried.address, main_branch=tried.remote.branch)
    save_login(tx, vault, project_id, tried.remote)


def disconnect(tx: Transaction, project_id: str) -> None:
    tx.lock_project(project_id)
    tx.update(projects, project_id, repository=None)
    forget_credentials(tx, project_id)


def _login(new: NewConnection, pasted: Login | None, remote: Remote, field: str) -> Login:
    if remote.kind != "https":
        raise Invalid("Only an https address takes a token. Leave it out.", field="token")
    login = pasted or Login(None, "")
    if new.token:
        # Beside a token, a name alone in the address is the user's, as Bitbucket and Azure write it.
        login = Login(login.username or login.token or None, new.token)
    login = replace(login, username=new.username or login.username)
    if not f"{login.username}{login.token}".isprintable():
        message = "The token or its user name holds a line break or a hidden character. Paste it again."
        raise Invalid(message, field="token" if new.token else field)
    return login


async def _main_branch(remote: Remote, branches: Branches, before: str | None) -> str:
    """One that the owner chose earlier stays, as when only the way to the repository changes."""
    chosen = None if before in _USUAL else before
    is_working_copy = remote.path is not None and (remote.path / ".git").exists()
    # A working copy's HEAD says only what its owner is at work on.
    usual = (*_USUAL, branches.default) if is_working_copy else (branches.default, *_USUAL)
    if found := next((name for name in (chosen, *usual, *branches.tips) if name in branches.tips), None):
        return found
    if remote.path and not chosen:
        folder = remote.path / ".git" if is_working_copy else remote.path
        return (await run_git(folder, "symbolic-ref", "--short", "HEAD")).decode(errors="replace").strip()
    return chosen or _USUAL[0]
