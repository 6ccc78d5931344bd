"""From a model's name to the model, and from a provider's error to words."""

import os
from typing import cast

from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model

from wakeful.errors import Invalid
from wakeful.prose import clipped

os.environ["PYDANTIC_AI_NO_BANNER"] = "1"
os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"


def open_model(name: str, variable: str = "WAKEFUL_MODEL") -> Model:
    """Contacts no one: a wrong key shows only at the first call."""
    try:
        model = infer_model(name)
    except (exceptions.UserError, ValueError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise Invalid(f"The model {name!r} cannot be used. {cause}", field=variable) from None
    # Otherwise a stream that is cut between two chunks would pass for a whole answer.
    cast(dict[str, object], model.profile)["openai_chat_streaming_requires_finish_reason"] = True
    return model


def failure_in_words(error: exceptions.AgentRunError, model: Model, variable: str = "WAKEFUL_MODEL") -> str:
    """The first sentence names the cause, and is the same each time that cause recurs."""
    name = model.model_id
    match error:
        case exceptions.ModelAuthenticationError():
            # The provider's own words are left out, since some quote the key.
            return (
                f"The provider of {name} refused the key. Correct its API key variable, and restart Wakeful."
            )
        case exceptions.ModelNotFoundError():
            return f"The provider has no model called {name}. Correct {variable}, and restart Wakeful."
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
            return f"The model {name} gave no usable answer. {_quotable(error.message)}"
        case _:
            return f"The provider of {name} refused the request. It said: {_quotable(error.message)}"


def _quotable(message: str) -> str:
    """A provider's words, which may echo the request, without the keys that its client could have sent."""
    for variable, key in os.environ.items():
        # A local server takes any key, and blanking one as short as "x" would only garble the words.
        if variable.endswith(("_API_KEY", "_AUTH_TOKEN")) and len(key.strip()) >= 8:
            message = message.replace(key.strip(), "[the key]")
    return clipped(" ".join(message.split()), 300)
