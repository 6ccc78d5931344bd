"""What a model needs to write a translation without fetching anything."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from wakeful.checks.blocks import HEADINGS, Block
from wakeful.checks.content.languages import language_name
from wakeful.checks.content.own_links import marked
from wakeful.checks.content.translation_notes import Note
from wakeful.checks.findings import Excerpt
from wakeful.checks.profiles import short_digest
from wakeful.checks.verdicts import Evidence
from wakeful.prose import clipped, code_block

_AT_ONCE = 3
_LONGEST = 6000
_MOST_LINKS = 20
_TASKS = {
    "outdated-translation": "A page that has changed, whose translation must be brought up to date",
    "missing-translation": "A page to translate",
    "untranslated": "A page to translate",
    "partly-untranslated": "A page whose translation must be finished",
}
_REPAIR = "A page whose translation lacks some of it"


class Job(NamedTuple):
    rule: str
    original: str
    locale: str
    address: str | None


def excerpts_for(
    jobs: Sequence[Job], handed: Collection[str], evidence: Evidence[Note]
) -> tuple[list[Excerpt], list[str]]:
    """A few jobs that were not handed out before, those of changed pages first, and all handed out so far."""
    profiles, before = evidence.index.profiles, set(handed)
    by_key = {short_digest(repr((job, profiles[job.original].text_digest)).encode()): job for job in jobs}

    def urgency(key: str) -> tuple[bool, bool]:
        job = by_key[key]
        return evidence.changed.isdisjoint((job.original, job.address)), job.rule not in _TASKS

    chosen = sorted((key for key in by_key if key not in before), key=urgency)[:_AT_ONCE]
    excerpts = [_excerpt(by_key[key], evidence) for key in chosen]
    return excerpts, sorted({*chosen, *(before & by_key.keys())})


def _excerpt(job: Job, evidence: Evidence[Note]) -> Excerpt:
    links = evidence.crawl.pages[job.original]
    texts = {link.url: " ".join(link.text.split()) for link in links if link.kind == "link"}
    own = marked(links, evidence.notes[job.original].links)[:_MOST_LINKS]
    lines = [
        f"Translate into: {language_name(job.locale)}, with the code {job.locale}",
        f"Address of the translation: {job.address or 'not known; follow the other translations'}",
        f"Title: {evidence.index.profiles[job.original].title}",
        *(f"Link to keep: [{texts.get(url, '')}]({url})" for url in own),
        f"Text:\n\n{_as_markdown(evidence.blocks_of(job.original))}",
    ]
    if job.address and job.address in evidence.notes and job.rule != "untranslated":
        lines.append(f"\nThe translation as it is now:\n\n{_as_markdown(evidence.blocks_of(job.address))}")
    at_fault = job.original if job.rule == "missing-translation" else job.address
    about = _TASKS.get(job.rule, _REPAIR)
    return Excerpt(
        about=about, url=job.original, text="\n".join(lines), is_news=True, mends=(job.rule, at_fault or "")
    )


def _as_markdown(blocks: Sequence[Block]) -> str:
    text = "\n\n".join(map(_line, blocks))
    return text if len(text) <= _LONGEST else f"{clipped(text, _LONGEST)}\n(Read the page for the rest.)"


def _line(block: Block) -> str:
    if block.tag in HEADINGS:
        return f"{'#' * int(block.tag[1])} {block.text}"
    if block.tag == "pre":
        return code_block(block.text)
    return f"- {block.text}" if block.tag == "li" else block.text
