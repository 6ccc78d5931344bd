import json

import pytest

from tests.sites import link, page

pytestmark = pytest.mark.anyio
BYLINE = "<p>By Ann Baker</p><p>3 May 2024</p>"
ANSWER = "<p>Rye bread keeps for a week when you wrap it in a linen cloth.</p>"
REST = f"<h2>Storing</h2><p>{'A loaf stays fresh for longer in a cool and dry cupboard. ' * 8}</p>"
GERMAN = f"<p>{'Ein Brot bleibt in einem kühlen und trockenen Schrank länger frisch. ' * 9}</p>"
FIGURE = "<p>About 42% of all bread is thrown away.</p>"
POST = {"@type": "BlogPosting", "author": "Ann", "datePublished": "2024-05-03"}
DATA = json.dumps({"@context": "https://schema.org", **POST})
SCHEMA = f'<script type="application/ld+json">{DATA}</script>'


def article(opening=ANSWER, end="", byline=BYLINE, head=""):
    return page(f"<article><h1>Rye</h1>{byline}{opening}{REST}{end}</article>", head=head)


@pytest.mark.parametrize(
    ("rules", "html"),
    [
        ([], article()),
        (["slow-opening"], article("<p>In today's busy world, bread matters more than ever.</p>")),
        (["slow-opening"], article("<p>Is there anything better than bread?</p>")),
        ([], article("<p>How long does rye keep? A week, in a linen cloth.</p>")),
        (["unsourced-figure"], article(end=FIGURE)),
        ([], article(end=f"{FIGURE}<p>See {link('https://waste.example/', 'the count')}.</p>")),
        ([], article(end="<p>According to the council, 42% of bread is thrown away.</p>")),
        ([], article(end='<p>About 42% is thrown away.<sup><a href="#note">1</a></sup></p>')),
        ([], article(end="<p>It is 100% rye, and 20% off, at <code>50%</code>.</p>")),
        (["dependent-section"], article(end="<h2>Freezing</h2><p>As mentioned above, it keeps.</p>")),
        ([], article(end="<h2>Freezing</h2><p>It is best to slice rye before you freeze it.</p>")),
        (["no-author"], article(byline="<p>3 May 2024</p>")),
        (["no-date"], article(byline="<p>By Ann Baker</p>")),
        ([], article(byline="", head=SCHEMA)),
        ([], article(end="<li>Baking (45%)</li>")),
        (
            [],
            page(
                f"<p>Von Anna</p><p>3. Mai 2024</p><p>Ist Brot gut?</p>{GERMAN}<p>Etwa 42% sind Abfall.</p>"
            ),
        ),
    ],
    ids=lambda value: "" if isinstance(value, str) else "-".join(value),
)
async def test_rules(site, run, rules, html):
    site.pages.update({"/": page(link("/blog/rye")), "/blog/rye": html})
    found = (await run("citations")).new
    assert [(finding.rule, finding.severity) for finding in found] == [(rule, "advice") for rule in rules]


@pytest.mark.parametrize(
    ("rules", "html"),
    [
        (["unsourced-figure"], page("<p>Some 73% of companies fail.</p>")),
        (["slow-opening"], page("<p>In today's fast-paced world, bread matters more than ever.</p>")),
        (["dependent-section"], page("<h2>Rye</h2><p>As mentioned above, it keeps.</p>")),
        (
            [],
            page("<p>Welcome to our bakery, where the rye is 40% lighter.</p><h2>Rye</h2><p>They keep.</p>"),
        ),
        (["no-date"], page(f"<article><p>By Ann Baker</p>{ANSWER}</article>")),
        ([], page(REST, "<pre>bake --rye</pre>", title="How to bake")),
    ],
    ids=lambda value: "" if isinstance(value, str) else "-".join(value),
)
async def test_short_pages_plain_pages_and_manuals(site, run, rules, html):
    site.pages.update({"/": page(link("/a")), "/a": html})
    assert [finding.rule for finding in (await run("citations")).new] == rules


async def test_only_articles_must_source_every_figure_and_the_model_gets_those_that_changed(site, run):
    pages = {"/blog/a": article(end=FIGURE), "/blog/b": article(end=FIGURE)}
    pages |= dict.fromkeys(("/shop", "/blog/", "/blog/tag/rye"), page(REST, FIGURE))
    site.pages.update({**pages, "/": page(*map(link, pages))})
    found = await run("citations")
    [finding] = found.new
    assert finding.evidence == '"About 42% of all bread is thrown away."'
    assert (
        finding.pages
        == [excerpt.url for excerpt in found.excerpts]
        == [site.at("/blog/a"), site.at("/blog/b")]
    )
    assert (await run("citations")).excerpts == []
