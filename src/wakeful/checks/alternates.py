"""A page's versions in other languages."""

from wakeful.checks.pages import Page
from wakeful.fetch.alternates import annotations_in
from wakeful.fetch.urls import resolve_if_valid


def alternates_of(page: Page) -> tuple[tuple[str, str], ...]:
    """Each `hreflang` code as written, with its absolute address. `<a hreflang>` is no annotation."""
    written = dict.fromkeys(annotations_in(page.tree, page.response))
    return tuple(
        (code, url) for code, address in written if address and (url := resolve_if_valid(page.base, address))
    )
