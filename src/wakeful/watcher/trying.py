"""Trying specs on a sampled page, as it runs in a worker process."""

from collections.abc import Sequence

from wakeful.fetch.responses import Response
from wakeful.watcher.examining import has_scripts
from wakeful.watcher.proposing.noise import learn_noise
from wakeful.watcher.proposing.proposals import Candidate, preview
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.readings import Missing, NeedsScripts, Unreadable
from wakeful.watcher.reading.spec import Spec


def lacks_content(response: Response, spec: Spec) -> bool:
    try:
        read(response, spec)
    except (Missing, NeedsScripts):
        return has_scripts(response)
    except Unreadable:
        return False
    return False


def as_candidate(response: Response, spec: Spec, label: str) -> Candidate:
    """Raises what `read` does, so that a person learns why their spec does not work."""
    reading = read(response, spec)
    return Candidate(spec=spec, label=label, name=reading.title, **preview(reading))


def quietened(first: Response, second: Response, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Each with what differed between two fetches added to its `ignore`."""
    return [one.model_copy(update={"spec": learn_noise(first, second, one.spec)}) for one in candidates]
