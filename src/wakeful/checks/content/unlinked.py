"""Translations that are where they belong, though no link or sitemap leads there."""

import asyncio
from itertools import islice

from wakeful.checks.content.languages import base_of, written_language
from wakeful.checks.content.pairing import Pairing
from wakeful.checks.pages import Page
from wakeful.checks.probing import Prober
from wakeful.checks.profiles import profile_of
from wakeful.checks.visits import Crawl
from wakeful.fetch.responses import Response

_MOST = 200


async def unlinked_translations(prober: Prober, pairing: Pairing, crawl: Crawl) -> set[str]:
    async def is_there(address: str, locale: str) -> bool:
        answer = await prober.get(address, html_only=True)
        if not (isinstance(answer, Response) and answer.ok):
            return False
        # Some servers answer for any address, with the home page or the source.
        page = Page(answer)
        return base_of(locale) == (written_language(page.blocks) or base_of(profile_of(page).language))

    places = (
        (address, locale)
        for original in pairing.originals
        for locale, pairs in pairing.translations.items()
        if original not in pairs and (address := pairing.address_for(original, locale))
    )
    untried = list(islice((place for place in places if place[0] not in crawl.visits), _MOST))
    answers = await asyncio.gather(*(is_there(*place) for place in untried))
    return {address for (address, _), found in zip(untried, answers, strict=True) if found}
