"""A new spec for a redesigned page, which reads the same values under the same keys."""

from dataclasses import dataclass

from wakeful.errors import Invalid
from wakeful.fetch.responses import Response
from wakeful.watcher.proposing.lost.likeness import Verdict, verdict
from wakeful.watcher.proposing.lost.omissions import omits
from wakeful.watcher.proposing.lost.rewrites import rewrites
from wakeful.watcher.proposing.proposals import Repair, preview, revised, tried
from wakeful.watcher.reading.readings import Reading, Unreadable
from wakeful.watcher.reading.spec import Rows, Spec

_MOST_OPTIONS = 4
_CLEAR_LEAD = 0.05


@dataclass(frozen=True)
class _Trial:
    repair: Repair
    verdict: Verdict
    sure: bool


def repair_by_code(response: Response, spec: Spec, baseline: Reading) -> Repair | None:
    """`None` unless one repair is beyond doubt, since a wrong one is worse than none."""
    trials = _trials(response, spec, baseline)
    if not trials or not trials[0].sure:
        return None
    best, *others = trials
    close = any(other.sure and best.verdict.score - other.verdict.score < _CLEAR_LEAD for other in others)
    return None if close else best.repair


def repair_options(response: Response, spec: Spec, baseline: Reading) -> list[Repair]:
    """The plausible ones, best first. Each works on the page."""
    return [trial.repair for trial in _trials(response, spec, baseline)[:_MOST_OPTIONS]]


def _trials(response: Response, spec: Spec, baseline: Reading) -> list[_Trial]:
    trials = []
    try:
        for rewrite in rewrites(response, spec, baseline):
            new = revised(spec, select=rewrite.select, extract=rewrite.extract, ignore=rewrite.ignore)
            reading = tried(response, new) if new.to_json() != spec.to_json() else None
            if (
                reading
                and (found := verdict(baseline, reading, new)).plausible
                and not omits(baseline, reading, new)
            ):
                repair = Repair(spec=new, told=_told(spec, new), **preview(reading))
                trials.append(_Trial(repair, found, found.sure and rewrite.sure))
    except (Unreadable, Invalid):
        return []
    trials.sort(key=lambda trial: (not trial.sure, -trial.verdict.score))
    distinct: dict[str, _Trial] = {}
    for trial in trials:
        distinct.setdefault(repr(trial.repair.values or trial.repair.lines), trial)
    return list(distinct.values())


def _told(old: Spec, new: Spec) -> list[str]:
    before, after = _selectors(old), _selectors(new)
    told = [
        f"{role} is now {after[role]}, in place of {was}."
        for role, was in before.items()
        if after[role] != was
    ]
    return told + [f"`{entry}` is now ignored too." for entry in new.ignore if entry not in old.ignore]


def _selectors(spec: Spec) -> dict[str, str]:
    """By what a person would call each."""
    found = {"The watched part": f"`{spec.select}`" if spec.select else "the main content"}
    for name, wanted in spec.extract.items():
        if isinstance(wanted, Rows):
            found[f"Each row of `{name}`"] = f"`{wanted.each}`"
            found |= {f"The `{field}` of `{name}`": f"`{one}`" for field, one in wanted.fields.items()}
        else:
            found[f"The value `{name}`"] = f"`{wanted}`"
    return found
