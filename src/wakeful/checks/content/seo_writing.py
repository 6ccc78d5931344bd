"""The `seo-writing` check: topics that have no page. A model drafts one, and `drafts.py` checks the draft."""

from collections.abc import Iterable

from wakeful.checks.causes import Causes, Rule
from wakeful.checks.content.drafts import Known
from wakeful.checks.content.topics import Coverage, Topic, linked_to, named_in_text, searched_for
from wakeful.checks.findings import Excerpt
from wakeful.checks.search.subjects import Subjects
from wakeful.checks.search.telling import in_trouble, shortlist
from wakeful.checks.verdicts import Evidence, Examiner, Verdict
from wakeful.fetch.urls import origin_of, path_of
from wakeful.prose import clipped

_CHECK = "seo-writing"
_TOPICS = 5
_RELATED = 5

_SEARCHED = 'People search for "{cause}", and no page is about it.'
_NAMED = 'The site keeps naming "{cause}", and no page is about it.'
_WRITE = "If it matters to your readers, write a page on it and link to it from related pages."
_RULES = {
    "searched-topic": Rule("advice", _SEARCHED, _SEARCHED, _WRITE),
    "named-topic": Rule("advice", _NAMED, _NAMED, _WRITE),
}


def conclude(evidence: Evidence[None]) -> Verdict:
    crawl, subjects = evidence.crawl, Subjects(evidence)
    before = Known.model_validate(evidence.memory).told if evidence.memory else []
    verdict = in_trouble(_CHECK, _RULES, evidence) or Verdict()
    if crawl.capped or verdict.unverified:
        verdict.undecided, verdict.memory = set(_RULES), _known(evidence, subjects, before).to_json()
        return verdict
    coverage, figures = Coverage(subjects.of_pages), evidence.site.search
    if figures and figures.by_query().now:
        found = list(searched_for(figures, subjects, coverage))
    else:
        found = [*linked_to(evidence, coverage), *named_in_text(evidence, subjects, coverage)]
        verdict.undecided.add("searched-topic")
    topics = {topic.name: topic for topic in found}
    told = shortlist(list(topics), before, _TOPICS)
    causes = Causes(_CHECK, _RULES)
    for topic in (topics[name] for name in told):
        for page in topic.pages or [crawl.home]:
            causes.add(topic.rule, page, topic.evidence, cause=topic.name)
        if topic.name not in before:
            verdict.excerpts.append(_brief(topic, [*coverage.nearest(topic.name), crawl.home], subjects))
    verdict.findings, verdict.memory = causes.findings(), _known(evidence, subjects, told).to_json()
    return verdict


def _brief(topic: Topic, near: Iterable[str], subjects: Subjects) -> Excerpt:
    related = [url for url in dict.fromkeys([*topic.pages[:3], *near]) if url in subjects.of_pages]
    links = [f"- {path_of(url)} {''.join(subjects.of_pages[url][:1])}" for url in related[:_RELATED]]
    lines = [f"Topic: {topic.name}", f"Why: {clipped(topic.evidence, 500)}", "Pages to link to:", *links]
    return Excerpt(about="A topic that has no page", text=clipped("\n".join(lines), 1500))


def _known(evidence: Evidence[None], subjects: Subjects, told: list[str]) -> Known:
    crawl, published_at = evidence.crawl, evidence.index.published_at
    working = (url for url in crawl.visits if crawl.owns(url) and crawl.landing(url).state != "missing")
    return Known(
        origins=sorted({*crawl.origins, origin_of(published_at or crawl.home)}),
        pages={
            path_of(url): "".join(subjects.of_pages.get(url, [])[:1])[:100]
            for url in sorted(working)
            if url in crawl.pages or crawl.visit(url).state != "ok"
        },
        folder=None if crawl.capped else path_of(crawl.folder),
        told=told,
    )


EXAMINER = Examiner[None](conclude)
