"""The watches that a sentence may be about, and the words that call one of them, or one of its values."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process, utils

from wakeful.triggers.catalog import KEY_LISTS, KINDS
from wakeful.triggers.drafts.draft import DraftClause, stored_value
from wakeful.triggers.drafts.reading import Reading, Span, words_of
from wakeful.triggers.grammar.sites import Mention, watch_names
from wakeful.triggers.grammar.values import seen_keys, shapes_for, terms_of
from wakeful.triggers.inventory import Inventory, Watched
from wakeful.triggers.keys import ANY, parse_key

_LONGEST_PHRASE = 8
_MOST_NEAR = 100
_LINKS = ("of", "for", "the")


def watches_near(text: str, inventory: Inventory) -> list[str]:
    """Those that the sentence names come first, the most closely named of them before the others."""
    mentions = sorted((one for _, one in _mentions(Reading(words_of(text)), inventory)), key=_breadth)
    alike = process.extract(
        text, inventory.watches, scorer=fuzz.partial_ratio, processor=utils.default_process, limit=_MOST_NEAR
    )
    keys = [*(key for one in mentions for key in (*one.pages, *one.site)), *(key for _, _, key in alike)]
    return list(dict.fromkeys(keys))[:_MOST_NEAR]


def with_watches_near(text: str, inventory: Inventory) -> Inventory:
    """So that checking a draft takes no longer in a project with thousands of watches."""
    watches = {key: inventory.watches[key] for key in watches_near(text, inventory)}
    return inventory.model_copy(update={"watches": watches})


def _breadth(mention: Mention) -> int:
    return len(mention.pages or mention.site)


def _spans(said: Reading) -> Iterator[Span]:
    for start in range(len(said.words)):
        stops = range(start + 1, min(start + _LONGEST_PHRASE, len(said.words)) + 1)
        yield from (range(start, stop) for stop in stops if start not in said.topic)


def _mentions(said: Reading, inventory: Inventory) -> Iterator[tuple[Span, Mention]]:
    names = watch_names(inventory)
    for span in _spans(said) if names else ():
        texts = [said.words[index].strip('"') or '"' for index in span]
        is_quoted = said.words[span.start].startswith('"')
        if "," not in texts and (found := names.find(texts, is_quoted=is_quoted)):
            yield span, found


def watch_spans(key: str, clause: DraftClause, said: Reading, inventory: Inventory) -> list[Span]:
    """A site's name will do for its only watch, or for the only one that has the clause's values."""
    shapes = {str(parse_key(one).in_row("*")) for one in _keys_in(clause)}

    def is_able(other: str) -> bool:
        return (
            other == key or other not in inventory.watched or shapes <= set(inventory.watched[other].fields)
        )

    found = [
        span for span, one in _mentions(said, inventory) if [*filter(is_able, one.pages or one.site)] == [key]
    ]
    return sorted(found, key=len)


def _keys_in(clause: DraftClause) -> Iterator[str]:
    for condition in clause.where:
        if condition.field in KEY_LISTS:
            yield from condition.values
        elif condition.field.startswith("values."):
            yield condition.field.removeprefix("values.").rpartition(".")[0]


def key_spans(key: str, clause: DraftClause, said: Reading, inventory: Inventory) -> list[Span]:
    """Where the sentence calls just this value of one of the clause's watches, as the grammar reads it."""
    field = KINDS["external.changed"].fields["watchId"]
    named = (value for one in clause.where if one.field == "watchId" for value in one.values)
    ids = [stored_value(value, "watchId", field, inventory) for value in named] or inventory.watches
    pages = [inventory.watched[one] for one in ids if one in inventory.watched]
    found = [span for span in _spans(said) if any(_calls(span, key, said, page) for page in pages)]
    return [span for span in found if not any(set(span) < set(other) for other in found)]


def _calls(span: Span, key: str, said: Reading, page: Watched) -> bool:
    words = [said.words[index].strip('"') for index in span]
    if link := next((at for at, word in enumerate(words) if word in _LINKS), 0):  # "The price of Lite."
        if not (row := [word for word in words[link:] if word not in _LINKS]) or words[-1] in _LINKS:
            return False
        words = [*row, *words[:link]]
    wanted = parse_key(key)
    wanted = wanted.in_row(ANY) if wanted.row == "*" else wanted
    for term in terms_of(words):
        is_unseen = not page.keys and term.row == wanted.row and wanted.in_row(ANY) in shapes_for(term, page)
        if is_unseen or seen_keys((term,), page) == [wanted]:
            return True
    return False
