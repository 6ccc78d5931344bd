"""Times that are told from now, such as "3 minutes ago", in the major languages.

Only the past counts. "In 3 days" is as often a promise as a countdown.
"""

import pickle
import re
from functools import cache
from pathlib import Path
from typing import Any

import re2

# fmt: off
_LATIN = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "no", "fi", "pl", "cs", "ro", "hu", "tr",
          "id", "vi")
_OTHERS = ("ru", "uk", "el", "ar", "fa", "he", "hi", "bn", "th", "zh", "zh_Hant", "ja", "ko")
# fmt: on
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")

# CLDR has the forms with a number. These are the ones that sites write besides.
_ABOUT = (
    "(?:(?:about|around|over|almost|nearly|less than|more than|etwa|ca\\.|weniger als|environ|moins de"
    "|plus de|cerca de|alrededor de|más de|mais de|menos de|circa|ongeveer|около|约|約|大约|약) ?)?"
)
_DIGITS = "[0-9\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef]+"
_COUNT = (
    rf"(?:{_DIGITS}(?:[.,][0-9]+)?\+?|an?|one|two|three|four|five|six|seven|eight|nine|ten|a few|few|several"
    "|a couple of|half an?|eine[mr]|wenigen|einigen|ein paar|zwei|drei|un[aeo']?|unos|unas|dos|tres|deux"
    "|trois|quelques|uma?|alguns|poucos|pochi|alcuni|qualche|due|een|één|enkele|en|ett|et|bir|birkaç"
    "|несколько|[一二两兩三几幾数數半]|몇|한)"
)
_ENGLISH_UNIT = r"(?:(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr)s?\.?|[smhdwy])"
_IN_LATIN = (
    rf"{_ABOUT}(?:{_COUNT} ?{_ENGLISH_UNIT},? ?(?:and )?){{1,3}}ago",
    rf"vor {_COUNT} (?:tagen?|stunden?|std\.),? (?:und )?{_COUNT} (?:stunden?|minuten?|min\.)",
    rf"{_COUNT} (?:segundo|minuto|hora|d[ií]a|semana|m[eê]s|mese|ano)s? atrás",
    "il y a (?:moins d'une minute|un instant)|(?:minutę|godzinę|dzień|tydzień|miesiąc|rok|chwilę) temu",
    "just now|(?:a moment|moments|seconds|minutes) ago|^now$|(?:earlier )?today|yesterday",
    "last (?:week|month|year)",
    "gerade eben|soeben|vor kurzem|heute|(?:vor)?gestern|letzte woche|letzten monat",
    "à l['\u2019]instant|aujourd['\u2019]hui|(?:avant-)?hier$|hier à|la semaine dernière|le mois dernier",
    "ahora mismo|justo ahora|hace un (?:momento|instante)|hoy|(?:ante)?ayer|la semana pasada|el mes pasado",
    "agora mesmo|há pouco|hoje|(?:ante)?ontem|proprio ora|poco fa|oggi|ieri|zojuist|vandaag|(?:eer)?gisteren",
    "i ?dag|i ?går|przed chwilą|dzisiaj|wczoraj|az önce|bugün|dün|baru saja|kemarin|vừa xong|hôm qua",
)
_IN_OTHERS = (
    "(?:секунду|минуту|час|день|неделю|месяц|год) назад|только что|сегодня|(?:поза)?вчера",
    "щойно|сьогодні|вчора",
    "刚刚|剛剛|今天|昨天|前天|たった今|今日|一?昨日|방금(?: 전)?|오늘|어제|الآن|أمس|अभी अभी",
    rf"{_COUNT} ?(?:ヶ月|ヵ月|カ月)前",
    rf"(?:منذ|قبل) (?:{_COUNT} )?(?:ثانية|ثوان|دقيقة|دقائق|دقيقتين|ساعة|ساعات|ساعتين|يومين|يوم|أيام)",
)
# "3 days before", as in a deadline, is written like "3 days ago" but for the words around it.
_DEADLINE = re.compile(
    "まで|から|以[上前降]|に(?:ご?予約|お申)|까지|부터|에? ?(?:예약|취소)(?:해|하[세셔])"
    "|预[订约]|預[訂約]|取消| (?:तक|khi|از|على الأقل|من (?!قبل|طرف))"
)
_LEAST = re.compile(
    r"(?:\b(?:at least|no (?:more|less) than|mindestens|au moins|en (?:az|fazla|geç|erken)|ít nhất)"
    r"|\w{3}(?<!taraf\u0131n)[dt][ae]n(?= \d+ \w+ önce)"
    r"|से|최소|至少|最[迟晚]|提前|少なくとも|日の) ?(?=\d|vor |il y a )",
    re.IGNORECASE,
)
_LOOK_AROUND = 20
# "Il y a" and "há" also mean "there are".
_THERE_ARE = re.compile(
    r"(?:il y a|há) .* (?:jour|heure|minute|semaine|moi|an|dia|hora|minuto|semana|mese)s? "
    r"(?:de (?-i:[a-zé])|d['\u2019](?-i:[a-zé])|ouvr|restant|entre |avant |pour |úteis|para )",
    re.IGNORECASE,
)
_INSIDE_A_WORD = re.compile(r"[^\W\d\u0e00-\u0e7f\u3040-\ud7af]{2}")


def without_relative_times(line: str) -> str:
    pattern = _pattern(all_scripts=not line.isascii() and _OTHER_SCRIPT.search(line) is not None)
    pieces, done = [], 0
    for found in pattern.finditer(line):
        start, end = found.span()
        # Markup often runs a name into the number after it, but a word must not be cut.
        cut = (start and _INSIDE_A_WORD.match(line, start - 1)) or _INSIDE_A_WORD.match(line, end - 1)
        if (not cut or line[end - 1 : end + 1].swapcase().istitle()) and not _is_a_term(line, start, end):
            pieces += [line[done:start], "<ago>"]
            done = end
    return "".join(pieces) + line[done:]


def _is_a_term(line: str, start: int, end: int) -> bool:
    """Whether it is a length of time that somebody has set, which does not move with the clock."""
    reach = end + _LOOK_AROUND
    return bool(
        _DEADLINE.match(line, end)
        or _THERE_ARE.match(line, start, reach)
        or any(word.end() == start for word in _LEAST.finditer(line, max(start - _LOOK_AROUND, 0), reach))
    )


@cache
def _pattern(*, all_scripts: bool) -> Any:
    languages = _LATIN + _OTHERS if all_scripts else _LATIN
    endings: dict[str, set[str]] = {}
    phrases = {*_IN_LATIN, *(_IN_OTHERS if all_scripts else ())}
    for form in {form for language in languages for form in _past_forms(language)}:
        head, count, tail = (_spelled(part) for part in form.partition("{0}"))
        if count:
            endings.setdefault(head, set()).add(tail)
        else:
            phrases.add(head)
    phrases |= {
        f"{head and head + ' ?'}{_ABOUT}{_COUNT} ?(?:{'|'.join(sorted(tails))})"
        for head, tails in endings.items()
    }
    options = re2.Options()
    options.case_sensitive, options.longest_match, options.log_errors = False, True, False
    return re2.compile("|".join(sorted(phrases)), options)


def _spelled(words: str) -> str:
    """A pattern for them in which an abbreviation's point is optional."""
    return "".join(re2.escape(word).replace(r"\.", r"\.?") + " ?" for word in words.split()).removesuffix(
        " ?"
    )


def _past_forms(language: str) -> set[str]:
    from babel.localedata import resolve_locale_filename

    # Babel's own loader would keep the whole of every locale in memory.
    fields = pickle.loads(Path(resolve_locale_filename(language)).read_bytes())["date_fields"]
    units = [
        field
        for name, field in fields.items()
        if name.partition("-")[0] in _UNITS and isinstance(field, dict)
    ]
    past, future = (
        {form for unit in units for form in unit.get(way, {}).values()} for way in ("past", "future")
    )
    # A narrow form such as "-3 d" is no different from a quantity.
    return {form for form in past - future if not form.startswith(("-", "\u2212"))}
