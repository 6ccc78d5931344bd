"""Comparing locales, and calling them by their names."""

from functools import lru_cache

from wakeful.triggers.wording import one_line


def normal_locale(locale: str) -> str:
    return locale.lower().replace("_", "-")


def covers(wanted: str, locale: str) -> bool:
    """`fr` covers `fr` and `fr-CA`; `fr-CA` does not cover `fr`."""
    return f"{normal_locale(locale)}-".startswith(f"{normal_locale(wanted)}-")


@lru_cache(maxsize=1024)
def language_name(locale: str) -> str:
    """`French`, `Canadian French`, `French (Belgium)`; or the code itself, if it names no language."""
    from babel import Locale  # Most events never need it, and it takes a while to load.

    english = Locale("en")
    language, *rest = normal_locale(locale).split("-")
    parts = [part.title() if len(part) == 4 else part.upper() for part in rest]
    if name := english.languages.get("_".join([language, *parts])):
        return str(name)
    if language not in english.languages:
        return one_line(locale)
    places = [english.territories.get(part) or english.scripts.get(part) or one_line(part) for part in parts]
    return f"{english.languages[language]} ({', '.join(places)})"
