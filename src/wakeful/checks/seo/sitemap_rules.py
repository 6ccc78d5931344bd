"""The words of the `sitemap` check."""

from wakeful.checks.causes import Rule
from wakeful.checks.findings import Severity


def _of_the_site(severity: Severity, message: str, fix: str) -> Rule:
    return Rule(severity, message, message, fix)


def _of_a_file(severity: Severity, fault: str, fix: str = "") -> Rule:
    return Rule(severity, f"The sitemap {{page}} {fault}.", f"Each of {{count}} sitemaps {fault}.", fix)


def _of_entries(severity: Severity, one: str, many: str, fix: str = "") -> Rule:
    return Rule(
        severity, f"The sitemap lists {{page}}, {one}.", f"The sitemap lists {{count}} addresses {many}.", fix
    )


RULES = {
    "no-sitemap": _of_the_site(
        "advice", "The site has no sitemap.", "Publish /sitemap.xml, and name it in robots.txt."
    ),
    "not-declared": _of_the_site(
        "advice", "robots.txt does not name the sitemap.", 'Add a line "Sitemap:" with its full address.'
    ),
    "unreadable": _of_a_file("error", "cannot be read", "Publish it and allow it, or stop naming it."),
    "invalid": _of_a_file("error", "is not valid", "Write it as sitemaps.org/protocol.html describes."),
    "too-large": _of_a_file(
        "error", "is over the limit of 50,000 entries or 50 MB", "Split it, and add an index."
    ),
    "empty": _of_a_file("warning", "lists nothing", "List the site's pages, or remove it."),
    "nested-index": _of_a_file(
        "warning", "is an index inside an index", "Name its sitemaps in the outer index, or it in robots.txt."
    ),
    "lists-broken": _of_entries(
        "error", "which gives an error", "that give an error", "List only live pages."
    ),
    "lists-redirect": _of_entries(
        "warning", "which redirects", "that redirect", "List the address that the redirect ends at."
    ),
    "lists-noindex": _of_entries(
        "warning", "which is noindex", "that are noindex", "Remove the entry, or the directive."
    ),
    "lists-non-canonical": _of_entries(
        "warning",
        "whose canonical is another page",
        "whose canonicals are other pages",
        "List the canonical.",
    ),
    "lists-blocked": _of_entries(
        "warning",
        "which robots.txt forbids",
        "that robots.txt forbids",
        "Remove the entry, or the Disallow line.",
    ),
    "lists-other-origin": _of_a_file(
        "warning", "lists addresses on another host or scheme", "List pages as this site serves them."
    ),
    "lists-twice": _of_entries("advice", "and then again", "more than once", "List each page once."),
    "unlisted": Rule(
        "warning",
        "The page {page} is not in the sitemap.",
        "{count} pages are not in the sitemap.",
        "List each page that search engines should show.",
    ),
    "date-invalid": _of_entries(
        "warning", "whose lastmod is no date", "whose lastmod is no date", "Write it like 2025-03-31."
    ),
    "date-impossible": _of_entries(
        "warning",
        "whose lastmod is in the future or before the web",
        "whose lastmod is in the future or before the web",
        "Give the day on which the page last changed.",
    ),
    "dates-alike": _of_entries(
        "advice",
        "with the same lastmod as all others",
        "with the same lastmod",
        "Give the day on which each page last changed, not that of the build, or leave lastmod out.",
    ),
}
DOUBTS = {
    "unverified-sitemap": _of_a_file("warning", "could not be checked"),
    "unverified-entry": _of_entries("warning", "which could not be checked", "that could not be checked"),
}
