"""What a person's words ask for, and what to call the watch."""

import re
from urllib.parse import urlsplit

from wakeful.prose import clipped
from wakeful.watcher.proposing.proposals import Idea, Kind
from wakeful.watcher.proposing.structure.outline import Outline
from wakeful.watcher.reading.lines import tidy

_ADDRESS = re.compile(r"(?<!\S)\S*(?://|\w\.[a-z]{2})\S*")
# fmt: off
_FILLER = frozenset({
    "the", "a", "an", "of", "on", "in", "at", "to", "for", "and", "or", "me", "my", "our", "it", "its", "is",
    "are", "s", "when", "if", "any", "this", "that", "with", "from", "watch", "tell", "let", "know", "page",
    "site", "website", "change", "changed", "track", "monitor", "keep", "eye", "alert", "notify", "please",
    "section", "there", "what",
})
_STANDING: dict[Kind, float] = {
    "plans": 5, "products": 4, "product": 3.55, "offers": 3.5, "whole": 2.6, "section": 2, "table": 2,
    "feed": 2,
}
"""How good each kind is with no words to go by."""
# fmt: on
_PRICED: dict[Kind, float] = {"plans": 3, "products": 3, "product": 3, "offers": 3}
_WISHES: list[tuple[re.Pattern[str], dict[Kind, float]]] = [
    (
        re.compile(r"pric|cost|charg|cheap|expensive|\bsale\b|discount|\bfees?\b|preis|prix|precio|tarif"),
        _PRICED,
    ),
    (re.compile(r"\b(?:plans?|tiers?|subscriptions?)\b"), {"plans": 3}),
    (re.compile(r"stock|availab|sold out"), {"product": 4, "offers": 3.5, "products": 2}),
    (re.compile(r"\b(?:products|items|catalog(?:ue)?|range|listings)\b"), {"products": 3}),
    (
        re.compile(r"\b(?:posts?|blog|articles?|news|feed|rss|episodes?|releases|publish\w*)\b"),
        {"feed": 6, "whole": 3},
    ),
    (re.compile(r"\btable\b"), {"table": 5}),
    (re.compile(r"\b(?:whole|entire|anything|everything|wording|text|terms|policy)\b"), {"whole": 5}),
]
_TOPICS: dict[Kind, str] = {"plans": "pricing", "products": "prices", "feed": "posts"}
_TITLE_BREAK = re.compile(r" [|·•\u2013\u2014:»-]+ ")
_OWNER = re.compile(r"((?:[A-Z][\w&.-]* ){0,2}[A-Z][\w&.-]*)['\u2019]s\b")
_LEADING_VERB = re.compile(r"^(?:Watch|Track|Monitor|Follow|Check|When|If) ")
_LONGEST_WORDS = 1000


def terms(text: str) -> set[str]:
    """The words that tell one thing from another."""
    words = re.findall(r"[^\W_]+", _ADDRESS.sub("", text[:_LONGEST_WORDS]).casefold())
    return {word.removesuffix("s") for word in words if word not in _FILLER} - _FILLER


def fit(idea: Idea, words: str) -> float:
    said = _ADDRESS.sub("", words[:_LONGEST_WORDS]).casefold()
    wished = sum(gains.get(idea.kind, 0) for wish, gains in _WISHES if wish.search(said))
    mentioned = terms(words.replace("pricing", "price")) & terms(idea.about.replace("pricing", "price"))
    return _STANDING[idea.kind] + idea.weight + wished + 2 * min(len(mentioned), 3)


def site_and_title(page: Outline | None, url: str, words: str) -> tuple[str, str]:
    """Whose page it is, if anything says so, and the rest of its title."""
    label = _name_in_host(url)
    title, declared = (page.title, _declared_site(page)) if page else ("", "")
    parts = [part for part in _TITLE_BREAK.split(title) if part]
    in_host = (part for part in parts if re.sub(r"\W", "", part).lower() == label.replace("-", ""))
    owner = _OWNER.search(_LEADING_VERB.sub("", words[:_LONGEST_WORDS]))
    from_page = declared or next(in_host, parts[-1] if len(parts) > 1 else label.capitalize())
    site = owner[1] if owner else from_page
    return site, next((part for part in parts if part not in (site, from_page)), "")


def name_for(idea: Idea, site: str, title: str) -> str:
    if topic := _TOPICS.get(idea.kind):
        return f"{clipped(site, 40)} {topic}" if site else clipped(title, 80) or topic.capitalize()
    topic = idea.about if idea.kind == "section" else title
    return clipped(topic if site in topic else f"{site}: {topic}" if topic else site, 80) or idea.label


def _name_in_host(url: str) -> str:
    """Empty for an IP address or `localhost`, which name no site."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    labels = host.removeprefix("www.").split(".")
    if host == "localhost" or ":" in host or labels[-1].isdigit():
        return ""
    # In `shop.rival.co.uk` it is the last label that is no suffix.
    return next((one for one in reversed(labels[:-1]) if len(one) > 3), labels[0])


def _declared_site(page: Outline) -> str:
    meta = page.tree.css_first('meta[property="og:site_name"]')
    return tidy(meta.attrs.sget("content")[:100]) if meta else ""
