"""The watches and the keys that one reading of a sentence is about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from wakeful.triggers.grammar import lexicon
from wakeful.triggers.grammar.drafts import Senseless
from wakeful.triggers.grammar.parser import Part
from wakeful.triggers.grammar.sites import watch_names
from wakeful.triggers.grammar.unknown_values import (
    check_one_value,
    is_capitalised,
    is_page,
    lacks_value,
    may_be_in_a_name,
    no_such_value,
)
from wakeful.triggers.grammar.values import (
    Term,
    keys_in_row,
    last_word,
    seen_keys,
    shapes_for,
    stem,
    terms_of,
)
from wakeful.triggers.grammar.watches import narrowed, not_watched, which_watch
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.keys import ANY, Key, parse_key
from wakeful.triggers.wording import quoted

_EVERY_WATCH = ""


@dataclass(frozen=True)
class _Search:
    """For the value that some words call."""

    words: Sequence[str]
    said: Part
    verb: str
    inventory: Inventory

    @property
    def is_measured(self) -> bool:
        return self.verb in ("rise", "fall") or bool(self.said.parts("becomes"))

    def terms(self) -> list[Term]:
        """In "Lite costs 20" and "Lite goes up", the field goes without saying."""
        terms = terms_of([word.strip('"') for word in self.words if word != "'s"])
        implied = "".join(map(str, self.said.values_of("implied")[:1]))
        if implied:
            return [one._replace(field=implied) for one in terms if one.field in ("", implied)]
        return [one._replace(field=one.field or "price") for one in terms] if self.is_measured else terms

    def on_watch(self, key: str, terms: Sequence[Term]) -> list[Key]:
        watched = self.inventory.watched.get(key)
        return seen_keys(tuple(terms), watched) if watched else []

    def unseen(self, key: str, terms: Sequence[Term]) -> list[Key]:
        """A row that no reading has shown is taken as it was typed, if it looks like a name."""
        watched = self.inventory.watched.get(key)
        if watched is None or (watched.keys and self.verb != "create"):
            return []
        for term in terms:
            is_whole = bool(term.field or term.noun)
            if is_whole and self._is_name(term.row) and (shapes := shapes_for(term, watched)):
                return [key for shape in shapes for key in keys_in_row(shape, term.row, watched)]
        return []

    def _is_name(self, row: str) -> bool:
        if f'"{row}"' in self.words or parse_key(self.words[0]).group:
            return True
        parts = row.split()
        is_whole = "'s" not in self.words[: len(parts)]
        return is_whole and row[:1].isalpha() and all(is_capitalised(part) for part in parts)

    def among(self, mention: Part) -> Mapping[str, list[Key]]:
        terms = self.terms()
        seen = narrowed(mention, self.inventory, lambda key: self.on_watch(key, terms))
        found = seen or narrowed(mention, self.inventory, lambda key: self.unseen(key, terms))
        if not found:
            raise self._unknown(mention)
        # Two pages of a site may give one value in different currencies.
        if len(found) > 1 and self.said.parts("becomes"):
            raise which_watch(str(mention.values[0]), list(found), self.inventory)
        return found

    def anywhere(self) -> Mapping[str, list[Key]]:
        """With no watch named, "the Lite price" is on one watch, and "a price" on any."""
        is_definite, is_unplaced = "the" in self.said.values, "unplaced" in self.said.values
        # "A product's price" may be one of the project's own.
        terms = [one for one in self.terms() if one.row or not (one.noun and is_unplaced)]
        watches = self.inventory.watched
        found = {key: keys for key in watches if (keys := self.on_watch(key, terms))}
        if not found:
            return self._unseen_anywhere(terms)
        keys = list(dict.fromkeys(one for some in found.values() for one in some))
        if not (is_definite or self.said.parts("becomes") or any(one.has_row for one in keys)):
            return {_EVERY_WATCH: list(dict.fromkeys(_widened(one, self.words) for one in keys))}
        if len(found) > 1 and is_unplaced:
            raise which_watch(self._text(), list(found), self.inventory)
        return found

    def _unseen_anywhere(self, terms: Sequence[Term]) -> Mapping[str, list[Key]]:
        named = [term for term in terms if (term.field or term.noun) and self._is_name(term.row)]
        able = [key for key, one in self.inventory.watched.items() if any(shapes_for(t, one) for t in named)]
        if not able or not ("the" in self.said.values or parse_key(self.words[0]).group):
            raise Senseless
        if len(able) == 1 and (keys := self.unseen(able[0], named)):
            return {able[0]: keys}
        raise no_such_value("The watches have", self._text(), able, self.inventory)

    def _unknown(self, mention: Part) -> Exception:
        """Words that may be more than a name are left to a model."""
        *start, last = self.words
        if is_page(last.casefold()):
            is_plain = self.verb in ("change", "edit") and all(map(may_be_in_a_name, start))
            named = [str(mention.values[0]), *(start if last in ("page", "site", "website") else self.words)]
            is_plain = is_plain and not watch_names(self.inventory).find(named)
            page = f"page {quoted(' '.join(start) or last)}"
            return not_watched(page, mention, self.inventory) if is_plain else Senseless()
        is_price = stem(last) == "price" or bool(self.said.parts("implied"))
        # "Rival raises money" and "Rival adds a feature" call no value.
        is_idiom = "object" in self.said.values and not (is_price or any(map(is_capitalised, self.words)))
        if is_idiom or self.verb == "create" or not all(map(may_be_in_a_name, self.words)):
            return Senseless()
        return lacks_value(mention, self._text(), self.inventory, is_price=is_price)

    def _text(self) -> str:
        return " ".join(word.strip('"') for word in self.words).replace(" 's", "'s")


def with_keys(said: Part, verb: str, inventory: Inventory) -> Iterator[tuple[Part, str]]:
    """The reading once for each watch and value that it is about, with the verb that suits the value."""
    mentions = [one for part in said.parts("watchId") for one in part.parts()]
    if len(said.parts("watchId")) > 1:
        raise Senseless
    if mentions:
        said = Part(said.slot, tuple(one for one in said.items if one not in said.parts("watchId")))
    has_row = False
    for words in _phrases(said):
        search = _Search(words, said, verb, inventory)
        for found in [search.among(one) for one in mentions] or [search.anywhere()]:
            for watch, keys in found.items():
                if watch != _EVERY_WATCH:
                    check_one_value(keys, inventory.watched[watch], is_compared=bool(said.parts("becomes")))
                # In "the Lite price or seats", the seats may be Lite's or any plan's.
                if has_row and any(key.row == ANY for key in keys):
                    raise Senseless
                has_row = has_row or any(key.has_row for key in keys)
                place = [Part("watchId", (watch,))] if watch != _EVERY_WATCH else []
                for key in keys:
                    yield Part("", (*said.items, *place, _part_for(key))), _verb_for(key, search)


def _phrases(said: Part) -> list[list[str]]:
    """ "The price of Lite" as "Lite price". In "the Lite or Pro price" the last word is said of both."""
    fields = [[*map(str, one.values)] for one in said.parts("field")] or [[]]
    *others, last = [[*map(str, one.values)] for one in said.parts("term")]
    if len(last) > 1 and last[-1].islower():
        others = [[*one, last[-1]] if is_capitalised(one[-1]) else one for one in others]
    return [[*term, *field] for term in (*others, last) for field in fields]


def _part_for(key: Key) -> Part:
    return Part("pattern" if key.is_pattern else "key", (str(key),))


def _verb_for(key: Key, search: _Search) -> str:
    field, verb = last_word(key.field), search.verb
    if verb == "drop":  # A price is lowered by it, and a plan is withdrawn.
        verb = "fall" if field == "price" else "" if field else "delete"
    is_text = field in (*lexicon.PROSE_FIELDS, "title", "name", "headline", "heading", "tagline", "status")
    is_new_field = verb == "create" and field and "new" in search.said.values
    if not verb or is_new_field or (verb in ("rise", "fall") and is_text):
        raise Senseless
    return verb


def _widened(key: Key, words: Sequence[str]) -> Key:
    """So that it also holds for watches that are added later."""
    if len(words) == 1 and key.field.endswith("price"):
        return Key("", "", f"{ANY}price")
    return key
