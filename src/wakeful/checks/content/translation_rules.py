"""The words of the `translation` check's findings."""

from wakeful.checks.causes import Rule


def _lost(what: str, fix: str) -> Rule:
    return Rule(
        "warning",
        f"The translation {{page}} lacks {what} that its source has.",
        f"{{count}} translations lack {what} that their sources have.",
        fix,
    )


RULES = {
    "missing-translation": Rule(
        "warning",
        "The page {page} has no translation into {cause}.",
        "{count} pages have no translation into {cause}.",
        "Translate what readers of that language need, and link the two with hreflang.",
    ),
    "unpaired": Rule(
        "advice",
        "The page {page} could not be paired with a translation into {cause}.",
        "{count} pages could not be paired with a translation into {cause}.",
        "Some pages in that language have addresses of their own. Link each to its source with hreflang.",
    ),
    "outdated-translation": Rule(
        "warning",
        "The source of {page} has changed, and this translation into {cause} has not.",
        "The sources of {count} translations into {cause} have changed, and the translations have not.",
        "Bring the translation up to date.",
    ),
    "maybe-outdated": Rule(
        "warning",
        "The translation {page} seems to be behind its source.",
        "{count} translations seem to be behind their sources.",
        "Compare the two, and add what is missing.",
    ),
    "untranslated": Rule(
        "warning",
        "The page {page} is still in the source language, {cause}.",
        "{count} pages for other languages are still in the source language, {cause}.",
        "Translate the text, or remove the page until it is translated.",
    ),
    "partly-untranslated": Rule(
        "warning",
        "The translation {page} has paragraphs that are still in the source language.",
        "{count} translations have paragraphs that are still in the source language.",
        "Translate them.",
    ),
    "wrong-language": Rule(
        "warning",
        "The page {page} is not in the language that it declares.",
        "{count} pages are not in the language that they declare.",
        "Correct the lang attribute or the hreflang code, or translate the text.",
    ),
    "lost-placeholder": _lost("placeholders", "Put each back exactly as the source writes it."),
    "lost-number": _lost("numbers", "Check each against the source, and put it back or correct it."),
    "lost-link": _lost("links", "Add each link, to the translated page where there is one."),
}
