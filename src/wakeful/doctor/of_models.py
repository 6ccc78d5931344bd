"""The model, the judge and their prices."""

from collections.abc import Sequence

from wakeful.doctor.diagnoses import Diagnosis, fault, off, ok, warning
from wakeful.errors import WakefulError
from wakeful.models.connections import PRICE_WORDS
from wakeful.projects.models import Models


async def examine_models(models: Models, of_agents: Sequence[str]) -> list[Diagnosis]:
    """Only the default and the judge are called, so that a long list costs nothing."""
    called = [models.name_for(), models.judge_name()]
    names = [*called, *(row.name for row in models.stored), *of_agents]
    found = [await _default(models), await _judge(models)]
    for name in dict.fromkeys(filter(None, names)):
        try:
            source = (await models.connect(name)).price_source
        except WakefulError as error:
            found += [] if name in called else [fault("Model", str(error))]
        else:
            found.append((warning if source == "cautious" else ok)("Price", f"{name}: {PRICE_WORDS[source]}"))
    return found


async def _default(models: Models) -> Diagnosis:
    if (name := models.name_for()) is None:
        return off(
            "Model", "None is set. Add one under Settings, or set WAKEFUL_MODEL. Checks run without one."
        )
    trial = await models.try_out(name)
    if trial.failure:
        return fault("Model", trial.failure)
    if "tool call" not in trial.worked:
        return fault("Model", f"{name} can only be the judge. Name it in WAKEFUL_JUDGE instead.")
    return ok("Model", f"{name} called a tool in {trial.seconds:g} s.")


async def _judge(models: Models) -> Diagnosis:
    if (name := models.judge_name()) is None:
        return off("Judge", "None is set, so a trigger's question is always unsure.")
    if name == models.name_for():
        return off("Judge", "None is set, so the model judges.")
    trial = await models.try_out(name, as_judge=True)
    return (
        fault("Judge", trial.failure)
        if trial.failure
        else ok("Judge", f"{name} answered in {trial.seconds:g} s.")
    )
