"""The `structured-data` check: JSON-LD and microdata. Having none is no fault."""

from collections.abc import Iterator

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.geo.item_agreement import disagreements
from wakeful.checks.geo.item_fields import field_faults, misspelt_types, subjects
from wakeful.checks.geo.items import Fault, Item, Markup
from wakeful.checks.pages import Page
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.prose import clipped

# Their values must be described on the page. Others, such as `isPartOf`, may point anywhere.
_NEED_AN_ITEM = {
    "author",
    "publisher",
    "offers",
    "review",
    "aggregateRating",
    "brand",
    "breadcrumb",
    "location",
}

_AGREE = "Make the markup say what the page shows."
_RULES = {
    "syntax": Rule.having("error", "JSON-LD that is not valid JSON", "Correct it, or the block is ignored."),
    "context-missing": Rule.having(
        "error", "JSON-LD with no @context", 'Add "@context": "https://schema.org".'
    ),
    "type-missing": Rule.having("warning", "a JSON-LD item with no @type", "Name its schema.org type."),
    "type-misspelt": Rule.having("warning", "markup of the unknown type {cause}", "Correct its spelling."),
    "itemscope-missing": Rule.having(
        "warning", "microdata that belongs to no item", "Put itemscope and itemtype on the element around it."
    ),
    "reference-dangling": Rule.having(
        "warning",
        "a reference to an @id that is not defined",
        "Define the item on the page, or correct the @id.",
    ),
    "required-missing": Rule(
        "error",
        "The {cause} on {page}.",
        "The {cause} on {count} pages.",
        "Add it. Google requires it for the rich result.",
    ),
    "expected-missing": Rule(
        "warning",
        "The {cause} on {page}.",
        "The {cause} on {count} pages.",
        "Add it if there is one. Google lists it as required for the rich result.",
    ),
    "recommended-missing": Rule.having(
        "advice", "{cause} markup without fields that Google recommends", "Add those that apply."
    ),
    "value-invalid": Rule.having("warning", "a faulty {cause}", "Write it in the form that is named."),
    "name-differs": Rule.having("warning", "a name in the markup that readers do not see", _AGREE),
    "price-differs": Rule.having("warning", "a price in the markup that readers do not see", _AGREE),
    "rating-differs": Rule.having("warning", "a rating in the markup that readers do not see", _AGREE),
}

Faults = tuple[Fault, ...] | None


def read(page: Page) -> Faults:
    markup = Markup(page)
    main = subjects(markup.items)
    # A block that could not be read may hold what the others refer to.
    dangling = () if markup.faults else _dangling(markup.items, page)
    faults = [
        *markup.faults,
        *dangling,
        *misspelt_types(markup.items),
        *field_faults(main),
        *disagreements(main, page),
    ]
    return tuple({fault[:2]: fault for fault in reversed(faults)}.values()) or None


def _dangling(items: list[Item], page: Page) -> Iterator[Fault]:
    """An @id on another page may well be defined there."""
    for item in items:
        is_local = item.id.startswith((f"{page.url}#", "_:"))
        if is_local and not item.types and not item.fields:
            for name in sorted({name for _, name in item.holders} & _NEED_AN_ITEM):
                yield Fault("reference-dangling", "", f"{name} refers to {clipped(item.id, 150)}")


def conclude(evidence: Evidence[Faults]) -> Verdict:
    causes = Causes("structured-data", _RULES)
    for url, faults in evidence.notes.items():
        if faults and not evidence.index.twin_of(url):
            for fault in faults:
                causes.add(fault.rule, url, fault.detail, cause=fault.cause)
    return Verdict(causes.findings())


EXAMINER = Examiner(conclude, read)
