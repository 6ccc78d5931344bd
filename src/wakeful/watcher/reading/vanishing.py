"""Telling a single value that has left the page from one that its selector has lost."""

from collections import Counter
from decimal import Decimal

from wakeful.fetch.prices import currency_amounts, read_price
from wakeful.watcher.reading.readings import Missing, Reading
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.reading.values import is_standing_price


def check_really_gone(before: Reading, after: Reading, spec: Spec) -> None:
    """Raises `Missing` if a single value is no longer found, though the page seems to have it still."""
    gone = [name for name in spec.extract if name in before.values and name not in after.values]
    for name in gone:
        value = before.values[name]
        if is_standing_price(name, value) and _unclaimed_prices(after) - _unclaimed_prices(before):
            raise Missing(f"`{spec.extract[name]}`, the `{name}`, finds nothing, but a price is still shown.")
        if not after.values and after.text.count(value) >= before.text.count(value):
            raise nothing_found(spec)


def nothing_found(spec: Spec) -> Missing:
    first = next(iter(spec.extract.values()))
    return Missing(f"`{first}` finds nothing, and nor does any other value's selector.")


def _unclaimed_prices(reading: Reading) -> Counter[Decimal]:
    """Those in the text that are in no value, such as the threshold for free delivery."""
    claimed: list[Decimal] = []
    for value in reading.values.values():
        if price := read_price(value):
            claimed += currency_amounts(value) or [price.amount]
    return Counter(currency_amounts("\n".join(reading.lines))) - Counter(claimed)
