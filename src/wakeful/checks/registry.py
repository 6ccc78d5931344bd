"""Every check, by name. A check's module is imported only when it runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wakeful.errors import Invalid
from wakeful.prose import clipped, listed, nearest

if TYPE_CHECKING:
    from wakeful.checks.verdicts import Examiner


@dataclass(frozen=True)
class Check:
    summary: str
    module: str | None
    """None for one that needs a project and no crawl."""
    uses_search: bool = False

    def examiner(self) -> "Examiner[Any]":
        examiner: Examiner[Any] = import_module(f"wakeful.checks.{self.module}").EXAMINER
        return examiner


CHECKS = {
    "technical-seo": Check(
        "Statuses, redirects, canonicals, noindex, robots.txt, mixed content and duplicates.",
        "seo.technical_seo",
    ),
    "broken-links": Check(
        "Links, images, scripts, styles, frames and anchors that lead nowhere.", "broken_links"
    ),
    "monitoring": Check(
        "Pages that came, went or changed, and a certificate about to expire.",
        "monitoring",
    ),
    "meta-tags": Check(
        "Titles, descriptions, headings, language, viewport and social cards.", "seo.meta_tags"
    ),
    "image-seo": Check("Alt text and dimensions of images.", "seo.image_seo"),
    "hreflang": Check("The links between a page's languages.", "seo.hreflang"),
    "keywords": Check("Queries that win, lose or are within reach.", "seo.keywords", uses_search=True),
    "internal-links": Check(
        "Orphans, deep pages, dead ends, vague anchors and links to add.", "seo.internal_links"
    ),
    "cannibalization": Check("Pages that compete for one query.", "seo.cannibalization", uses_search=True),
    "sitemap": Check("Whether the sitemap is valid, and lists the right pages.", "seo.sitemap"),
    "ai-visibility": Check("How often AI answers mention and cite the site.", None),
    "citations": Check(
        "Whether a page is easy to quote: its opening, sources, author and dates.", "geo.citations"
    ),
    "structured-data": Check(
        "JSON-LD and microdata: syntax, required fields, and agreement with the page.", "geo.structured_data"
    ),
    "ai-readiness": Check("What AI crawlers may read, and what they cannot.", "geo.ai_readiness"),
    "competitors": Check("What changed on the project's watches.", None),
    "refresh": Check("Pages that have gone stale.", "content.refresh", uses_search=True),
    "seo-writing": Check("Topics that have no page.", "content.seo_writing", uses_search=True),
    "translation": Check("Translations that are missing, outdated or damaged.", "content.translation"),
    "content-quality": Check(
        "Placeholders, leftovers, garbled characters, doubled words and thin pages.",
        "content.content_quality",
    ),
}


def on_the_site(names: Iterable[str]) -> list[str]:
    """Those that read a crawl."""
    return [name for name in names if CHECKS[name].module]


def known_checks(names: list[str]) -> list[str]:
    """`names` without repeats, if each is a check."""
    for name in names:
        if name not in CHECKS:
            near = nearest(name, CHECKS)
            hint = (
                f"Did you mean {listed(near, 'or')}?" if near else f"The checks are {listed(list(CHECKS))}."
            )
            raise Invalid(f"There is no check named {clipped(name, 80)!r}. {hint}")
    return list(dict.fromkeys(names))
