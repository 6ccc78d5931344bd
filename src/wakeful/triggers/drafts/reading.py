"""A sentence as evidence: which words it has, which are negated, and which are the matter of a question."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from wakeful.triggers.drafts import cues
from wakeful.triggers.grammar.notation import trigger_forms
from wakeful.triggers.grammar.typos import corrections
from wakeful.triggers.grammar.words import split_words

Span = range
"""The positions of the words of one phrase."""

_ENDING = re.compile(
    r"(?<=\w{3})(?<!^no[nt])(?<!^new)(?:ing|ed|e|(?<![su])s){1,4}\Z"
)  # Spares `note`, `news`.
_LONGEST_PHRASE = 8

VERBS = (
    *chain.from_iterable(kind.verbs for kind in cues.KINDS.values()),
    *chain.from_iterable(chain(cues.VALUES["action"].values(), cues.VALUES["outcome"].values())),
)
_SUBJECTS = (
    *("someone", "somebody", "anyone", "we"),
    *chain.from_iterable(kind.subjects for kind in cues.KINDS.values()),
    *chain.from_iterable(cues.VALUES["mimeType"].values()),
)


@lru_cache(maxsize=8192)
def stem(phrase: str) -> str:
    """`Blog posts`, `blogPost` and `blog_post` have one stem. It need not be a word."""
    joined = re.sub(r"[\s_-]", "", phrase.casefold())
    joined = re.sub(r"(?<=\w\w)ie[sd]\Z", "y", joined)
    return re.sub(r"(?<=\w\w)([^\W\d])\1\Z", r"\1", _ENDING.sub("", joined))


def words_of(text: str) -> list[str]:
    """What is in quotes is one word, and keeps them, so that it is never taken for a cue."""
    words = [f'"{one.text}"' if one.is_quoted else one.text for one in split_words(text) if one.key != "'s"]
    return [word for word, after in pairwise([*words, ""]) if (word, after.lower()) != (",", "or")]


def positions(spans: Iterable[Span]) -> set[int]:
    return set(chain.from_iterable(spans))


class Reading:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._spans: dict[str, list[Span]] = defaultdict(list)
        for start in range(len(words)):
            for stop in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                self._spans[stem("".join(words[start:stop]))].append(range(start, stop))
        self.fillers = {index for index, word in enumerate(words) if word.lower() in cues.FILLERS}
        """Compared whole, since `mad` has the stem of `made`."""
        self.negations = self._negations()
        """For each negated word, the words that negate it."""
        self.topic = self._topic()

    def find(self, phrases: Iterable[str]) -> list[Span]:
        found = {span for phrase in phrases for span in self._spans.get(stem(phrase), ())}
        return sorted(found, key=lambda span: (span.start, -len(span)))

    def at(self, phrases: Iterable[str]) -> set[int]:
        return positions(self.find(phrases))

    def stated(self, phrases: Iterable[str]) -> list[Span]:
        """Leaves out what is only talked about: `mentions a product` says nothing of products' changes."""
        return [span for span in self.find(phrases) if span.start not in self.topic]

    def _negations(self) -> dict[int, Span]:
        openers, auxiliaries, verbs = self.at(cues.OPENERS), self.at(cues.AUXILIARIES), self.at(VERBS)
        negated = {}
        for span in self.find(cues.NEGATIONS):
            word = self.words[span.start].lower()
            # `unless it is deleted` negates a whole clause; `except products is deleted` only a name.
            is_clause = word == "unless" or (word == "except" and span.stop in openers)
            for index in range(span.stop, span.stop + 1 if word == "non" else len(self.words)):
                has_begun = index > span.stop
                is_next_verb = has_begun and index in auxiliaries and index + 1 in verbs
                if (index in openers and (has_begun or not is_clause)) or (is_next_verb and not is_clause):
                    break
                negated[index] = span
        return negated

    def _topic(self) -> set[int]:
        ends, verbs = self.at((*cues.OPENERS, "unless", "except", "but")), self.at(VERBS)
        ends |= {index for index in self.at(cues.AUXILIARIES) if index + 1 in verbs}
        topic = set()
        for span in self.find(cues.TOPICS):
            for index in range(span.stop, len(self.words)):
                if index in ends:
                    break
                topic.add(index)
        return topic


def _mended(typed: Reading, names: Sequence[str]) -> Reading:
    """With slips of the finger put right, as the grammar would. The matter of a question stays as typed."""
    known = sorted({*trigger_forms().words, *" ".join(names).lower().split()})
    sound = typed.topic | typed.at((*known, *VERBS, *_SUBJECTS, *cues.TOPICS))
    words = list(typed.words)
    for index, word in enumerate(words):
        if index not in sound and word.islower() and len(meant := corrections(word, known)) == 1:
            words[index] = meant[0]
    return Reading(words)


def happenings(text: str, names: Sequence[str]) -> Iterator[Reading]:
    """`a recipe changes or the site is down` tells of two. `a recipe or a story changes` tells of one."""
    whole = _mended(Reading(words_of(text)), names)
    subjects, verbs = whole.at((*_SUBJECTS, *names)), whole.at((*VERBS, *cues.TOPICS)) - whole.at(["new"])
    openers, riders = whole.at(cues.OPENERS), whole.at((*cues.NEGATIONS, "and", "but", "only", "if"))
    start = 0
    for joint in sorted(whole.at(("or", ","))):
        is_or, rest = whole.words[joint] != ",", range(joint + 1, len(whole.words))
        subject = next((index for index in rest if index in subjects or index in verbs), len(whole.words))
        is_whole = subject in subjects and any(index > subject for index in verbs)
        is_new = (is_or and joint + 1 in openers) or (is_whole and joint + 1 not in riders)
        if is_new and verbs.intersection(range(start, joint)):
            yield Reading(whole.words[start:joint])
            start = joint + 1
    yield Reading(whole.words[start:])
