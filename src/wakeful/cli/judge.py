"""`wakeful judge eval`: score the judge on a file of cases, or on people's marks."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from wakeful.cli.options import Data, ProjectName, Token, Url
from wakeful.errors import Invalid, WakefulError
from wakeful.prose import counted

if TYPE_CHECKING:
    from wakeful.models.cases import Case
    from wakeful.models.judge import Judge
    from wakeful.models.questions import Judgement
    from wakeful.settings import Settings
    from wakeful.triggers.scoring import Score

judge = Typer(help="The model that answers a trigger's question.", no_args_is_help=True)

# A judge that fails this often before its first answer is not set up, and each try may take its whole time.
_FAILURES_TO_GIVE_UP = 5


@judge.command("eval")
def evaluate(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]",
            help="JSON Lines of question, guidance, text and answer. Without it, people's marks are scored.",
        ),
    ] = None,
    judge_name: Annotated[
        str | None, Option("--judge", metavar="NAME", help="The judge, such as typesafe:jev-latest.")
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model to ask if no judge is set.")] = None,
    judge_seconds: Annotated[float | None, Option(metavar="N", help="The time limit for each case.")] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="T", help="The probability from which a case is matched: 0.7 by default."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the score as JSON.")] = False,
    project: ProjectName = None,
    data: Data = None,
    url: Url = None,
    token: Token = None,
) -> None:
    """Score the judge: AUC, missed-yes and unsure rates, and a suggested threshold."""
    from wakeful.settings import Settings

    settings = Settings.load(
        judge=judge_name, model=model, judge_seconds=judge_seconds, data=data, url=url, token=token
    )
    if file:
        _score_file(file, settings, threshold, as_json)
    elif (judge_name, model, judge_seconds, threshold) == (None,) * 4:
        _score_marks(settings, project, as_json)
    else:
        raise Invalid(
            "--judge, --model, --judge-seconds and --threshold need a FILE of cases. "
            "Name one, or leave them out to score people's marks."
        )


def print_score(model_id: str, score: "Score") -> None:
    from wakeful.triggers.scoring import FEWEST_TO_SUGGEST

    rows = {
        "AUC": "none: it needs an answered case of each kind" if score.auc is None else f"{score.auc:.3f}",
        "Missed yes": f"{score.missed_yes:.1%} of the yes cases would start no run",
        "Unsure": f"{score.unsure:.1%} of all cases would start a run that checks first",
        "False starts": f"{score.false_starts:.1%} of the no cases would count as matched",
        "Unanswered": f"{score.unanswered:,}" + (", counted as unsure" if score.unanswered else ""),
        "Suggested threshold": score.suggested_threshold
        or f"none: it needs {FEWEST_TO_SUGGEST} answered cases of each kind",
    }
    print(f"{model_id} on {counted(score.count, 'case')} ({score.yes:,} yes, {score.no:,} no)")
    for name, value in rows.items():
        print(f"  {name:<21}{value}")


def _score_marks(settings: "Settings", project: str | None, as_json: bool) -> None:
    from wakeful.cli.client import Client
    from wakeful.triggers.scoring import Score

    client = Client.find(settings)
    answer = client.call("GET", f"/projects/{client.project_id(project)}/judge/scores")
    if as_json:
        print(json.dumps(answer))
        return
    if not answer["items"]:
        print(
            "Nothing is marked yet. Mark the judge's answers right or wrong on a run's page, or name a FILE."
        )
    for item in answer["items"]:
        print_score(item["model"], Score.parse(item["score"]))


def _score_file(file: Path, settings: "Settings", threshold: float | None, as_json: bool) -> None:
    from wakeful.models.cases import read_cases
    from wakeful.triggers.rules import DEFAULT_THRESHOLD
    from wakeful.triggers.scoring import score

    if threshold is not None and not 0 < threshold <= 1:
        raise Invalid("This must be above 0 and at most 1, such as 0.7.", field="--threshold")
    cases = read_cases(file)

    import uvloop

    from wakeful.models.judge import open_judge

    asked = open_judge(settings)
    if asked is None:
        raise WakefulError("No judge is set. Name one with --judge, WAKEFUL_JUDGE or WAKEFUL_MODEL.")
    judgements = uvloop.run(_ask_each(asked, cases))
    probabilities = [judgement.probabilities[0] for judgement in judgements]
    result = score(
        [(probability, case.answer) for probability, case in zip(probabilities, cases, strict=True)],
        threshold or DEFAULT_THRESHOLD,
    )
    cost = sum(judgement.cost for judgement in judgements)
    for failure in dict.fromkeys(judgement.failure for judgement in judgements if judgement.failure):
        print(f"wakeful: {failure}", file=sys.stderr)
    if as_json:
        whole = {
            "model": asked.model_id,
            "score": result.to_json(),
            "cost": cost,
            "probabilities": probabilities,
        }
        print(json.dumps(whole))
        return
    print_score(asked.model_id, result)
    if cost:
        print(f"The calls cost ${cost:.4f}.")


async def _ask_each(asked: "Judge", cases: "list[Case]") -> "list[Judgement]":
    """One at a time: a local model would queue the others, and their time would run out in the queue."""
    from rich.console import Console
    from rich.progress import track

    from wakeful.triggers.judging import cut_to_size

    judgements = []
    for case in track(
        cases, "Judging", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ):
        judgements.append(await asked.ask(cut_to_size(case.text), [case.question]))
        is_time_to_tell = len(judgements) == min(_FAILURES_TO_GIVE_UP, len(cases))
        if is_time_to_tell and all(judgement.failure for judgement in judgements):
            tried = counted(len(judgements), "try", "tries")
            raise WakefulError(f"The judge answered nothing in {tried}. {judgements[-1].failure}")
    return judgements
