"""A back end of the judge: a chat model picks one of five answers for each question."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model
from pydantic_ai import Agent, ModelSettings, NativeOutput, ToolOutput
from pydantic_ai.usage import RunUsage

from wakeful.models.by_logprobs import may_have_logprobs
from wakeful.models.judge_prompt import instructions_for, message_for
from wakeful.models.priced import PricedModel
from wakeful.models.questions import Question

# Room to think first, and a bound on what one answer can cost.
_MAX_TOKENS = 4096

# Words, not a number: asked for a number, a model may give its confidence in a no, which reads as a yes.
_Answer = Literal["yes", "probably yes", "cannot tell", "probably no", "no"]
_PROBABILITIES: dict[_Answer, float] = {
    "yes": 0.95,
    "probably yes": 0.75,
    "cannot tell": 0.5,
    "probably no": 0.25,
    "no": 0.05,
}


async def by_structure(
    model: PricedModel, text: str, questions: Sequence[Question], settings: ModelSettings, usage: RunUsage
) -> list[float | None]:
    fields: dict[str, Any] = {
        f"answer_{number}": (_Answer, Field(description=question.question))
        for number, question in enumerate(questions, 1)
    }
    answers: type[BaseModel] = create_model("answers", **fields)
    # A small model keeps to a schema that the server enforces, where it would fumble a tool call.
    output = (
        NativeOutput(answers) if model.profile.get("supports_json_schema_output") else ToolOutput(answers)
    )
    agent = Agent(
        model, name="judge", instructions=instructions_for(questions), output_type=output, retries=0
    )
    ours = ModelSettings(max_tokens=_MAX_TOKENS)
    if may_have_logprobs(model):  # Of the other models, many refuse a temperature too.
        ours["temperature"] = 0
    result = await agent.run(message_for(text, questions), model_settings=settings | ours, usage=usage)
    return [_PROBABILITIES[getattr(result.output, name)] for name in fields]
