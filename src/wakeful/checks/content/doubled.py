"""A word that was typed twice."""

from collections.abc import Iterator
from itertools import compress, count
from operator import eq

from wakeful.checks.content.sentences import sentence_at


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Most others repeat a word for a plural or for stress.
_LANGUAGES = frozenset({"en", "fr", "de", "es", "pt", "it", "nl", "sv", "da", "no"})
_MAY_REPEAT = _words(
    "had that do her very really so no yes many much long far big bye ha ho blah bla knock chop tut hush win "
    "cha boo choo night there now well again more never ever mahi cous yo nous vous faire très die der das "
    "den dem sie sehr dat je ze zijn het er aan om det så var muy como para se piano via poco molto"
)
_MAY_REPEAT_IN = {"fr": _words("en a"), "nl": _words("is in op van voor"), "de": _words("ist an auf zu")}
_ALSO_ENGLISH = _words("a an in is")
_PARTICLES = _words("in on up out off")
_PHRASAL_VERBS = ("log", "sign", "check", "opt", "plug", "turn", "switch", "built", "fill", "pass", "go")
# Beside code, a word often names a thing of its own kind, as in "the type type".
_NEVER_NAMES = _words(
    "the a an of to is are be for with in on by it will can and this you we when from "
    "le la les de des du un une et est dans pour und ist ein eine mit zu el los las del que en"
)
_LEAST_WORDS = 4


def doubled_words(prose: str, shows_code: bool) -> Iterator[tuple[str, str]]:
    """The first in each block, with its sentence. `prose` has a line for each block."""
    for line in prose.splitlines():
        words = line.lower().split(" ")
        if len(words) >= _LEAST_WORDS and (repeat := _first_repeat(line, words, shows_code)):
            word, start = repeat
            yield word, sentence_at(line, start, start + 1)


def is_a_slip(word: str, sentence: str, language: str) -> bool:
    if not language:
        may_be_foreign = word not in _ALSO_ENGLISH and any(word in some for some in _MAY_REPEAT_IN.values())
        return not may_be_foreign and all(letter.isascii() for letter in sentence if letter.isalpha())
    return language in _LANGUAGES and word not in _MAY_REPEAT_IN.get(language, ())


def _first_repeat(line: str, lowered: list[str], shows_code: bool) -> tuple[str, int] | None:
    bare = [word.rstrip(".,;:!?") for word in lowered[1:]]
    places = list(compress(count(), map(eq, lowered, bare)))
    words = line.split(" ") if places else []
    for place in places:
        word, before = lowered[place], lowered[place - 1] if place else ""
        if (
            word in _MAY_REPEAT
            or not word.isalpha()
            or word == before
            or bare[place + 1 : place + 2] == [word]
        ):
            continue
        if word not in _NEVER_NAMES and (shows_code or len(word) == 1):
            continue
        if (word in _PARTICLES and before.startswith(_PHRASAL_VERBS)) or (
            word == "is" and before in ("it", "for")
        ):
            continue
        # A capital makes a name, as in "Bora Bora" and "give Will will power", unless it starts a sentence.
        starts = not before or before.endswith((".", "!", "?"))
        if words[place + 1].islower() and (
            words[place].islower() or (starts and words[place][1:] == word[1:])
        ):
            return word, sum(map(len, words[:place])) + place
    return None
