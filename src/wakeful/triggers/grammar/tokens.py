"""What each run of words could be: a word of the grammar, a name, a number, a path."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product, takewhile

from wakeful.triggers.catalog import KINDS
from wakeful.triggers.compare import as_date, as_number
from wakeful.triggers.grammar import lexicon
from wakeful.triggers.grammar.mentions import watch_tokens
from wakeful.triggers.grammar.names import Names
from wakeful.triggers.grammar.notation import trigger_forms
from wakeful.triggers.grammar.parser import Found, Items, Reading, Tokens
from wakeful.triggers.grammar.sites import name_key
from wakeful.triggers.grammar.typos import corrections
from wakeful.triggers.grammar.words import Word, singular

UNSEEN = 100
"""The doubt of a name that is not in the inventory, so that any reading without one comes first."""

_LONGEST_NAME = 12
_MOST_TYPOS = 6
_NUMBER = re.compile(r"-?[$€£¥]?(?:0|[1-9][0-9,]{0,14})(?:\.[0-9]{1,6})?k?[$€£]?", re.I)
_POINT_OR_THOUSANDS = re.compile(r"\W*[1-9][0-9]{0,2}\.[0-9]{3}\W?")
_HOST = re.compile(r"(?:https?://)?((?:\*\.)?(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24})(/\S*)?", re.I)
_PATH = re.compile(r"[\w.*?/\[\]@$+-]+")
_KEY = re.compile(r"\w+\[[^\]]+\](?:\.[\w*]+)?")
_MEDIA_TYPE = re.compile(r"(?:image|video|audio|application|text|font)/[\w.+*-]+")
_ADVERB = re.compile(r"(?!monthly|quarterly|assembly)\w{5,}ly")
_ENDINGS = lexicon.CODE_ENDINGS | lexicon.MEDIA_ENDINGS
_NO_NAMES = lexicon.FUNCTION_WORDS | lexicon.DESCRIPTIONS


def tokens_of(words: Sequence[Word], names: Names) -> Tokens:
    spellings = _spellings(words, names)
    keys = [[name_key(word.text), *mended] for word, mended in zip(words, spellings, strict=True)]
    # Capitals say nothing in a sentence that is all in capitals, or in title case.
    has_case = any(word.text.islower() and word.key in ("is", "to", "the", "a", "with") for word in words)
    tokens: list[dict[str, list[Reading]]] = []
    for at, word in enumerate(words):
        ahead = words[at : at + _LONGEST_NAME]
        found = [
            *_own_words([word.key, *spellings[at]]),
            *_known_names(ahead, keys[at : at + _LONGEST_NAME], names),
            *watch_tokens(ahead, spellings[at : at + _LONGEST_NAME], names.watches),
            *_unseen_names(ahead, names),
            *(
                (token, 1, items, 0)
                for token, items in _shapes(word)
                if token != "PATH" or _is_path(word, names)
            ),
            *(_proper_names(ahead, names) if has_case else ()),
        ]
        tokens.append({})
        for token, length, items, doubt in found:
            tokens[-1].setdefault(token, []).append((at + length, items, doubt))
    return [*tokens, {"END": [(len(words), (), 0)]}]


@cache
def _vocabulary() -> list[str]:
    return sorted(trigger_forms().words)


def _spellings(words: Sequence[Word], names: Names) -> list[list[str]]:
    """For each word, those that it may be a slip for."""
    own = trigger_forms().words
    strange = {
        word.key for word in words if word.is_plain and not (word.key in own or word.key in names.words)
    }
    if len(strange - _NO_NAMES) > _MOST_TYPOS:
        strange = set()
    mended = {
        key: corrections(
            key, _vocabulary(), *(names.by_initial.get(one, ()) for one in dict.fromkeys(key[:2]))
        )
        for key in strange
    }
    return [mended.get(word.key, []) for word in words]


def _own_words(spellings: Sequence[str]) -> Iterator[Found]:
    yield from ((spelling, 1, (), 0) for spelling in spellings)
    for token, ending in (("PAST", "ed"), ("GERUND", "ing"), ("PLURAL", "s")):
        if any(spelling.endswith(ending) for spelling in spellings):
            yield token, 1, (), 0


def _known_names(words: Sequence[Word], keys: Sequence[Sequence[str]], names: Names) -> Iterator[Found]:
    if not words[0].is_quoted and (words[0].key == "'s" or not keys[0][0]):
        return
    spellings = [""]
    for length, (word, choices) in enumerate(zip(words, keys, strict=True), 1):
        if word.key == "'s" or word.key == ",":
            continue
        if not choices[0]:
            return
        spellings = [start + key for start, key in islice(product(spellings, choices), 16)]
        for spelling in spellings:
            for name in names.by_spelling.get(spelling, ()):
                yield name.token, length, (name.value,), name.doubt
                if name.token == "TYPE" and singular(spelling) != spelling:
                    yield "TYPES", length, (name.value,), name.doubt


def _unseen_names(words: Sequence[Word], names: Names) -> Iterator[Found]:
    """Plain words that could name something which the inventory does not hold."""

    def is_free(word: Word) -> bool:
        # In "the French contact form", the first words are not the name of another form.
        known = {name.token for name in names.by_spelling.get(word.key, ())}
        is_noun = word.key in ("form", "routine", "field") or known & {"FORM", "LOCALE"}
        return word.is_plain and word.text[0].isalpha() and word.key not in _NO_NAMES and not is_noun

    if words[0].is_quoted:
        yield from ((token, 1, (words[0].text,), UNSEEN) for token in ("NEW_TYPE", "NEW_NAME", "NEW_FIELD"))
    run = list(takewhile(is_free, words[:3]))
    # Only the capitals inside a word, as in blogPost, are part of a name.
    texts = [one.text if one.text[0].islower() else one.text.lower() for one in run]
    if run and run[0].text[0].islower() and singular(run[0].key) not in lexicon.MEASURES:
        yield "NEW_FIELD", 1, (texts[0],), UNSEEN
    for length in range(1, len(run) + 1):
        yield "NEW_NAME", length, ("-".join(texts[:length]),), UNSEEN + length
        if _may_be_a_type(run[:length], names):
            typed = "".join([texts[0], *map(str.title, texts[1:length])])
            yield "NEW_TYPE", length, (singular(typed),), UNSEEN
            if singular(typed) != typed:
                yield "NEW_TYPES", length, (singular(typed),), UNSEEN


def _may_be_a_type(words: Sequence[Word], names: Names) -> bool:
    key = "".join(word.key for word in words)
    if singular(key) in lexicon.USUAL_TYPES:
        return all(name.token != "TYPE" for name in names.by_spelling.get(key, ()))
    is_taken = key in trigger_forms().words or key in names.by_spelling
    return len(words) == 1 and not is_taken and lexicon.NOT_CONTENT.isdisjoint((key, singular(key)))


def _proper_names(words: Sequence[Word], names: Names) -> Iterator[Found]:
    def is_proper(word: Word) -> bool:
        is_ordinary = word.key in _NO_NAMES and word.key != "new"
        # In "the message is French", the last word is not the message.
        is_language = any(name.token == "LOCALE" for name in names.by_spelling.get(word.key, ()))
        return word.is_plain and word.text[0].isupper() and not (is_ordinary or is_language)

    if run := [word.text for word in takewhile(is_proper, words)]:
        yield "PROPER", len(run), (" ".join(run),), 0


def _shapes(word: Word) -> Iterator[tuple[str, Items]]:
    text = word.text
    if word.is_quoted:
        yield "QUOTE", (text,)
    elif (number := _number(word)) is not None:
        yield "NUMBER", (number,)
        if number == 24:
            yield "DAY_IN_HOURS", ()
        if text[0] in "$€£¥":
            yield "MONEY", ()
        return
    elif as_date(text):
        yield "DATE", (text,)
        return
    elif word.is_plain and word.key not in _NO_NAMES and not _ADVERB.fullmatch(word.key):
        yield "LABEL", (text,)
        if word.key not in trigger_forms().words:
            yield "WORD", (text,)
        if word.key in lexicon.USUAL_BRANCHES or (not text.isalpha() and text.islower()):
            yield "BRANCH", (text.lower(),)
        if word.key in lexicon.CODE_ENDINGS:
            yield "CODE_ENDING", (word.key,)
    elif not word.is_plain and word.key != "'s" and any(map(str.isalpha, text)) and not _NUMBER.match(text):
        yield "LITERAL", (text,)
    if not word.is_plain:
        yield from _addresses(text)


def _is_path(word: Word, names: Names) -> bool:
    """In "price/stock" and "create/update" the slash means "or"."""
    first, *rest = word.key.split("/")
    if not rest:
        return first not in lexicon.LIBRARIES
    known = (names.by_spelling, trigger_forms().words, lexicon.NOT_CONTENT)
    is_list = all(any(part in words for words in known) for part in (first, *rest))
    return first in lexicon.USUAL_FOLDERS or not is_list


def _number(word: Word) -> int | float | None:
    if word.key in lexicon.NUMBERS:
        return lexicon.NUMBERS[word.key]
    if _POINT_OR_THOUSANDS.fullmatch(word.text):
        return None
    amount = as_number(word.text) if _NUMBER.fullmatch(word.text) else None
    if amount is None:
        return None
    return int(amount) if amount == int(amount) else float(amount)


def _addresses(text: str) -> Iterator[tuple[str, Items]]:
    stem, dot, ending = text.lower().rpartition(".")
    host = _HOST.fullmatch(text)
    if text in KINDS:
        yield "KIND", (text,)
    elif _KEY.fullmatch(text) and ending not in lexicon.CODE_ENDINGS:
        yield "KEY", (text,)
    elif host and (text[:4] == "http" or host[1].lower().rpartition(".")[2] not in _ENDINGS):
        yield "URL", (text,)
        if host[2] in (None, "/"):
            yield "HOST", (host[1].lower(),)
    elif _MEDIA_TYPE.fullmatch(text):
        yield "MEDIA_TYPE", (text,)
    elif _PATH.fullmatch(text) and any(map(str.isalpha, text)):
        if dot and ending in lexicon.MEDIA_ENDINGS and "/" not in text:
            yield "MEDIA_NAME", (text if stem else f"*{text}",)
        elif dot and stem in ("", "*") and ending in lexicon.CODE_ENDINGS - {"env"}:
            yield "DOT_ENDING", (ending,)
        elif "/" in text or (dot and ending in lexicon.CODE_ENDINGS):
            # "/pricing" is more likely a page of the site than a folder of its code.
            yield "ROOTED_PATH" if text.startswith("/") else "PATH", (text,)
        elif dot and not stem:
            yield "SUFFIX", (text.lower(),)
