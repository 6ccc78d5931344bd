"""The items of a batch that only the judge can decide, and what its answers make of each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wakeful.models.questions import Question
from wakeful.routines.answers import Heard, answer_id, heard, load_answers
from wakeful.routines.items import events_by_seq
from wakeful.store.transactions import Reader
from wakeful.triggers.entries import merge_item
from wakeful.triggers.judging import judged_text
from wakeful.triggers.match import Verdict
from wakeful.triggers.rules import Judge, Rule

JUDGED_PER_BATCH = 50


class Gathered(NamedTuple):
    """A match in a batch."""

    event_seq: int
    item: str
    to_judge: Sequence[int] | None


@dataclass(frozen=True)
class Case:
    item: str
    text: str
    answered: Sequence[Heard]
    unanswered: Sequence[Question]

    @property
    def verdict(self) -> Verdict:
        """The item is dropped only if every question was answered, and each with no."""
        verdicts = {answer.verdict for answer in self.answered}
        if "matched" in verdicts:
            return "matched"
        return "unsure" if self.unanswered or "unsure" in verdicts else "unmatched"


def load_cases(db: Reader, project_id: str, model: str, rule: Rule, batch: Iterable[Gathered]) -> list[Case]:
    """The latest items that no clause matches without a question, with the answers that are stored."""
    by_item = defaultdict(list)
    for one in sorted(batch):
        by_item[one.item].append(one)
    doubtful = [matches for matches in by_item.values() if all(one.to_judge for one in matches)]
    latest = sorted(doubtful, key=lambda matches: matches[-1].event_seq)[-JUDGED_PER_BATCH:]
    events = events_by_seq(db, [one.event_seq for matches in latest for one in matches])

    asked = []
    for matches in latest:
        text = judged_text(merge_item([events[one.event_seq] for one in matches]))
        places = sorted({place for one in matches for place in one.to_judge or ()})
        judges = [judge for place in places if (judge := rule.when[place].judge)]
        ids = {judge: answer_id(project_id, model, _question(judge), text) for judge in judges}
        asked.append((matches[0].item, text, ids))
    known = load_answers(db, [id for _, _, ids in asked for id in ids.values()])
    return [
        Case(
            item,
            text,
            answered=[heard(known[id], judge.matched_from) for judge, id in ids.items() if id in known],
            unanswered=list(dict.fromkeys(_question(judge) for judge, id in ids.items() if id not in known)),
        )
        for item, text, ids in asked
    ]


def _question(judge: Judge) -> Question:
    return Question(judge.question, judge.guidance or "")
