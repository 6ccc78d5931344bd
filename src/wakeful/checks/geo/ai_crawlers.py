"""The crawlers of AI products, by what each is for. Googlebot and Bingbot are left to `technical-seo`."""

from wakeful.fetch.robots import Robots

SEARCH = ("OAI-SearchBot", "Claude-SearchBot", "PerplexityBot", "DuckAssistBot", "Applebot")
"""They build the index that answers cite."""
USER_FETCH = ("ChatGPT-User", "Claude-User", "Perplexity-User", "MistralAI-User", "Meta-ExternalFetcher")
"""They open a page when a person asks about it."""
TRAINING = (
    "GPTBot",
    "ClaudeBot",
    "Google-Extended",
    "Applebot-Extended",
    "Meta-ExternalAgent",
    "Amazonbot",
    "CCBot",
    "Bytespider",
)


def name_obeyed(crawler: str, robots: Robots) -> str:
    """The name whose rules a crawler follows, or `*`. Apple's follows Google's when it has none."""
    names = (crawler, "Googlebot") if crawler == "Applebot" else (crawler,)
    return next((name for name in names if robots.group_of(name) != "*"), "*")
