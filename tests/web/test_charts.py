from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from tests.servers import MONDAY
from wakeful.watcher.history import Point
from wakeful.web.pages.charts import chart_of


def daily(*prices):
    """Each is a number with its currency, and holds for a day."""
    points = [
        Point(at=MONDAY + timedelta(days=day), text=str(number), number=number, currency=currency)
        for day, (number, currency) in enumerate(prices)
    ]
    return chart_of(points, MONDAY + timedelta(days=len(points)))


def test_a_value_holds_until_the_next_and_a_missing_one_is_a_gap():
    chart = daily((10, "USD"), (30, "USD"), (None, None), (20, "USD"))

    assert chart.path == "M0 100H25V0H50M75 50H100"
    assert [tick.label for tick in chart.ticks] == ["10", "20", "30"]


def test_only_the_present_currency_is_drawn():
    chart = daily((9000, "JPY"), (0.1, "EUR"), (0.3, "EUR"))

    assert (chart.currency, chart.has_other_currency, chart.path) == ("EUR", True, "M0 100H50V0H100")
    assert [tick.label for tick in chart.ticks] == ["0.1", "0.2", "0.3"]


def test_a_single_look_is_one_dot():
    chart = chart_of([Point(at=MONDAY, text="50", number=50, currency=None)], MONDAY)

    assert [(dot.x, dot.y) for dot in chart.dots] == [(100, 50)]


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=4))
def test_any_numbers_stay_inside_the_plot(numbers):
    chart = daily(*((number, None) for number in numbers))

    assert all(0 <= dot.y <= 100 for dot in chart.dots)
    assert 2 <= len(chart.ticks) <= 6
