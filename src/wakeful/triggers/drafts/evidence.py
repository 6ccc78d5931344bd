"""The words of a sentence that bear out one clause of a draft."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import get_args

from wakeful.triggers.catalog import KINDS, Field, Known, field_at
from wakeful.triggers.compare import as_number
from wakeful.triggers.drafts import cues
from wakeful.triggers.drafts.draft import PATTERNS, DraftClause, DraftCondition, Op, stored_value, titles_of
from wakeful.triggers.drafts.reading import VERBS, Reading, Span, positions, words_of
from wakeful.triggers.drafts.watches import key_spans, watch_spans
from wakeful.triggers.grammar.lexicon import NUMBERS
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.locales import language_name
from wakeful.triggers.wording import quoted, spoken

_PLAIN_WORDS_ARE_VALUES = ("sourceBranch", "branch", "code")
_FARTHEST_BOUND = 6
_ADDRESS_OR_LOCALE = re.compile(r"[/*]|\.[a-z]|^[a-z]{2}-[A-Z]{2}$")
_COMPARISONS = tuple(chain(*cues.BEFORE_A_VALUE.values(), *cues.AFTER_A_VALUE.values()))


class Ungrounded(Exception):
    """Its message finishes `The model's rule …`."""


def known_names(inventory: Inventory) -> list[str]:
    return [title for part in get_args(Known) for title in titles_of(part, inventory).values()]


class Evidence:
    """Raises `Ungrounded` if the clause holds anything that these words do not say."""

    def __init__(self, clause: DraftClause, said: Reading, inventory: Inventory) -> None:
        self._clause, self._said, self._inventory = clause, said, inventory
        self._kind, self._cues = KINDS[clause.on], cues.KINDS[clause.on]
        fields = chain(*inventory.content_types.values(), *inventory.forms.values())
        self._field_words = said.at(map(spoken, set(fields)))
        self.used = said.fillers | positions(said.stated(chain(*self._cues)))
        """The positions of the words that the clause accounts for."""
        self._check_kind()
        for condition in clause.where:
            self._use_condition(condition)
        if clause.question:
            self._use_question(clause.question)

    def _check_kind(self) -> None:
        fields = [one.field for one in self._clause.where if one.op != "is_not"]
        is_named = {"contentType", "routineId", "watchId", "formId", "mimeType", "paths"}.intersection(fields)
        # `the recipe schema` and `the contact form` name the same things as events about their entries do.
        has_subject = self._said.stated(self._cues.subjects) or (
            is_named and not self._kind.changes_inventory
        )
        is_implied = self._clause.on in ("content.changed", "form.submitted", "external.changed")
        has_verb = self._said.stated(self._cues.verbs) or {"action", "outcome"}.intersection(fields)
        if not has_subject or not (has_verb or (is_implied and self._clause.where)):
            raise Ungrounded(f"waits until {self._kind.subject} {self._kind.happens}, which you did not say")

    def _use_condition(self, condition: DraftCondition) -> None:
        field, rest = field_at(self._kind, condition.field)
        alike = [one for one in self._clause.where if (one.field, one.op) == (condition.field, condition.op)]
        if len(alike) > 1 and condition.op == "is":
            raise Ungrounded(f"asks for {condition.field} to be two things at once")
        spans = sorted((self._use_value(value, condition, field) for value in condition.values), key=min)
        for one, other in pairwise(spans):
            self._use_joint(
                range(one.stop, other.start), may_be_and=bool(field.names) or condition.op == "is_not"
            )
        if field.type == "changes":
            self._use_compared_key(rest, spans[0])
        elif rest or field.type in ("count", "text"):
            self._use_field(condition, rest or condition.field, spans[0])
        if condition.field in cues.KEY_LISTS:
            if not (verbs := self._said.stated(cues.KEY_LISTS[condition.field])):
                raise Ungrounded(f"has {condition.field}, which you did not say")
            self.used |= positions(verbs)
        if condition.field == "action":
            self.used |= self._said.at(["new"])  # `a new post is published`
        if condition.field == "changedFields" and not self._said.stated(cues.CHANGES):
            raise Ungrounded(f"waits for {quoted(condition.values[0])} to change, which you did not say")

    def _use_value(self, value: str, condition: DraftCondition, field: Field) -> Span:
        spans = list(self._mentions(value, condition, field))
        fitting = []
        for span in spans:
            op, words = self._comparison(span)
            if op == condition.op:
                self.used |= {*span, *words}
                fitting.append(span)
        if fitting:
            self.used |= self._said.at(cues.MOVES if as_number(value) is not None else ())
            return fitting[-1]
        if spans:
            raise Ungrounded(f"does not treat {quoted(value)} as you said")
        raise Ungrounded(f"has {quoted(value)} for {condition.field}, which you did not say")

    def _mentions(self, value: str, condition: DraftCondition, field: Field) -> Iterator[Span]:
        said = self._said
        stored = stored_value(value, condition.field, field, self._inventory)
        if phrases := cues.VALUES.get(condition.field, {}).get(stored):
            yield from said.stated(phrases)
        elif field.names == "watch":
            yield from watch_spans(stored, self._clause, said, self._inventory)
        elif condition.field in cues.KEY_LISTS:
            yield from key_spans(value, self._clause, said, self._inventory)
        elif field.names:
            yield from self._whole_names(said.stated(self._names_for(stored, field.names)))
        elif condition.field == "changedFields":
            yield from said.stated([value])
        elif (number := as_number(value)) is not None:
            for index, word in enumerate(said.words):
                written = NUMBERS.get(word.lower(), as_number(word))
                if written == number and index not in said.topic:
                    yield range(index, index + 1)
        else:
            yield from self._literals(value, condition)

    def _names_for(self, name: str, part: Known) -> list[str]:
        titles = titles_of(part, self._inventory)
        if part == "locale":
            return [language_name(name), *([] if name in cues.FILLERS else [name])]
        if part == "routine":
            return [titles.get(name, name)]
        others = {word for key, title in titles.items() if key != name for word in title.split()}
        # `post` will do for a blog post, unless there is a job post too.
        return [name, *(word for word in spoken(name).split() if name in titles and word not in others)]

    def _whole_names(self, spans: Iterable[Span]) -> Iterator[Span]:
        """`French` is not said by `Canadian French`."""
        known = self._said.find(known_names(self._inventory))
        return (span for span in spans if not any(set(span) < set(longer) for longer in known))

    def _literals(self, value: str, condition: DraftCondition) -> Iterator[Span]:
        """Text is matched to the letter, so `the message is angry` must not become a value."""
        is_plain = value.isalpha() and value.islower() and condition.field not in _PLAIN_WORDS_ARE_VALUES
        if (condition.field == "paths" and "://" in value) or not any(map(str.isalnum, value)):
            return
        taken = self.used | self._said.topic | self._said.at(cues.NEGATIONS)
        wanted = value.removesuffix("/**").rstrip("/") if condition.field == "paths" else value
        words, length = self._said.words, len(value.split())
        for index, word in enumerate(words):
            if word == f'"{value}"':
                if condition.op in PATTERNS or index not in self._said.topic:
                    yield range(index, index + 1)
            elif not is_plain and index not in taken:
                typed = " ".join(words[index : index + length])
                if typed == value or typed.rstrip("/") == wanted:
                    yield range(index, index + length)

    def _comparison(self, value: Span) -> tuple[Op | None, set[int]]:
        """How the sentence compares with this value, and the words that say so."""
        op: Op = "is"
        words: set[int] = set()
        is_path = "/" in self._said.words[value.start]  # `under src/`
        for cue, phrases in chain(cues.BEFORE_A_VALUE.items(), cues.AFTER_A_VALUE.items()):
            for span in self._said.find(phrases):
                is_beside = (
                    span.start == value.stop
                    if phrases is cues.AFTER_A_VALUE.get(cue)
                    else span.stop == value.start
                )
                if is_beside and not (is_path and cue == "under"):
                    op, words = cue, set(span)
        negation = self._said.negations.get(value.start)
        return (cues.OPPOSITES.get(op), words.union(negation)) if negation else (op, words)

    def _use_joint(self, between: Span, *, may_be_and: bool) -> None:
        """Values are choices only where the sentence lists them side by side."""
        joints = self._said.at(("or", "nor", ",", "and") if may_be_and else ("or", ",")).intersection(between)
        allowed = joints | self._said.fillers | self._said.at((*self._cues.subjects, *self._cues.others))
        if not joints or not allowed.issuperset(between):
            raise Ungrounded("joins things that you did not list together")
        self.used |= joints

    def _use_compared_key(self, path: str, value: Span) -> None:
        key, _, side = path.rpartition(".")
        spans = key_spans(key, self._clause, self._said, self._inventory)
        before = [span for span in spans if span.stop <= value.start]
        # Only a few plain words may lie between the two, or the bound may be another value's.
        if side != "after" or "[*]" in key or not before or value.start - before[-1].stop > _FARTHEST_BOUND:
            raise Ungrounded(f"looks at {quoted(key)}, which you did not say")
        self.used.update(before[-1])

    def _use_field(self, condition: DraftCondition, name: str, value: Span) -> None:
        spans = self._said.stated([name, name.replace(".", " ")])
        if not spans:
            raise Ungrounded(f"looks at {quoted(name)}, which you did not say")
        span = min(spans, key=lambda span: abs(span.start - value.start))
        if self._field_words.intersection(range(span.stop, value.start)) or (
            span.start > value.stop and any(index < value.start for index in self._field_words)
        ):
            raise Ungrounded(f"ties {quoted(condition.values[0])} to the wrong field")
        after = next((i for i in range(span.stop, value.start) if i not in self._said.fillers), None)
        watched = any(one.field == "changedFields" and name in one.values for one in self._clause.where)
        if after in self._said.at(cues.CHANGES) and condition.field.startswith("entry.") and not watched:
            raise Ungrounded(f"leaves out that {quoted(name)} must change")
        self.used.update(span)

    def _use_question(self, question: str) -> None:
        said, asked = self._said, Reading(words_of(question))
        if self._clause.on in cues.NOTHING_TO_READ or 0 not in asked.at(cues.QUESTION_STARTS):
            raise Ungrounded("asks a question that the judge cannot answer with yes or no")
        free = (*cues.FILLERS, *cues.ASKING, *cues.TOPICS, *cues.NEGATIONS, *chain(*self._cues))
        echoed = asked.at((*said.words, *free, *self._names_in_conditions()))
        for index, word in enumerate(asked.words):
            if index not in echoed:
                raise Ungrounded(f"asks about {quoted(word)}, which you did not say")
        repeated = said.at(asked.words) - self._left_to_code()
        matter = repeated - said.at((*free, *_COMPARISONS, "or")) - self.used
        matter -= {i for i in matter - said.topic if i in self._field_words or as_number(said.words[i])}
        if not matter:
            raise Ungrounded("asks a question that needs no judge")
        negations = {said.negations[index] for index in matter if index in said.negations}
        if len(negations) != len(asked.find(cues.NEGATIONS)):
            raise Ungrounded("asks the opposite of what you said")
        self.used |= (repeated - said.at(cues.NEGATIONS)) | positions(negations)
        self.used |= said.at((*cues.TOPICS, *cues.ASKING))

    def _left_to_code(self) -> set[int]:
        """Words that must not hide in a question: what happened, and to which thing."""
        said = self._said
        media = chain(*cues.VALUES["mimeType"].values()) if "mimeType" in self._kind.fields else ()
        names = (*known_names(self._inventory), *cues.KINDS["schema.changed"].subjects, *media)
        words = said.at((*VERBS, *cues.MOVES, *names))
        words |= {index for index, word in enumerate(said.words) if _ADDRESS_OR_LOCALE.search(word)}
        words |= self._field_words & {span.start - 1 for span in said.find(cues.CHANGES)}
        words |= {span.start - 1 for span in said.find(("form", "branch"))}  # `the booking form`
        return words - said.topic

    def _names_in_conditions(self) -> Iterator[str]:
        for condition in self._clause.where:
            yield from map(spoken, condition.values)
