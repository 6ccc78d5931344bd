from datetime import timedelta

import pytest
from babel.dates import format_timedelta

from wakeful.fetch.times import without_relative_times

LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs ro hu tr id vi ru uk el ar fa he hi bn th zh zh_TW ja ko"
AGES = [timedelta(**{unit: n}) for unit in ("seconds", "minutes", "hours", "days") for n in (1, 2, 5, 21)]


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_the_past_is_noise_and_the_future_is_not(language):
    for age in [*AGES, timedelta(days=90), timedelta(days=800)]:
        past, future = (format_timedelta(way * age, add_direction=True, locale=language) for way in (-1, 1))
        assert without_relative_times(f"({' '.join(past.split())})") == "(<ago>)"
        assert without_relative_times(future) == future
