"""A model whose every answer carries a cost, so that no caller can count a paid call as free."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from decimal import Decimal
from typing import Any

from pydantic_ai import ModelResponse, RequestUsage
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from wakeful.models.connections import CAUTIOUS_PRICE, Connection, Price, PriceSource, is_local


class PricedModel(WrapperModel):
    def __init__(self, wrapped: Model, name: str, connection: Connection) -> None:
        super().__init__(wrapped)
        self.name = name
        self.connection = connection
        self.is_local = is_local(name, wrapped.base_url)

    @property
    def price_source(self) -> PriceSource:
        if self.connection.price:
            return "own"
        if self._listed_cost(RequestUsage(input_tokens=1, output_tokens=1)) is not None:
            return "list"
        return "local" if self.is_local else "cautious"

    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        response = await super().request(*args, **kwargs)
        response.usage.cost = self.cost_of(response)
        return response

    @asynccontextmanager
    async def request_stream(self, *args: Any, **kwargs: Any) -> AsyncGenerator[StreamedResponse]:
        async with super().request_stream(*args, **kwargs) as stream:
            yield stream
            stream.usage.cost = self.cost_of(stream.get())

    def cost_of(self, response: ModelResponse) -> Decimal:
        usage = response.usage
        if self.connection.price:
            return _at(self.connection.price, usage)
        if usage.cost is not None:
            return usage.cost
        with suppress(LookupError, ValueError, AssertionError):
            return response.cost().total_price
        # An answer may name a snapshot of the model that the list does not have yet.
        if (listed := self._listed_cost(usage)) is not None:
            return listed
        return Decimal(0) if self.is_local else _at(CAUTIOUS_PRICE, usage)

    def _listed_cost(self, usage: RequestUsage) -> Decimal | None:
        named = ModelResponse(
            [], usage=usage, model_name=self.model_name, provider_name=self.system, provider_url=self.base_url
        )
        with suppress(LookupError, ValueError):
            return named.cost().total_price
        return None


def _at(price: Price, usage: RequestUsage) -> Decimal:
    """Cached tokens count in full, since their discount is not known."""
    millionths = usage.input_tokens * price.input + usage.output_tokens * price.output
    return Decimal(str(millionths)) / 1_000_000
