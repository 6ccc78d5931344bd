"""The models that this installation can call. Ask each time, since the owner may change them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from wakeful.errors import Invalid, WakefulError
from wakeful.models.connections import Connection, Price, Trial, is_only_a_judge
from wakeful.projects.secrets import Vault
from wakeful.projects.stored_models import lender_of, load_models
from wakeful.settings import Settings
from wakeful.store.database import Database
from wakeful.store.transactions import Row, Transaction

if TYPE_CHECKING:
    from wakeful.models.judge import Judge
    from wakeful.models.priced import PricedModel

P = ParamSpec("P")
T = TypeVar("T")


class Models:
    """pydantic-ai takes a second and 70 MB to import, which a server with no model is spared."""

    def __init__(self, settings: Settings, vault: Vault | None, stored: Sequence[Row] = ()) -> None:
        """`vault` is None only for a command that found no key in the data folder."""
        self.stored = stored
        named = {"WAKEFUL_MODEL": settings.model, "WAKEFUL_JUDGE": settings.judge}
        self.in_environment = {variable: name for variable, name in named.items() if name}
        self._settings = settings
        self._vault = vault
        self._open: dict[tuple[str, Connection], PricedModel] = {}
        self._clients = AsyncExitStack()
        self._judge: Judge | None = None
        self._changing = asyncio.Lock()

    def name_for(self, own: str | None = None) -> str | None:
        """The model of an agent whose own choice is `own`. None if there is none. Any thread may ask."""
        return own or self._settings.model or next((row.name for row in self.stored if row.is_default), None)

    def judge_name(self) -> str | None:
        return self.name_for(
            self._settings.judge or next((row.name for row in self.stored if row.is_judge), None)
        )

    async def open(self, name: str) -> "PricedModel":
        """Raises a `WakefulError` if it cannot be used. Its answers carry their cost."""
        if is_only_a_judge(name):
            raise Invalid(f"The model {name!r} can only be the judge, since it writes no text.")
        return await self.connect(name)

    async def default(self) -> "PricedModel | None":
        """For work that can do without: None also if the default cannot be used."""
        try:
            return await self.open(name) if (name := self.name_for()) else None
        except WakefulError:
            return None

    async def judge(self) -> "Judge":
        if (name := self.judge_name()) is None:
            raise WakefulError("No judge is set.")
        model = await self.connect(name)
        from wakeful.models.judge import Judge

        # A judge learns how its model must be asked, so it is kept for as long as the model.
        if self._judge is None or self._judge.model is not model:
            self._judge = Judge(model, self._settings.judge_seconds)
        return self._judge

    async def connect(self, name: str) -> "PricedModel":
        """As `open`, also for a model that can only judge. Contacts no one."""
        key = (name, self._connection(name))
        if (model := self._open.get(key)) is None:
            model = self._open.setdefault(key, await asyncio.to_thread(_open, *key))
            # Otherwise each turn would close the client, and the next spend 20 ms and a handshake on another.
            await self._clients.enter_async_context(model)
        return model

    async def close(self) -> None:
        """A model that is still at work keeps its client until it has finished."""
        self._open.clear()
        await self._clients.pop_all().aclose()

    async def try_out(self, name: str, *, as_judge: bool = False) -> Trial:
        try:
            model = await self.connect(name)
        except WakefulError as error:
            return Trial(failure=str(error))
        from wakeful.models.trials import try_a_tool_call, try_as_judge

        if as_judge or is_only_a_judge(name):
            return await try_as_judge(model, self._settings.judge_seconds)
        return await try_a_tool_call(model, self._settings.model_seconds)

    async def change(
        self,
        db: Database,
        change: Callable[Concatenate[Transaction, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Change the stored models. Whoever asks next is given the new ones."""

        async def write_and_reload() -> T:
            async with self._changing:
                result, self.stored = await db.write(
                    lambda tx: (change(tx, *args, **kwargs), load_models(tx))
                )
                await self.close()
                return result

        # A request that is dropped halfway must not leave the database ahead of what is held here.
        return await asyncio.shield(write_and_reload())

    def _connection(self, name: str) -> Connection:
        stored = self.stored
        own = [row for row in stored if row.name == name]
        variable = next((variable for variable, named in self.in_environment.items() if named == name), None)
        price = next((Price(r.input_price, r.output_price) for r in own if r.input_price is not None), None)
        # Adding some other model in the app must not send the environment's to another server.
        if (lender := lender_of(name, own if variable else stored)) is None:
            return Connection(price=price, variable=variable)
        return Connection(lender.sealed_key and self._unsealed_key(lender), lender.base_url, price, variable)

    def _unsealed_key(self, row: Row) -> str:
        if self._vault:
            with suppress(WakefulError):
                return self._vault.unseal(row.sealed_key)
        raise WakefulError(
            f"The key of {row.name} was sealed with another secret.key than the data folder's. "
            "Put the old file back, or enter the key again under Settings."
        )


def _open(name: str, connection: Connection) -> "PricedModel":
    # What its callers import later is loaded here too, off the event loop.
    import wakeful.models.trials  # noqa: F401
    from wakeful.models.providers import open_model

    return open_model(name, connection)
