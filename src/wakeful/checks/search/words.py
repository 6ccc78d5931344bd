"""The words that say what a text is about, in any language."""

import re
from functools import lru_cache
from unicodedata import normalize

_ACCENTS = re.compile("[\u0300-\u036f]")
# `\w` leaves out the vowel marks of Indian scripts and Thai. Hiragana is mostly grammar, and parts words.
WORD = re.compile(
    r"[\u30a1-\u30fa\u30fc]++|[\u3400-\u9fff]++|\d++(?:\.\d++)++"
    r"|(?:[^\W\u3040-\u9fff]++|[\u0900-\u0963\u0966-\u0e7f])++"
)
_UNSPACED = re.compile(r"[\u3400-\u9fff\u0e00-\u0e7f]{3}")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ing|es|ed|en|(?<!s)s|e|y)$")


def folded(text: str) -> str:
    """Without case or accents."""
    return (
        text.lower()
        if text.isascii()
        else normalize("NFC", _ACCENTS.sub("", normalize("NFKD", text))).lower()
    )


_GRAMMAR = """
    a about after all also an and any are as at be because been before being between both but by can could
    did do does each either for from had has have he her here his how i if in into is it its just may me
    might more most much must my no not of off on once only or other our out over own s same shall she
    should since so some such t than that the their them then there these they this those through to too
    under until using up us very vs was we were what when where whether which while who why will with within
    without would you your au aux avec ce ces cette comment d dans de des du elle en est et être il l la
    le les leur mais ne nos notre nous ou par pas peut plus pour qu que quel quelle qui sa se ses si son
    sont sur un une vos votre vous aber als am auch auf aus bei das dass dem den der die diese ein eine
    einem einen einer es für ich ihr ihre im ist kann mit nach nicht oder sich sie sind über um und uns
    unsere vom von werden wie wir wird zu zum zur al como con cual del el esta este las lo los más nuestro
    para pero por puede sin sobre su sus una y ao com da dos e em mais na não nas o os seu sua uma che
    come dei della delle di gli nel non per sono aan bij dat deze een het hoe je met naar niet ons onze op
    te van voor wat zijn czy dla jak jest lub nie od oraz po się w z za в для и из как к на не по что это
"""
# What a title or a query adds to its topic without changing it.
_PADDING = """
    best complete guide near tips top ultimate home homepage welcome page click read learn www html htm
    php index meilleur meilleure meilleurs accueil beste besten anleitung startseite mejor mejores guía
    inicio melhor
"""
_STOP_WORDS = frozenset(folded(_GRAMMAR + _PADDING).split())


def stems(text: str) -> list[str]:
    """Its telling words, each in a form that its plural shares."""
    return [stem for word in WORD.findall(text) for stem in stems_of_word(word)]


@lru_cache(maxsize=50_000)
def stems_of_word(word: str) -> tuple[str, ...]:
    word = folded(word[:60])
    if _UNSPACED.match(word):
        return tuple(word[start : start + 2] for start in range(len(word) - 1))
    return () if word in _STOP_WORDS else (word if "_" in word else _ENDING.sub("", word),)
