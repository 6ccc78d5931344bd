"""The models that this installation can call."""

import asyncio
from typing import TYPE_CHECKING

from wakeful.settings import Settings

if TYPE_CHECKING:
    from pydantic_ai.models import Model


class Models:
    """pydantic-ai takes a second and 70 MB to import, which a server with no model is spared."""

    def __init__(self, settings: Settings) -> None:
        self._default = settings.model
        self._open: dict[str, Model] = {}

    def name_for(self, own: str | None = None) -> str | None:
        """The model of an agent whose own choice is `own`. None if there is none. Any thread may ask."""
        return own or self._default

    async def open(self, name: str) -> "Model":
        """Raises a `WakefulError` if it cannot be used. Its answers carry their cost."""
        if name not in self._open:
            self._open[name] = await asyncio.to_thread(_open, name)
        return self._open[name]


def _open(name: str) -> "Model":
    from wakeful.models.providers import open_model

    return open_model(name)
