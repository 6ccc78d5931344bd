"""Which language a site is first written in, and which page is the translation of which."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from wakeful.checks.content.languages import base_of, names_a_language
from wakeful.checks.content.markers import Marker, markers_in, plain
from wakeful.checks.content.purposes import is_home
from wakeful.checks.content.translation_notes import Note, alternates_in
from wakeful.checks.indexing import Index
from wakeful.checks.verdicts import Evidence
from wakeful.checks.visits import Crawl

X_DEFAULT = "x-default"
Alternates = Mapping[str, Sequence[tuple[str, str]]]
"""By page, each hreflang code with the address that it leads to."""
_Code = tuple[str, str]
"""A marker's style and locale."""


class Pairing:
    def __init__(
        self, index: Index, written: Mapping[str, str], alternates: Alternates, home: str, last_source: str
    ) -> None:
        self._index = index
        self._written = written
        self.alternates = alternates
        self._pages = [url for url in written if not (index.profiles[url].forwards or index.twin_of(url))]
        self._markers = self._believed_markers()
        self.locales = self._locales()
        """Of each page: the language that it is meant to be in."""
        self.source = self._source(home, last_source)

    @cached_property
    def originals(self) -> list[str]:
        pages = self._index.pages
        return [url for url, locale in self.locales.items() if locale == self.source and url in pages]

    @cached_property
    def wanted(self) -> list[str]:
        """The originals to translate. Beside `/en/…` and `/fr/…`, `/` is there to choose a language."""
        has_a_code = sum(url in self._markers for url in self.originals) * 2 >= len(self.originals)
        return [url for url in self.originals if url in self._markers or not (has_a_code and is_home(url))]

    def promised(self, crawl: Crawl) -> dict[str, list[str]]:
        """For each language with no translation at all, the originals whose hreflang names a missing one."""
        found: defaultdict[str, list[str]] = defaultdict(list)
        known = {*map(base_of, (self.source, X_DEFAULT, *self.translations))}
        for url in self.originals:
            for code, target in self.alternates[url]:
                if base_of(code) not in known and crawl.visit(target).state == "missing":
                    found[code].append(url)
        return found

    @cached_property
    def translations(self) -> dict[str, dict[str, str]]:
        """By language, then by original. A region of the source's own language is no translation."""
        originals = set(self.originals)
        by_address = {plain(self.bare(url)): url for url in self.originals}
        claims: defaultdict[str, set[str]] = defaultdict(set)
        for url in self.originals:
            for _, target in self.alternates[url]:
                claims[target].add(url)
        # A template may give every page the same alternates, such as the home pages.
        named = {url: originals & {to for _, to in self.alternates[url]} for url in self.locales}
        namings = Counter((self.locales[url], original) for url in named for original in named[url])
        found: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for url, locale in self.locales.items():
            if locale and base_of(locale) != base_of(self.source):
                alone = {original for original in named[url] if namings[locale, original] == 1}
                linked = next((min(pages) for pages in (claims[url], alone) if len(pages) == 1), None)
                if original := linked or by_address.get(plain(self.bare(url))):
                    found[locale].setdefault(original, url)
        return dict(sorted(found.items()))

    @cached_property
    def original_of(self) -> dict[str, str]:
        return {url: original for pairs in self.translations.values() for original, url in pairs.items()}

    def bare(self, url: str) -> str:
        return self._markers[url].bare if url in self._markers else url

    def address_for(self, original: str, locale: str) -> str | None:
        """Where its translation belongs, going by another one."""
        marker = self._patterns.get(locale)
        return marker.put_into(self.bare(original)) if marker else None

    @cached_property
    def _patterns(self) -> dict[str, Marker]:
        return {self.locales[url]: self._markers[url] for url in self.original_of if url in self._markers}

    def _believed_markers(self) -> dict[str, Marker]:
        """A code in an address names a language if some page that carries it is in that language."""
        candidates = {url: list(markers_in(url)) for url in self._pages}
        believed = {
            (marker.style, marker.locale)
            for url, markers in candidates.items()
            for marker in markers
            if base_of(marker.locale) in (self._written[url], base_of(self._index.profiles[url].language))
        }
        believed |= _in_the_same_place(candidates.values(), believed)
        markers = {
            url: next((marker for marker in markers if (marker.style, marker.locale) in believed), None)
            for url, markers in candidates.items()
        }
        return {url: marker for url, marker in markers.items() if marker}

    def _locales(self) -> dict[str, str]:
        codes: defaultdict[str, set[str]] = defaultdict(set)
        for alternates in self.alternates.values():
            for code, target in alternates:
                if code != X_DEFAULT:
                    codes[target].add(code)
        locales = {}
        for url in self._pages:
            marker, declared = self._markers.get(url), self._index.profiles[url].language
            linked = min(codes[url]) if len(set(map(base_of, codes[url]))) == 1 else ""
            locales[url] = marker.locale if marker else linked or declared or self._written[url]
        # `fr` and `fr-fr` are one language, unless the site has addresses or hreflang for several regions.
        regions: defaultdict[str, set[str]] = defaultdict(set)
        for url, locale in locales.items():
            if url in self._markers or codes[url]:
                regions[base_of(locale)].add(locale)
        return {
            url: locale
            if locale in (known := regions[base_of(locale)])
            else min(known, default=base_of(locale))
            for url, locale in locales.items()
        }

    def _source(self, home: str, last: str) -> str:
        sizes = Counter(locale for locale in self.locales.values() if locale)
        unmarked = Counter(locale for url, locale in self.locales.items() if url not in self._markers)
        defaults = Counter(
            self.locales.get(target)
            for alternates in self.alternates.values()
            for code, target in alternates
            if code == X_DEFAULT
        )
        # A page that was left untranslated counts for the language that it is written in.
        written = Counter(self._written.values())
        largest = max(sizes.values(), default=0)

        def likelihood(locale: str) -> tuple[int, ...]:
            return (
                unmarked[locale] * 2 > sizes[locale],
                defaults[locale],
                locale == last,
                locale == self.locales.get(home),
                sizes[locale] + written[base_of(locale)] * (written[base_of(locale)] > sizes[locale]),
                base_of(locale) == "en",
            )

        return max(sorted(one for one in sizes if sizes[one] * 2 >= largest), key=likelihood, default="")


def pairing_of(evidence: Evidence[Note], last_source: str = "") -> Pairing:
    written = {url: note.written for url, note in evidence.notes.items()}
    return Pairing(evidence.index, written, alternates_in(evidence), evidence.crawl.home, last_source)


def _in_the_same_place(addresses: Iterable[list[Marker]], believed: set[_Code]) -> set[_Code]:
    """The codes of languages with nothing translated yet. Not `/it/`, if there is also a `/fr/it/`."""
    places, nested, others = set(), set(), []
    for markers in addresses:
        if known := [marker for marker in markers if (marker.style, marker.locale) in believed]:
            places.add((known[0].before, known[0].after))
            nested |= {(marker.style, marker.locale) for marker in markers}
        else:
            others += markers
    codes = {(marker.style, marker.locale) for marker in others if (marker.before, marker.after) in places}
    return {(style, locale) for style, locale in codes - nested if names_a_language(locale)}
