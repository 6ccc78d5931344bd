"""The `translation` check: translations that are missing, outdated, damaged or in the wrong language."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wakeful.checks.blocks import Block
from wakeful.checks.causes import Causes
from wakeful.checks.content.coverage import is_unseen
from wakeful.checks.content.languages import base_of, contradicts, language_name
from wakeful.checks.content.losses import copied_share, lost_numbers, lost_placeholders
from wakeful.checks.content.pairing import pairing_of
from wakeful.checks.content.translation_jobs import Job, excerpts_for
from wakeful.checks.content.translation_notes import Note, read, sign_of_age
from wakeful.checks.content.translation_rules import RULES
from wakeful.checks.content.twin_links import TwinLinks
from wakeful.checks.content.unlinked import unlinked_translations
from wakeful.checks.probing import Prober
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import path_of
from wakeful.shapes import Shape

_CHECK = "translation"
_MUCH_COPIED = 0.2


class Seen(NamedTuple):
    source: str
    """The digest of the source's text when the translation last changed."""
    translation: str
    was_revised: bool


class Memory(Shape):
    source: str = ""
    pairs: dict[str, Seen] = {}
    """By the translation's path."""
    handed: list[str] = []
    """The jobs that a model has been given, and that are still open."""


async def probe(prober: Prober, evidence: Evidence[Note]) -> set[str]:
    if evidence.crawl.capped:
        return set()
    return await unlinked_translations(prober, pairing_of(evidence), evidence.crawl)


def conclude(evidence: Evidence[Note]) -> Verdict:
    before = Memory.model_validate(evidence.memory or {})
    review = _Review(evidence, before)
    review.languages()
    for locale, originals in review.pairing.promised(evidence.crawl).items():
        review.gaps(locale, originals, {})
    for locale, pairs in review.pairing.translations.items():
        review.gaps(locale, review.pairing.wanted, pairs)
        for original, url in pairs.items():
            review.pair(locale, original, url)
    excerpts, handed = excerpts_for(review.jobs, before.handed, evidence)
    unseen = {path: seen for path, seen in before.pairs.items() if is_unseen(path, evidence.crawl)}
    memory = Memory(source=review.pairing.source, pairs=unseen | review.seen, handed=handed)
    return Verdict(
        findings=review.causes.findings(),
        unverified=review.doubts.findings(),
        undecided=review.undecided,
        excerpts=excerpts,
        memory=memory.to_json(),
    )


class _Review:
    def __init__(self, evidence: Evidence[Note], before: Memory) -> None:
        crawl, index = evidence.crawl, evidence.index
        self._evidence = evidence
        self._before = before
        self.pairing = pairing_of(evidence, before.source)
        self._links = TwinLinks(crawl, index, self.pairing)
        pages = index.pages
        self._strays = Counter(
            locale
            for url, locale in self.pairing.locales.items()
            if url not in self.pairing.original_of and url in pages and not self.pairing.alternates[url]
        )
        self._untranslated: set[str] = set()
        self.causes, self.doubts = Causes(_CHECK, RULES), Causes(_CHECK, RULES)
        self.undecided: set[str] = set()
        self.seen: dict[str, Seen] = {}
        self.jobs: list[Job] = []

    def languages(self) -> None:
        source = self.pairing.source
        for url, locale in self.pairing.locales.items():
            written, declared = self._evidence.notes[url].written, self._evidence.index.profiles[url].language
            if (
                url in self.pairing.original_of
                and written == base_of(source)
                and contradicts(written, locale)
            ):
                self._untranslated.add(url)
                self.causes.add(
                    "untranslated", url, f"is for {language_name(locale)}", cause=language_name(written)
                )
            elif wrong := next((one for one in (declared, locale) if contradicts(written, one)), None):
                detail = f"is marked as {language_name(wrong)} and written in {language_name(written)}"
                self.causes.add("wrong-language", url, detail)

    def gaps(self, locale: str, originals: list[str], pairs: dict[str, str]) -> None:
        if self._evidence.crawl.capped:
            return
        missing = [url for url in originals if url not in pairs and self._is_missing(url, locale)]
        # Pages with translated addresses and no hreflang may be the very ones that seem to be missing.
        in_doubt = self._strays[locale] >= min(len(missing), len(pairs) + 1)
        for url in missing:
            if in_doubt:
                self.doubts.add("unpaired", url, cause=language_name(locale))
                self.undecided.add("missing-translation")
            else:
                address = self.pairing.address_for(url, locale)
                detail = f"belongs at {path_of(address)}" if address else ""
                self.causes.add("missing-translation", url, detail, cause=language_name(locale))
                self.jobs.append(Job("missing-translation", url, locale, address))

    def pair(self, locale: str, original: str, url: str) -> None:
        profiles = self._evidence.index.profiles
        now = Seen(profiles[original].text_digest, profiles[url].text_digest, False)
        seen = self._before.pairs.get(path_of(url), now)
        if seen.translation != now.translation:
            seen = now._replace(was_revised=True)
        self.seen[path_of(url)] = seen
        if url in self._untranslated:
            self.jobs.append(Job("untranslated", original, locale, url))
        elif seen.source != now.source:
            detail = f"translates {path_of(original)}"
            self.causes.add("outdated-translation", url, detail, cause=language_name(locale))
            self.jobs.append(Job("outdated-translation", original, locale, url))
        elif faults := list(self._faults(original, url, seen.was_revised)):
            for rule, detail in faults:
                self.causes.add(rule, url, detail)
            self.jobs.append(Job(faults[0][0], original, locale, url))

    def _is_missing(self, original: str, locale: str) -> bool:
        """Not if the crawl could not see the place where the translation is said to be, or belongs."""
        crawl = self._evidence.crawl
        named = [to for code, to in self.pairing.alternates[original] if code == locale]
        if any(url not in crawl.pages and crawl.visit(url).state != "missing" for url in named):
            self.undecided.add("missing-translation")
            return False
        address = self.pairing.address_for(original, locale) or ""
        if address in self._evidence.probed:
            return False
        visit = crawl.visits.get(address)
        if visit and not visit.is_settled:
            self.undecided.add("missing-translation")
            return False
        return not (visit and visit.url in crawl.pages and self.pairing.locales.get(visit.url) == locale)

    def _faults(self, original: str, url: str, was_revised: bool) -> Iterator[tuple[str, str]]:
        source, note = self._evidence.notes[original], self._evidence.notes[url]
        if sign := sign_of_age(source, note, was_revised):
            yield "maybe-outdated", sign
            return
        theirs, ours = self._evidence.blocks_of(original), self._evidence.blocks_of(url)
        if (share := copied_share(theirs, ours)) >= _MUCH_COPIED:
            yield "partly-untranslated", f"has {share:.0%} of its source's paragraphs word for word"
        text = "\n".join(block.text for block in ours)
        losses = {
            "lost-placeholder": lost_placeholders(_prose(theirs), text),
            "lost-number": lost_numbers(_prose(theirs), text),
            "lost-link": [
                path_of(link) if self._evidence.crawl.owns(link) else link
                for link in self._links.lost(original, source.links, url, note.links)
            ],
        }
        yield from ((rule, f"lacks {', '.join(lost)}") for rule, lost in losses.items() if lost)


def _prose(blocks: list[Block]) -> str:
    return "\n".join(block.prose for block in blocks)


EXAMINER = Examiner(conclude, read, probe)
