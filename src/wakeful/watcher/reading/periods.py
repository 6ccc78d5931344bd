"""What a price is for: `/mo`, `per month` and `monthly` are one period."""

import re

_SPELLINGS = {
    "hour": "hour hr h hourly stunde heure hora",
    "day": "day daily tag jour día dia",
    "week": "week wk weekly woche semaine semana",
    "month": "month mo mth mon monthly monat monatlich mtl mois mes mês mese maand",
    "year": "year yr annum yearly annually jahr jährlich an año ano anno jaar",
    "user": "user",
    "seat": "seat",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_PER = r"/ ?|(?:per|an?|each|every|pro|im|par|al|por) "
_ADVERB = r"(?=\w+(?:ly|lich)\b|mtl\b)"
_PERIOD = re.compile(rf" ?(?:{_PER}|{_ADVERB})({'|'.join(_UNITS)})\b\.?", re.IGNORECASE)
_AFTER_A_PRICE = re.compile(rf"(?<=\w>)(?:{_PERIOD.pattern}){{1,2}}", re.IGNORECASE)


def respell_periods(text: str) -> str:
    """`text` comes from `respell_prices`, which ends each price with `>`."""
    if ">" not in text:
        return text
    return _AFTER_A_PRICE.sub(lambda periods: _PERIOD.sub(_spelled, periods[0]), text)


def _spelled(period: re.Match[str]) -> str:
    return f"/{_UNITS.get(period[1].lower(), period[1])}"
