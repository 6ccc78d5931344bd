"""What a secure page loads, or sends, without encryption."""

from collections.abc import Set

from wakeful.checks.causes import Rule
from wakeful.checks.pages import Page
from wakeful.checks.seo.addresses import Grouped
from wakeful.checks.visits import Crawl

_FIX = "Change http:// to https://."
RULES = {
    "mixed-content": Rule(
        "error",
        "The page {page} loads a script, style or frame over http://, which browsers block.",
        "{count} pages load scripts, styles or frames over http://, which browsers block.",
        _FIX,
    ),
    "mixed-media": Rule(
        "warning",
        "The page {page} loads an image or another file over http://.",
        "{count} pages load images or other files over http://.",
        _FIX,
    ),
    "insecure-form": Rule(
        "warning",
        "A form on {page} is sent over http://.",
        "Forms on {count} pages are sent over http://.",
        _FIX,
    ),
}
_RULE_OF_KIND = {
    **dict.fromkeys(("script", "style", "frame"), "mixed-content"),
    **dict.fromkeys(("image", "file"), "mixed-media"),
}


def upgrades_requests(page: Page) -> bool:
    """Whether the page has browsers use https:// whatever its markup says."""
    policies = [
        value for name, value in page.response.headers.items() if name.lower() == "content-security-policy"
    ]
    metas = page.tree.css('meta[http-equiv="content-security-policy" i]')
    policies += [meta.attrs.sget("content") for meta in metas]
    return any("upgrade-insecure-requests" in policy.lower() for policy in policies)


def insecure_form(page: Page) -> str:
    form = page.tree.css_first('form[action^="http://" i]')
    return form.attrs.sget("action")[:200] if form else ""


def add_mixed_content(causes: Grouped, crawl: Crawl, upgrading: Set[str]) -> None:
    for page, links in sorted(crawl.pages.items()):
        if page.startswith("https:") and page not in upgrading:
            for link in links:
                if link.url.startswith("http:") and (rule := _RULE_OF_KIND.get(link.kind)):
                    causes.about(rule, link.url, page, link.url)
