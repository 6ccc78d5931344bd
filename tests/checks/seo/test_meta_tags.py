import pytest

from tests.sites import link

pytestmark = pytest.mark.anyio
NOINDEX = '<meta name="robots" content="noindex">'


def meta(name, content):
    return f'<meta {"property" if name.startswith("og:") else "name"}="{name}" content="{content}">'


def made(name="Home", **parts):
    good = {
        "html": '<html lang="en">',
        "title": f"<title>{name} of the bakery</title>",
        "description": meta("description", f"All about {name}."),
        "viewport": meta("viewport", "width=device-width, initial-scale=1"),
        "card": meta("og:title", name) + meta("og:image", "https://example.com/a.png"),
        "head": "",
        "body": f"<h1>{name}</h1>",
        "links": "",
    }
    return "".join((good | parts).values())


def publish(site, pages):
    site.pages.update({**pages, "/": made(links="".join(map(link, pages)))})


@pytest.mark.parametrize(
    ("rule", "part", "fault", "near_miss"),
    [
        ("title-missing", "title", "<title> </title>", "<TITLE>خبز</TITLE>"),
        ("title-default", "title", "<title>Untitled</title>", "<title>Untitled, by Rothko</title>"),
        ("title-several", "head", "<title>Two</title>", "<svg><title>An icon</title></svg>"),
        ("title-long", "title", f"<title>{'麺' * 31}</title>", f"<title>{'é' * 60}</title>"),
        ("description-missing", "description", "<meta name=description content>", meta("DESCRIPTION", "B")),
        ("description-several", "head", meta("description", "Two"), meta("og:description", "Two")),
        ("description-long", "description", meta("description", "a" * 161), meta("description", "a" * 160)),
        ("h1-missing", "body", "<h1><img alt></h1>", '<h1><img alt="Bakery"></h1>'),
        ("h1-several", "body", "<h1>A</h1><h1>B</h1>", "<h1>A</h1><h1 hidden>B</h1>"),
        ("lang-missing", "html", "<html lang>", "<html LANG=uk>"),
        ("lang-invalid", "html", "<html lang=en_US>", "<html lang=es-419>"),
        ("viewport-missing", "viewport", "", meta("Viewport", "initial-scale=1")),
        ("viewport-fixed", "viewport", meta("viewport", "width=980"), meta("viewport", "width=device-width")),
        ("card-missing", "card", "", meta("twitter:title", "A") + meta("twitter:image", "https://a.test/a")),
        ("card-incomplete", "card", meta("og:title", "A"), meta("og:title", "A") + meta("og:image:url", "a")),
        ("card-invalid", "head", meta("og:url", "/a"), meta("og:url", "https://a.test/a")),
        ("card-invalid", "head", meta("twitter:card", "large"), meta("twitter:card", "summary")),
    ],
)
async def test_a_fault_is_found_and_its_near_miss_is_not(site, run, rule, part, fault, near_miss):
    publish(site, {"/bad": made("Bad", **{part: fault}), "/good": made("Good", **{part: near_miss})})
    [finding] = (await run("meta-tags")).new
    assert (finding.rule, finding.pages) == (rule, [site.at("/bad")])
    assert finding.severity == "advice" or not rule.endswith("-long")


async def test_the_title_of_an_svg_is_not_the_pages(site, run):
    site.pages["/"] = made(title="", links="<svg><title>An icon</title></svg>")
    assert [finding.rule for finding in (await run("meta-tags")).new] == ["title-missing"]


async def test_repeats_count_only_among_indexable_canonical_pages_of_one_language(site, run):
    copies = {
        "/hidden": made("Rye", head=NOINDEX),
        "/copy": made("Rye", head='<link rel="canonical" href="/rye">'),
        "/de": made("Rye", html='<html lang="de">'),
        "/rye?page=2": made("Rye"),
    }
    publish(site, {"/rye": made("Rye"), **copies})
    assert not (await run("meta-tags")).new
    site.pages["/hidden"] = made("Rye")
    found = {finding.rule: finding.pages for finding in (await run("meta-tags")).new}
    pages = [site.at("/hidden"), site.at("/rye")]
    assert found == {"title-repeated": pages, "description-repeated": pages}


async def test_small_groups_are_one_finding_and_a_templates_title_is_another(site, run):
    titles = [f"Pair {n // 2}" for n in range(8)] + ["Shop"] * 10
    publish(site, {f"/{n}": made(str(n), title=f"<title>{t}</title>") for n, t in enumerate(titles)})
    template, pairs = (await run("meta-tags")).new
    assert (len(template.pages), template.evidence) == (10, '"Shop"')
    assert pairs.evidence.startswith('/0 "Pair 0", as on /1; /1 "Pair 0", as on /0; /2 "Pair 1"')


async def test_a_model_gets_a_page_at_fault_once(site, run):
    publish(site, {"/rye": made("Rye", description="", links="<nav>Menu</nav><p>Baked daily.")})
    [excerpt] = (await run("meta-tags")).excerpts
    assert excerpt.url == site.at("/rye")
    assert excerpt.text == "Title: Rye of the bakery\nDescription: (none)\nOpening text: Baked daily."
    assert not (await run("meta-tags")).excerpts
