"""The models that were set in the app."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any
from urllib.parse import urlsplit

import sqlalchemy as sa
from pydantic import AfterValidator, Field, StringConstraints

from wakeful.errors import Conflict, Invalid
from wakeful.models.connections import CHAT_PROVIDERS, JUDGE_PROVIDERS, is_only_a_judge, provider_of
from wakeful.projects.secrets import Vault
from wakeful.prose import listed
from wakeful.settings import BaseUrl
from wakeful.shapes import Dollars, Name, Shape
from wakeful.store.tables import agents, models
from wakeful.store.transactions import Reader, Row, Transaction

MOST_MODELS = 100
_AGENTS_NAMED = 10


def _model_name(name: str) -> str:
    provider, _, model = name.partition(":")
    providers = CHAT_PROVIDERS + JUDGE_PROVIDERS
    if provider not in providers or not model or not name.isprintable() or " " in name:
        raise Invalid(
            f"Write it as PROVIDER:MODEL, where the provider is {listed(providers, 'or')}. "
            "For any other server that speaks OpenAI's API, use openai-chat with its base URL."
        )
    return name


def _key(key: str) -> str:
    if not (key and key.isascii() and key.isprintable()) or " " in key:
        raise Invalid("A key is one word of ASCII letters, digits and signs. Copy it again.")
    return key


def _bare(url: str) -> str:
    if len(url) > 2000 or "?" in url or "#" in url:
        raise Invalid("A base URL has no ? or # part, and at most 2,000 characters. Give a key as `key`.")
    return url


Key = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000), AfterValidator(_key)]


class ModelFields(Shape):
    name: Annotated[Name, AfterValidator(_model_name)] = Field(description="Such as anthropic:NAME.")
    key: Key | None = Field(None, repr=False, description="Stored sealed, and never returned.")
    base_url: Annotated[BaseUrl, AfterValidator(_bare)] | None = None
    input_price: Dollars | None = Field(None, description="For a million tokens, in place of the list's.")
    output_price: Dollars | None = None
    is_default: bool | None = Field(None, description="Default: true if there is no default yet.")
    is_judge: bool | None = Field(None, description="Default: true for the first that can only judge.")


def load_models(db: Reader) -> Sequence[Row]:
    return db.all(models.select().order_by(models.c.seq))


def lender_of(name: str, stored: Sequence[Row]) -> "Row | None":
    """The stored model whose key and base URL serve this name."""
    own = next((row for row in stored if row.name == name), None)
    if own and (own.sealed_key or own.base_url):
        return own
    # One that was stored with no base URL is not meant for another's server.
    kin = [
        row
        for row in stored
        if provider_of(row.name) == provider_of(name) and (not own if row.base_url else row.sealed_key)
    ]
    return max(kin, key=lambda row: row.is_default, default=None)


def create_model(tx: Transaction, vault: Vault, fields: ModelFields) -> str:
    stored = load_models(tx)
    if len(stored) >= MOST_MODELS:
        raise Conflict(f"There are {MOST_MODELS} models, which is the most. Delete one first.")
    role = "is_judge" if is_only_a_judge(fields.name) else "is_default"
    if getattr(fields, role) is None:
        fields = fields.model_copy(update={role: not any(getattr(row, role) for row in stored)})
    _refuse_contradictions(fields)
    _make_room(tx, fields, stored)
    return tx.create(models, "mdl", sealed_key=fields.key and vault.seal(fields.key), **_columns(fields))


def change_model(tx: Transaction, vault: Vault, model_id: str, patch: Mapping[str, Any]) -> None:
    old, before = tx.get(models, model_id), load_models(tx)
    fields = ModelFields.of(old, key=None).patched(patch)
    keeps_key = "key" not in patch and _destination(old) == _destination(fields)
    sealed_key = old.sealed_key if keeps_key else fields.key and vault.seal(fields.key)
    _refuse_contradictions(fields)
    _make_room(tx, fields, [row for row in before if row.id != model_id])
    tx.update(models, model_id, sealed_key=sealed_key, **_columns(fields))
    if fields.name != old.name:
        _refuse_to_strand_agents(tx, old, before)


def delete_model(tx: Transaction, model_id: str) -> None:
    old, before = tx.get(models, model_id), load_models(tx)
    tx.execute(models.delete().where(models.c.id == model_id))
    _refuse_to_strand_agents(tx, old, before)


def _columns(fields: ModelFields) -> dict[str, object]:
    roles = {"is_default": bool(fields.is_default), "is_judge": bool(fields.is_judge)}
    return {name: value for name, value in fields if name != "key"} | roles


def _refuse_contradictions(fields: ModelFields) -> None:
    if (fields.input_price is None) != (fields.output_price is None):
        missing = "inputPrice" if fields.input_price is None else "outputPrice"
        raise Invalid("Give both prices, or neither.", field=missing)
    if fields.is_default and is_only_a_judge(fields.name):
        raise Invalid("This model can only be the judge, since it writes no text.", field="isDefault")


def _make_room(tx: Transaction, fields: ModelFields, others: Sequence[Row]) -> None:
    if any(row.name == fields.name for row in others):
        raise Invalid(f"{fields.name} is set up already. Change that one.", field="name")
    for role in ("is_default", "is_judge"):
        if getattr(fields, role):
            tx.execute(models.update().values({role: False}))


def _destination(model: "Row | ModelFields") -> object:
    """Who is sent the key."""
    if model.base_url is None:
        return provider_of(model.name).removesuffix("-chat")
    url = urlsplit(model.base_url)
    return url.scheme, url.hostname, url.port or {"http": 80, "https": 443}[url.scheme]


def _refuse_to_strand_agents(tx: Transaction, gone: Row, before: Sequence[Row]) -> None:
    """Those that name it, and those that had their key from it and from no other."""
    after = load_models(tx)
    users = [
        agent.name
        for agent in tx.all(sa.select(agents.c.name, agents.c.model).where(agents.c.model.is_not(None)))
        if agent.model == gone.name or (lender_of(agent.model, before) and not lender_of(agent.model, after))
    ]
    if users:
        names = [repr(name) for name in sorted(users)[:_AGENTS_NAMED]]
        names += [f"{len(users) - len(names):,} more"] if len(users) > len(names) else []
        raise Conflict(f"{gone.name} is used by {listed(names)}. Give each another model first.")
