"""What a line says once its noise is gone. Two lines with the same gist are no change."""

import re
import unicodedata

from wakeful.fetch.prices import respell_prices
from wakeful.fetch.text import CELL
from wakeful.fetch.times import without_relative_times
from wakeful.watcher.reading.periods import respell_periods

_YEAR = r"(?:19|20)\d\d"
_YEARS = rf"{_YEAR}(?: ?(?:[-\u2010-\u2015~/,]|to) ?(?:{_YEAR}|\d\d|present)\b){{0,30}}(?!\d)"
_SIGN = r"(?:[©ⓒⒸ]|\bcopyright(?:ed)?\b:?(?: ?\(c\))?|\bcopr\.|版权所有|版權所有)"
_RESERVED = (
    r"all rights reserved|alle rechte vorbehalten|tous droits réservés|todos los derechos reservados"
    r"|todos os direitos reservados|tutti i diritti riservati|alle rechten voorbehouden|все права защищены"
)
_OWNER = r"(?:[^\W\d][\w&'.,-]{0,30} |& ){1,5}"
# A name has capitals, which "© Acme. Offer ends in 2026" has not.
_NAME = r"(?-i:(?:[^\W\da-z][\w&'-]{0,30}(?:(?<=Inc)\.|(?<=Ltd)\.|(?<=Co)\.|\.\w+)?,? |& ){1,5})"
_ANY_YEAR = re.compile(_YEAR)
_COPYRIGHTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"({_SIGN} ?){_YEARS}",
        # It may also be the third of a list: "(c) 2000 units".
        rf"^((?:(?!\(b\)).)*?(?<!\w)\(c\) ?)(?>{_YEARS})"
        r"(?! (?!by |all )(?-i:[a-z])+\b(?!\.\w))",
        rf"()\b{_YEARS}(?= ?©)",
        # The owner comes first.
        rf"((?:©|copyright \(c\)|^copyright(?! (?:act|law|office|directive))) ?(?:by )?{_NAME}){_YEARS}",
        rf"^((?!since |est\b|established |founded )(?:{_NAME})?){_YEARS}"
        rf"(?=[ .,]{{1,2}}(?:{_OWNER})?(?:{_RESERVED}))",
    )
]
# Ligatures and full-width letters are other forms of the same text. Superscripts and fractions are not.
_OTHER_FORMS = re.compile("[\ufb00-\ufb06\uff01-\uff9f\u2011\u2026]{1,100}")
_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d{_UNSPACED_SCRIPTS}]"
# A space means something only where it parts two words or two numbers. Minified markup loses the others.
_IDLE_SPACE = re.compile(rf" (?:(?<=[a-z] )(?=[A-Z])|(?!(?<={_LETTER} ){_LETTER}|(?<=\d )\d|(?<=\d[.,] )\d))")


def gist(line: str) -> str:
    """It is only for comparing. The cells of a row stay apart, so that `$5` beside `100` is not $5,100."""
    if CELL in line:
        return CELL.join(gist(cell.strip()) for cell in line.split(CELL))
    if not line.isascii():
        line = _OTHER_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), line)
    if _ANY_YEAR.search(line):
        for pattern in _COPYRIGHTS:
            line = pattern.sub(r"\1<year>", line)
    return without_idle_spaces(respell_periods(respell_prices(without_relative_times(line))))


def without_idle_spaces(text: str) -> str:
    return _IDLE_SPACE.sub("", text)
