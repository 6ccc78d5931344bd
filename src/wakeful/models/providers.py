"""From a model's name to the model, and from a provider's error to words."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class

from wakeful.errors import Invalid
from wakeful.models.connections import Connection
from wakeful.models.priced import PricedModel
from wakeful.prose import clipped

os.environ["PYDANTIC_AI_NO_BANNER"] = "1"
os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"

_ENVIRONMENT = Connection()
# Given no key, a provider's client would take the environment's, and send it to the app's base URL.
_NO_KEY = "no-key"
_HEADER_VARIABLES = {
    "anthropic": "ANTHROPIC_CUSTOM_HEADERS",
    **dict.fromkeys(["openai", "openai-chat", "ollama"], "OPENAI_CUSTOM_HEADERS"),
}


def open_model(name: str, connection: Connection = _ENVIRONMENT) -> PricedModel:
    """Contacts no one: a wrong key shows only at the first call."""
    try:
        model = infer_model(
            name, partial(_provider, connection) if connection.is_from_the_app else infer_provider
        )
    except (exceptions.UserError, ValueError, ImportError) as error:
        raise Invalid(
            f"The model {name!r} cannot be used. {_cause(error, connection)}", field=connection.variable or ""
        ) from None
    # Otherwise a stream that is cut between two chunks would pass for a whole answer.
    cast(dict[str, object], model.profile)["openai_chat_streaming_requires_finish_reason"] = True
    return PricedModel(model, name, connection)


def _provider(connection: Connection, name: str) -> Provider[Any]:
    # These clients add the variable's headers to each request, and a gateway's key is often among them.
    variable = _HEADER_VARIABLES.get(name)
    if connection.base_url and variable and os.environ.get(variable):
        raise ValueError(f"{variable} would be sent to its base URL. Unset that, or remove the base URL.")
    build: Callable[..., Provider[Any]] = infer_provider_class(name)
    return build(api_key=connection.key or _NO_KEY, base_url=connection.base_url)


def _cause(error: Exception, connection: Connection) -> str:
    """pydantic-ai's advice for what is missing is meant for programmers."""
    if missing := re.search(r"Set the `(\w+)` environment variable", str(error)):
        what = "base URL" if missing[1].endswith("_URL") else "key"
        in_app = "" if connection.variable else f", or give it a {what} under Settings"
        return f"It has no {what}. Set {missing[1]}{in_app}."
    return _quotable(str(error).splitlines()[0], connection)


def failure_in_words(error: exceptions.AgentRunError, model: Model) -> str:
    """The first sentence names the cause, and is the same each time that cause recurs."""
    name, connection = (
        (model.name, model.connection) if isinstance(model, PricedModel) else (model.model_id, _ENVIRONMENT)
    )
    match error:
        case exceptions.ModelAuthenticationError():
            # The provider's own words are left out, since some quote the key.
            remedy = (
                "Correct it"
                if connection.is_from_the_app
                else "Correct its API key variable, or add the model with a key"
            )
            return f"The provider of {name} refused the key. {remedy} under Settings."
        case exceptions.ModelNotFoundError():
            wrong = connection.variable or "its name or its base URL"
            return f"The provider has no model called {name}. Correct {wrong}."
        case exceptions.ModelQuotaExceededError():
            return f"The account for {name} is out of credit or quota. Top it up with the provider."
        case exceptions.ModelRateLimitError():
            return f"The provider of {name} kept asking us to slow down. Try again later."
        case exceptions.ModelTimeoutError():
            return f"The provider of {name} stopped answering. Try again, or raise WAKEFUL_MODEL_SECONDS."
        case exceptions.ModelConnectionError(phase="read") | exceptions.ModelConnectionError(in_stream=True):
            return f"The answer of {name} kept breaking off. Try again later."
        case exceptions.ModelConnectionError():
            return f"The provider of {name} could not be reached. Check that it is up, and its base URL."
        case exceptions.ModelServerError() | exceptions.ModelUnavailableError():
            return f"The provider of {name} kept answering with errors of its own. Try again later."
        case exceptions.ModelContextWindowExceededError():
            return (
                f"There was more text than {name} can take. Shorten the instructions, or use a larger model."
            )
        case exceptions.UnexpectedModelBehavior():
            return f"The model {name} gave no usable answer. {_quotable(error.message, connection)}"
        case _:
            return (
                f"The provider of {name} refused the request. It said: {_quotable(error.message, connection)}"
            )


def _quotable(message: str, connection: Connection) -> str:
    """A provider's words, which may echo the request, without the keys that its client could have sent."""
    keys = [key.strip() for name, key in os.environ.items() if name.endswith(("_API_KEY", "_AUTH_TOKEN"))]
    for key in (*keys, connection.key or ""):
        # A local server takes any key, and blanking one as short as "x" would only garble the words.
        if len(key) >= 8:
            message = message.replace(key, "[the key]")
    return clipped(" ".join(message.split()), 300)
