import pytest

from tests.checks.seo.small_sites import disallow, good, home, publish, rules, text
from tests.sites import Reply, link, page
from wakeful.checks.geo.ai_reading import snippet_limit, text_needs_script
from wakeful.checks.pages import Page
from wakeful.fetch.responses import Response

pytestmark = pytest.mark.anyio
ROBOTS = "/robots.txt"
SCRIPT = '<script src="/app.js"></script>'
MENU = f"<nav>{link('/')}</nav>"
TEXT = "Plenty of words. " * 20
ONLY_US = text("User-agent: *\nDisallow: /\n\nUser-agent: Wakeful\nAllow: /")


def answer(body, headers=None):
    return Response("https://example.com/", 200, headers or {}, body.encode(), 0)


@pytest.mark.parametrize(
    ("expected", "pages"),
    [
        ("", {}),
        ("search-blocked", {ROBOTS: disallow("/", "oai-searchbot")}),
        ("search-blocked", {ROBOTS: disallow("/a", "\ufeffx\nUser-agent: PerplexityBot/1.0 # why")}),
        ("", {ROBOTS: disallow("/private", "OAI-SearchBot")}),
        ("", {ROBOTS: disallow("/", "Claude")}),
        ("", {ROBOTS: disallow("/a")}),
        ("user-fetch-blocked", {ROBOTS: disallow("/", "Claude-User")}),
        ("training-blocked", {ROBOTS: disallow("/", "GPTBot\nUser-agent: Applebot-Extended")}),
        ("search-blocked", {ROBOTS: disallow("/", "Applebot")}),
        ("search-blocked training-blocked user-fetch-blocked", {ROBOTS: ONLY_US}),
        ("needs-javascript", {"/a": page(MENU, '<div id="app"></div>', SCRIPT)}),
        ("nosnippet", {"/a": Reply(good("/a"), headers={"X-Robots-Tag": "nosnippet"})}),
        ("", {"/llms.txt": text("# Us\n\n- [A](@/a): all about it\n- [B](https://example.com/b)")}),
        ("", {"/llms.txt": page("Any address gives a page")}),
        ("llms-txt-format", {"/llms.txt": text("User-agent: *")}),
        ("llms-txt-links", {"/llms.txt": text("# Us\n\n- [A](/gone.md)")}),
    ],
)
async def test_each_fault_and_its_near_miss(site, run, expected, pages):
    publish(site, {"/": home("/a"), "/a": good("/a"), **pages})
    found = (await run("ai-readiness", external=False)).new
    assert rules(found) == expected
    assert all(finding.severity == "advice" for finding in found if finding.rule == "training-blocked")


async def test_staging_may_keep_every_crawler_out(site, run):
    publish(site, {"/": home(), ROBOTS: ONLY_US})
    assert not (await run("ai-readiness", staging=True)).new


@pytest.mark.parametrize(
    ("needs", "sent", "shown"),
    [
        (True, page(SCRIPT), page(TEXT)),
        (False, page("Hello", SCRIPT), page("Hello", SCRIPT)),
        (True, page("<div></div>", SCRIPT), None),
        (True, page(MENU, "<main>Loading…</main>", SCRIPT), None),
        (False, page("Hello", SCRIPT), None),
        (False, page(MENU, f'<p>{TEXT}</p><div id="app"></div>', SCRIPT), None),
        (False, page(MENU, "<main><img alt></main>", SCRIPT), None),
        (False, page(MENU, '<main></main><script type="application/ld+json">{}</script>'), None),
    ],
)
def test_text_needs_a_script_only_if_the_server_left_it_out(needs, sent, shown):
    read = Page(answer(shown), as_sent=answer(sent)) if shown else Page(answer(sent))
    assert bool(text_needs_script(read)) == needs


@pytest.mark.parametrize(
    ("limited", "body", "header"),
    [
        (True, '<META NAME="Robots" CONTENT="index, max-snippet:0">', ""),
        (False, '<meta name="robots" content="max-snippet:-1"><meta name="googlebot" content>', ""),
        (False, "", "max-snippet: 160"),
        (True, "", "googlebot: nosnippet"),
        (False, "", "otherbot: nosnippet"),
        (True, f"<h1>Hello</h1><div data-nosnippet><p>{TEXT}</p></div>", ""),
        (False, f"<p>{TEXT}</p><div data-nosnippet>We use cookies.</div>", ""),
    ],
)
def test_only_a_limit_on_the_whole_page_counts(limited, body, header):
    assert bool(snippet_limit(Page(answer(body, {"X-Robots-Tag": header})))) == limited
