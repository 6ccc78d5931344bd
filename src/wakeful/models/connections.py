"""How a model is reached, and what it costs. Nothing here needs pydantic-ai."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field

from wakeful.shapes import Shape

CHAT_PROVIDERS = ("anthropic", "openai", "openai-chat", "google", "ollama")
JUDGE_PROVIDERS = ("typesafe", "system-one")

_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens."""

    input: float
    output: float


CAUTIOUS_PRICE = Price(15, 75)
"""For a hosted model whose price is not known. It is above nearly all, so a budget ends early, not late."""

PriceSource = Literal["own", "list", "local", "cautious"]
PRICE_WORDS: dict[PriceSource, str] = {
    "own": "Budgets count the prices that were entered for it.",
    "list": "Budgets count its listed prices.",
    "local": "It is local, and counts as free.",
    "cautious": f"Its price is not known, so budgets count ${CAUTIOUS_PRICE.input:g} for a million tokens in "
    f"and ${CAUTIOUS_PRICE.output:g} out. Enter its prices under Settings.",
}


@dataclass(frozen=True)
class Connection:
    """With neither a key nor a base URL, the provider's variables in the environment give both."""

    key: str | None = field(default=None, repr=False)
    base_url: str | None = None
    price: Price | None = None
    """The owner's own."""
    variable: str | None = None
    """The variable that names the model, if one does."""

    @property
    def is_from_the_app(self) -> bool:
        return bool(self.key or self.base_url)


class Trial(Shape):
    """What one real call showed."""

    worked: list[str] = Field([], description="Of `answer` and `tool call`.")
    failure: str | None = None
    seconds: float = 0
    cost: float = 0


def provider_of(name: str) -> str:
    return name.partition(":")[0]


def can_search(name: str) -> bool:
    """Whether its provider has a web search."""
    return name.partition(":")[0] in ("anthropic", "google", "openai", "openai-responses")


def is_only_a_judge(name: str) -> bool:
    return provider_of(name) in JUDGE_PROVIDERS


def is_local(name: str, base_url: str | None) -> bool:
    """Whether the owner runs it. The address is only read, and never looked up."""
    host = urlsplit(base_url or "").hostname or ""
    try:
        is_private = not ip_address(host).is_global
    except ValueError:
        is_private = bool(host) and ("." not in host or host.endswith(_PRIVATE_ENDINGS))
    return is_private or provider_of(name) == "ollama"
