"""The codes that Google reads: an ISO 639-1 language, then maybe a script and an ISO 3166-1 country."""

import re
from functools import lru_cache
from typing import NamedTuple

X_DEFAULT = "x-default"

_CODE = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?")
# CLDR names these, but ISO 3166-1 only reserves them.
_NO_COUNTRIES = frozenset(
    {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}
)
_RENAMED = {"iw": "he", "in": "id", "ji": "yi"}
_COUNTRIES_FOR_LANGUAGES = {
    "jp": "ja", "cn": "zh", "dk": "da", "cz": "cs", "gr": "el", "ua": "uk", "vn": "vi",
    "gb": "en-GB", "us": "en-US",
}  # fmt: skip


class Fault(NamedTuple):
    rule: str
    advice: str


@lru_cache(maxsize=1024)
def fault_of(code: str) -> Fault | None:
    """Case does not matter."""
    if code.lower() == X_DEFAULT:
        return None
    if "_" in code:
        return fault_of(mended := code.replace("_", "-")) or Fault("underscore", f"{code} should be {mended}")
    parts = _CODE.fullmatch(code.lower())
    if parts is None:
        return Fault("invalid-code", "Write a language, or a language and a country, as in en or en-GB.")
    from babel import Locale  # Most sites have one language, and it takes a while to load.

    names = Locale("en")
    language, script, region = parts[1], (parts[2] or "").title(), (parts[3] or "").upper()
    if language in _RENAMED:
        return Fault("unsupported-code", f"ISO 639-1 has replaced {language} with {_RENAMED[language]}.")
    if language not in names.languages:
        meant = _COUNTRIES_FOR_LANGUAGES.get(language)
        hint = f"Did you mean {meant}?" if meant else "The language comes first, in two letters."
        return Fault("invalid-code", f"{language} is no ISO 639-1 language. {hint}")
    if script and script not in names.scripts:
        return Fault("invalid-code", f"{script} is no ISO 15924 script.")
    if region and (region not in names.territories or region in _NO_COUNTRIES):
        hint = " The United Kingdom is GB." if region == "UK" else ""
        return Fault("invalid-code", f"{region} is no ISO 3166-1 country.{hint}")
    if region.isdigit():
        return Fault(
            "unsupported-code", f"{region} is a region of the world. Use {language}, or name each country."
        )
    return Fault("unsupported-code", "Only two-letter languages are read.") if len(language) > 2 else None
