"""A project's source hooks, and their secrets."""

from typing import Annotated

import sqlalchemy as sa
from pydantic import AfterValidator, Field, StringConstraints

from wakeful.errors import Invalid
from wakeful.projects.secrets import Vault, digest, new_secret
from wakeful.routines.hooks import Hook, PerMinute
from wakeful.shapes import Shape
from wakeful.sources.providers.provider import Provider
from wakeful.sources.providers.registry import PROVIDERS
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import hooks, projects
from wakeful.store.transactions import Reader, Row, Transaction
from wakeful.triggers.wording import quoted, suggestion

_HOSTS = ("netlify", "vercel")


def _known(source: str) -> str:
    if source not in PROVIDERS:
        raise Invalid(f"There is no source {quoted(source)}. {suggestion(source, PROVIDERS)}")
    return source


class NewSourceHook(Shape):
    source: Annotated[str, AfterValidator(_known)] = Field(json_schema_extra={"enum": [*PROVIDERS]})
    per_minute: PerMinute | None = Field(None, description="6,000 unless given, and 20 for `form`.")


class HookChange(Shape):
    per_minute: PerMinute | None = None
    paused: bool | None = None
    secret: Annotated[str, StringConstraints(strip_whitespace=True, min_length=8, max_length=500)] | None = (
        Field(None, description="The provider's own signing secret. The bearer secret stays as it is.")
    )


def create_source_hook(
    tx: Transaction, vault: Vault, project_id: str, new: NewSourceHook
) -> tuple[Hook, str]:
    """The hook, and its secret, which cannot be read again."""
    tx.lock_project(project_id)
    provider = PROVIDERS[new.source]
    secret, kept = _new_secret(vault, provider)
    per_minute = new.per_minute or provider.per_minute
    hook_id = tx.create(hooks, "hok", project_id=project_id, source=new.source, per_minute=per_minute, **kept)
    return Hook.of(tx.get(hooks, hook_id)), secret


def rotate_secret(tx: Transaction, vault: Vault, hook_id: str) -> tuple[Hook, str]:
    """Of either kind of hook. A secret that was pasted in is the provider's to replace."""
    hook = tx.get_locked(hooks, hook_id)
    secret, kept = _new_secret(vault, provider_of(hook))
    if hook.has_pasted_secret:
        del kept["sealed_secret"]
    tx.update(hooks, hook_id, **kept)
    return Hook.of(hook), secret


def change_hook(tx: Transaction, vault: Vault, hook_id: str, change: HookChange) -> Hook:
    provider = provider_of(tx.get_locked(hooks, hook_id))
    if change.secret:
        if not (provider and provider.signature):
            raise Invalid("This hook's sender signs nothing. Rotate its secret instead.", field="secret")
        tx.update(hooks, hook_id, sealed_secret=vault.seal(change.secret), has_pasted_secret=True)
    tx.update(hooks, hook_id, **{name: one for name, one in change if one is not None and name != "secret"})
    return Hook.of(tx.get(hooks, hook_id))


def list_source_hooks(db: Reader, project_id: str, paging: Paging) -> Page[Hook]:
    db.get(projects, project_id)
    query = hooks.select().where(hooks.c.project_id == project_id, hooks.c.source.is_not(None))
    return page_of(db, query, paging, Hook.of)


def has_deploy_hook(db: Reader, project_id: str) -> bool:
    """A git host's hook counts only once it has told of a publish, since many never will."""
    tells = sa.or_(hooks.c.source.in_(_HOSTS), hooks.c.has_published)
    running = sa.select(hooks.c.id).where(hooks.c.project_id == project_id, ~hooks.c.paused)
    return db.first(running.where(tells)) is not None


def provider_of(hook: Row) -> Provider | None:
    """None for a routine's hook."""
    return PROVIDERS[hook.source] if hook.source else None


def _new_secret(vault: Vault, provider: Provider | None) -> tuple[str, dict[str, str | None]]:
    secret = (provider.secret_prefix if provider else "") + new_secret()
    sealed = vault.seal(secret) if provider and provider.signature else None
    return secret, {"secret_digest": digest(secret), "sealed_secret": sealed}
