"""Holding a draft to its sentence: it may neither add to what was said nor leave any of it out."""

from collections.abc import Sequence

from wakeful.prose import listed
from wakeful.triggers.drafts import cues
from wakeful.triggers.drafts.draft import Draft, DraftClause
from wakeful.triggers.drafts.evidence import Evidence, Ungrounded, known_names
from wakeful.triggers.drafts.reading import Reading, happenings
from wakeful.triggers.drafts.watches import with_watches_near
from wakeful.triggers.grammar.lexicon import NUMBERS
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.wording import quoted

_Placed = tuple[DraftClause, Evidence]


def check_grounded(draft: Draft, text: str, inventory: Inventory) -> None:
    """Raises `Ungrounded`. The draft must be that of a valid rule."""
    if draft.runs_per_day != _daily_limit(text):
        raise Ungrounded("does not have the daily limit that you gave, if you gave one")
    inventory = with_watches_near(text, inventory)
    parts = list(happenings(cues.DAILY_LIMIT.sub(" ", text, count=1), known_names(inventory)))
    for part in parts:
        stated = " ".join(word for index, word in enumerate(part.words) if index not in part.topic)
        if beyond := cues.BEYOND_ONE_EVENT.search(stated.lower()):
            raise Ungrounded(f"cannot stand for {quoted(beyond[0])}")
    placed: dict[Reading, list[_Placed]] = {part: [] for part in parts}
    for clause in draft.when:
        part, evidence = _best_part(clause, parts, inventory)
        placed[part].append((clause, evidence))
    for part, clauses in placed.items():
        _check_covered(part, clauses)


def _daily_limit(text: str) -> int | None:
    said = cues.DAILY_LIMIT.search(text)
    if said is None:
        return None
    count = {"once": "one", "twice": "two"}[said["word"].lower()] if said["word"] else said["count"].lower()
    if count.isdecimal():
        return int(count)
    if count not in NUMBERS:
        raise Ungrounded(f"has no limit that fits {quoted(said[0])}")
    return NUMBERS[count]


def _best_part(
    clause: DraftClause, parts: Sequence[Reading], inventory: Inventory
) -> tuple[Reading, Evidence]:
    fitting, faults = [], []
    for part in parts:
        try:
            fitting.append((part, Evidence(clause, part, inventory)))
        except Ungrounded as fault:
            faults.append(fault)
    if not fitting:
        raise faults[0]
    return min(fitting, key=lambda fit: len(fit[0].words) - len(fit[1].used))


def _check_covered(part: Reading, placed: Sequence[_Placed]) -> None:
    used = {index for _, evidence in placed for index in evidence.used}
    if len(placed) > 1:
        joints = part.at(["or"]) - used
        if not joints or not all(_are_twins(placed[0][0], clause) for clause, _ in placed[1:]):
            raise Ungrounded("splits what you said into choices that you did not give")
        used |= joints
    if left := [quoted(word, 40) for index, word in enumerate(part.words) if index not in used]:
        raise Ungrounded(f"leaves out {listed(left[:5])}")


def _are_twins(one: DraftClause, other: DraftClause) -> bool:
    """`a French recipe or story` makes two clauses that differ in one thing. Neither may lose `French`."""
    mine, theirs = ([*clause.where, *filter(None, [clause.question])] for clause in (one, other))
    differences = sum(part not in theirs for part in mine) + (one.on != other.on)
    # Anything is either not French or not German.
    excludes = any(part.op == "is_not" and part not in other.where for part in one.where)
    is_alike = len(mine) == len(theirs) and bool(one.question) == bool(other.question)
    return is_alike and differences <= 1 and not excludes
