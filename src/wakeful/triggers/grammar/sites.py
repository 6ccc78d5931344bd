"""Which watches a run of words can mean: by a name or a part of one, a site, a title or an address."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from wakeful.triggers.grammar.lexicon import FUNCTION_WORDS, PAGES
from wakeful.triggers.grammar.notation import trigger_forms
from wakeful.triggers.grammar.words import singular, squashed
from wakeful.triggers.inventory import Inventory

_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?", re.I)
_LETTERS = re.compile(r"[^\W_]+")
_HOST = re.compile(r"[^/?#]*")
_DOMAIN = re.compile(r"(?:^|\.)(([^.]+)(?:\.(?:ac|co|com|edu|gov|net|org)(?=\...$))?\.[a-z]{2,})$")
_PADDING = re.compile(r"^(?:the|our|my) | (?:page|site|website|feed|watch)$", re.I)


class Mention(NamedTuple):
    pages: tuple[str, ...]
    """The watches of which the words mean one."""
    site: tuple[str, ...]
    """The watches that they mean together, if they name a site."""
    doubt: int = 0
    """Any other reading comes before one that rests on less than a whole name."""


class WatchNames:
    def __init__(self, watches: Iterable[tuple[str, str, str, str]]) -> None:
        """Takes the id, name, address and title of each."""
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_alias: dict[str, list[str]] = defaultdict(list)
        self._by_address: dict[str, list[str]] = defaultdict(list)
        self._by_site: dict[str, list[str]] = defaultdict(list)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_own_word: dict[str, set[str]] = defaultdict(set)
        self._first_words: dict[str, str] = {}
        self._domains: dict[str, str] = {}
        self.words: set[str] = set()
        """Those of the names and the sites, as they are spelled."""
        for watch in watches:
            self._add(*watch)

    def _add(self, key: str, name: str, url: str, title: str) -> None:
        address = _address(url)
        host = address[: len(_HOST.findall(address)[0])]
        found = _DOMAIN.search(host.partition(":")[0])
        domain, label = found.groups() if found else (host, "")
        self._domains[key] = domain
        self._by_name[name_key(name)].append(key)
        for index, spellings in (
            (self._by_alias, {name_key(title), name_key(_PADDING.sub("", name))}),
            (self._by_address, {address, address.partition("?")[0], _address(name)}),
            (self._by_site, {host, domain, squashed(label)}),
        ):
            for spelling in spellings - {""}:
                index[spelling].append(key)
        named = _LETTERS.findall(_PADDING.sub("", name.casefold()).replace(host, ""))
        own = [*named, *_LETTERS.findall(host.removesuffix(domain)), squashed(label)]
        self.words.update(filter(None, own))
        self._first_words[key] = singular(own[0])
        for word in own:
            self._by_own_word[singular(word)].add(key)
        rest = address[len(host) :] or ("home homepage" if url else "")
        words = {singular(word) for word in (*own, *_LETTERS.findall(f"{title.casefold()} {rest}"))}
        for word in words | ({"pricing"} if words & {"plan", "price"} else set()):
            self._by_word[word].add(key)

    def __bool__(self) -> bool:
        return bool(self._domains)

    def find(self, texts: Sequence[str], *, is_quoted: bool = False) -> Mention | None:
        """`texts` are the words as they were typed."""
        if len(texts) == 1 and "." in texts[0] and " " not in texts[0]:
            address = _address(texts[0])
            pages, site = self._by_address.get(address, []), self._by_site.get(address, [])
            # A bare host stands for the site, even if its home page is one of the watches.
            return Mention(() if site else tuple(pages), tuple(site)) if pages or site else None
        spelling = "".join(map(name_key, texts))
        words = [singular(word) for text in texts for word in _LETTERS.findall(text.casefold())]
        is_telling = is_quoted or texts[0][0].isupper() or not all(map(_is_common, words))
        site = self._by_site.get(spelling, []) if is_telling else []
        if named := self._by_name.get(spelling):
            return Mention(tuple(named), tuple(site) if self._are_of_one_site(site) else ())
        if site and spelling not in FUNCTION_WORDS:
            return self._site_or_pages(site)
        if is_telling and (pages := self._by_alias.get(spelling, [])):
            return Mention(tuple(pages), (), 7)
        return self._by_part(words, is_marked=is_quoted or texts[0][0].isupper())

    def _by_part(self, words: Sequence[str], *, is_marked: bool) -> Mention | None:
        """Each word must be the watch's, and one must tell it apart: "the pricing page" may be one's own."""
        if not words or not FUNCTION_WORDS.isdisjoint((words[0], words[-1])):
            return None
        having = sorted((self._by_word.get(word, set()) for word in words), key=len)
        found = having[0].intersection(*having[1:])
        telling = [self._by_own_word.get(word, set()) for word in words if not _is_common(word)]
        pages = sorted(key for key in found if any(key in keys for keys in telling))
        if len(words) == 1:
            if led := [key for key in pages if self._first_words[key] == words[0]]:
                return self._site_or_pages(led)
            pages = pages if is_marked else []
        return Mention(tuple(pages), (), 10) if pages else None

    def _site_or_pages(self, keys: Sequence[str]) -> Mention:
        return Mention((), tuple(keys), 8) if self._are_of_one_site(keys) else Mention(tuple(keys), (), 8)

    def _are_of_one_site(self, keys: Iterable[str]) -> bool:
        return len({self._domains[key] for key in keys}) == 1


def watch_names(inventory: Inventory) -> WatchNames:
    """Kept from call to call. A watch's values are no part of it, so new ones do not make it stale."""
    pages = inventory.watched
    return _index(
        tuple(
            (key, name, *(pages[key][:2] if key in pages else ("", "")))
            for key, name in inventory.watches.items()
        )
    )


_index = lru_cache(maxsize=8)(WatchNames)


def name_key(text: str) -> str:
    return squashed(_SCHEME.sub("", text))


def _address(text: str) -> str:
    return _SCHEME.sub("", text).partition("#")[0].rstrip("/").casefold()


def _is_common(word: str) -> bool:
    return any(
        form in known
        for form in (word, f"{word}s")
        for known in (FUNCTION_WORDS, PAGES, trigger_forms().words)
    )
