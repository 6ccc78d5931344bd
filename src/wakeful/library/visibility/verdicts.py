"""What a measurement has to tell: its rates the first time, and later only a change beyond the noise."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wakeful.checks.findings import Excerpt, Finding, Severity, finding_id
from wakeful.library.visibility.rates import Answer, Standing, by_prompt, matched, standings
from wakeful.library.visibility.settings import CHECK, Brand
from wakeful.prose import clipped, listed

_PROMPTS_TOLD = 5
_DOMAINS_TOLD = 4


def notices_of(
    answers: Sequence[Answer], baseline: Sequence[Answer], brands: Sequence[Brand]
) -> list[Finding]:
    run_id, model = answers[0].run_id, answers[0].model
    now = standings(answers, brands)
    if not matched(answers, baseline):
        message = f"Among the answers of {model}, {_in_words(now[0])}."
        return [finding("measured", "advice", message, run_id, evidence=_shares(now))]
    before, after = (standings(matched(*pair), brands) for pair in ((baseline, answers), (answers, baseline)))
    return [
        finding(rule, severity, message, run_id, str(place), evidence=_shares(now))
        for place, pair in enumerate(zip(before, after, strict=True))
        for rule, severity, message in _changes(*pair, is_own=place == 0)
    ]


def weakest_prompts(answers: Sequence[Answer], own: Brand) -> Excerpt:
    groups = [(standings(group, [own])[0], group) for group in by_prompt(answers).values()]
    groups.sort(key=lambda pair: (pair[0].citations.rate or 0, pair[0].mentions.rate or 0))
    lines = [
        f"{clipped(group[0].prompt, 150)} Named in {ours.mentions.hits} of {ours.mentions.n} answers, "
        f"cited in {ours.citations.hits}. Sources: {_most_cited(group)}."
        for ours, group in groups[:_PROMPTS_TOLD]
    ]
    return Excerpt(about="The prompts where the site was cited least", text="\n".join(lines))


def finding(
    rule: str, severity: Severity, message: str, *cause: str, evidence: str = "", fix: str = ""
) -> Finding:
    id = finding_id(CHECK, rule, *cause)
    return Finding(
        id=id, check=CHECK, rule=rule, severity=severity, message=message, evidence=evidence, fix=fix
    )


def _changes(before: Standing, after: Standing, *, is_own: bool) -> Iterator[tuple[str, Severity, str]]:
    for noun, old, new in (
        ("mentions", before.mentions, after.mentions),
        ("citations", before.citations, after.citations),
    ):
        if new.differs_from(old):
            way = "rose" if new.low > old.low else "fell"
            message = f"{noun.capitalize()} of {after.name} in AI answers {way} from {old} to {new}."
            yield f"{noun}-{way}", "warning" if is_own and way == "fell" else "advice", message


def _in_words(own: Standing) -> str:
    cited = f"cited in {own.citations} with sources" if own.citations.n else "citations could not be counted"
    return f"{own.name} is named in {own.mentions}, and {cited}"


def _shares(brands: Sequence[Standing]) -> str:
    shares = [f"{one.name} {one.share:.0%}" for one in brands if one.share is not None]
    return f"Share of mentions: {listed(shares)}." if len(shares) > 1 else ""


def _most_cited(answers: Sequence[Answer]) -> str:
    counts = Counter(domain for one in answers for domain in sorted({s.domain for s in one.sources} - {""}))
    return ", ".join(domain for domain, _ in counts.most_common(_DOMAINS_TOLD)) or "none"
