"""Whether items have the fields that their rich result needs, and whether the values are well formed."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from wakeful.checks.geo.items import Fault, Item
from wakeful.prose import clipped, listed

NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,20})?")

_DATES = ("datePublished", "dateModified", "datePosted", "startDate", "endDate", "uploadDate", "validThrough")
_DURATION = re.compile(r"P(?=.*\d)(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?")
_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?")
_AVAILABILITY = re.compile(
    "(?:.*[/:])?(?:BackOrder|Discontinued|InStock|InStoreOnly|LimitedAvailability|MadeToOrder|OnlineOnly"
    "|OutOfStock|PreOrder|PreSale|Reserved|SoldOut)",
    re.IGNORECASE,
)
# A shorter one is too like others, as Hotel is like Motel.
_SHORTEST_TYPE = 6
_LONGEST_TYPE = 40
# An item in one of these fields is what the page is about, though it is nested.
_SUBJECTS = ("mainEntity", "breadcrumb")


@dataclass(frozen=True)
class Kind:
    name: str
    also: Sequence[str] = ()
    required: Sequence[str] = ()
    expected: Sequence[str] = ()
    recommended: Sequence[str] = ()
    standalone: Sequence[str] = ()
    parts: Sequence[str] = ()
    only_as_part: bool = False


@cache
def _kinds() -> dict[str, Kind]:
    tables = tomllib.loads(Path(__file__).with_name("rich_results.toml").read_text(encoding="utf-8"))
    kinds = [Kind(name, **table) for name, table in tables.items()]
    return {name.lower(): kind for kind in kinds for name in (kind.name, *kind.also)}


def kinds_of(item: Item) -> list[Kind]:
    known = (_kinds().get(name.lower()) for name in item.types)
    return list({kind.name: kind for kind in known if kind}.values())


def subjects(items: list[Item]) -> list[Item]:
    """Those that could earn a rich result by themselves. A product that a review names is not one."""
    return [
        item
        for item in items
        if any(not kind.only_as_part for kind in kinds_of(item))
        if not item.holders or any(name in _SUBJECTS for _, name in item.holders) or _is_pointed_back_at(item)
    ]


def misspelt_types(items: list[Item]) -> Iterator[Fault]:
    """Those one slip away from a rich result's type. Any other may be one of schema.org's many."""
    for name in sorted({name for item in items for name in item.types if len(name) <= _LONGEST_TYPE}):
        if name.lower() not in _kinds():
            for meant in sorted({_by_slip()[slip] for slip in _slips(name) if slip in _by_slip()})[:1]:
                yield Fault("type-misspelt", name, f"{meant} is probably meant")


@cache
def _by_slip() -> dict[str, str]:
    names = (name for kind in _kinds().values() for name in (kind.name, *kind.also))
    return {slip: name for name in names if len(name) >= _SHORTEST_TYPE for slip in _slips(name)}


def _slips(name: str) -> set[str]:
    """Two names share one of these if a letter was added, dropped, changed or moved."""
    name = name.lower()
    return {name[:place] + name[place + 1 :] for place in range(len(name) + 1)}


def field_faults(subjects: list[Item]) -> Iterator[Fault]:
    queue, tops = list(subjects), set(subjects)
    seen = set(subjects)
    for item in queue:
        for kind in kinds_of(item):
            yield from _lacks(item, kind, item in tops)
            yield from _value_faults(item, kind)
            for name in kind.parts:
                parts = [part for part in dict.fromkeys(item.items(name)) if part not in seen]
                seen.update(parts)
                queue += [part for part in parts if not _is_described_elsewhere(part, name)]


def _is_described_elsewhere(part: Item, name: str) -> bool:
    """A bare `@id`, or a variant that has a page of its own."""
    return (name == "hasVariant" and part.fields.keys() == {"url"}) if part.fields else bool(part.id)


def _is_pointed_back_at(item: Item) -> bool:
    """Whether only its own values refer to it, as a product's review may."""
    own = {part for name in item.fields for part in item.items(name)}
    return all(holder in own and holder.holders for holder, _ in item.holders) and not any(
        name in kind.parts for holder, name in item.holders for kind in kinds_of(holder)
    )


def _lacks(item: Item, kind: Kind, is_top: bool) -> Iterator[Fault]:
    label = clipped(item.text("name") or item.text("headline"), 60)
    detail = f'in "{label}"' if label else ""
    # A variant takes its name and image from its group.
    groups = [holder for holder, name in item.holders if name == "hasVariant"] + item.items("isVariantOf")

    def absent(fields: Sequence[str]) -> list[str]:
        choices = [field.split("|") for field in fields]
        return [
            listed(names, "or")
            for names in choices
            if not any(name in one.fields for name in names for one in (item, *groups))
        ]

    for field in absent([*kind.required, *(() if item.holders else kind.standalone)]):
        yield Fault("required-missing", f"{kind.name} has no {field}", detail)
    for field in absent(kind.expected):
        yield Fault("expected-missing", f"{kind.name} has no {field}", detail)
    if (is_top or kind.only_as_part) and (fields := absent(kind.recommended)):
        yield Fault("recommended-missing", kind.name, f"has no {listed(fields)}")
    if kind.name == "BreadcrumbList":
        steps = item.items("itemListElement")
        last = max(steps[::-1], key=lambda step: step.text("position").zfill(9), default=None)
        if any("item" not in step.fields for step in steps if step is not last):
            yield Fault("required-missing", "ListItem has no item", "Only the last step may leave it out.")
    for written in item.types:
        proper = next((one for one in (kind.name, *kind.also) if one.lower() == written.lower()), written)
        if proper != written:
            yield Fault("value-invalid", "@type", f'"{written}" must be written {proper}')


def _value_faults(item: Item, kind: Kind) -> Iterator[Fault]:
    for name in item.fields:
        if (value := item.text(name)) and (form := _form_wanted(name, value[:100], item)):
            yield Fault("value-invalid", f"{kind.name}.{name}", f'"{clipped(value, 60)}" is not {form}')
    for offer in item.items("offers") if "offers" not in kind.parts else ():
        yield from _value_faults(offer, Kind("Offer")) if "offers" not in offer.fields else ()


def _form_wanted(name: str, value: str, item: Item) -> str | None:
    if name in (*_DATES, "priceValidUntil") and not _is_date(value):
        return "an ISO 8601 date, such as 2030-01-31"
    if name in ("price", "lowPrice", "highPrice") and not NUMBER.fullmatch(value):
        return "a plain number, such as 1299.50"
    if name == "priceCurrency" and not re.fullmatch("[A-Za-z]{3}", value):
        return "a currency code, such as USD"
    if name in ("ratingCount", "reviewCount", "position") and not value.isdecimal():
        return "a whole number"
    if name in ("duration", "prepTime", "cookTime", "totalTime") and not _DURATION.fullmatch(value):
        return "an ISO 8601 duration, such as PT1H30M"
    if name == "availability" and not _AVAILABILITY.fullmatch(value):
        return "an availability, such as https://schema.org/InStock"
    return _rating_wanted(value, item) if name == "ratingValue" else None


def _rating_wanted(value: str, item: Item) -> str | None:
    worst, best = item.text("worstRating") or "1", item.text("bestRating") or "5"
    if not value[0].isdigit():
        return "a number"
    # A fraction or a percentage brings its own scale.
    if all(map(NUMBER.fullmatch, (worst, value, best))) and not float(worst) <= float(value) <= float(best):
        return f"between {worst} and {best}"
    return None


def _is_date(value: str) -> bool:
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return _YEAR_OR_MONTH.fullmatch(value) is not None
    return True
