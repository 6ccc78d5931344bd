import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sites import Reply, link, page
from wakeful.checks.blocks import CODE
from wakeful.checks.notes import Notes
from wakeful.checks.pages import Page
from wakeful.checks.reading import Reading
from wakeful.checks.shelf import open_shelf
from wakeful.checks.verdicts import Examiner, Verdict
from wakeful.fetch.responses import Response

pytestmark = pytest.mark.anyio


def page_of(html, **headers):
    return Page(Response("https://a.example/", 200, headers, html.encode(), 0))


def test_a_pages_own_text_leaves_out_its_template_and_tells_code_from_prose():
    html = page(
        "<header>Shop</header><nav>Home</nav><h1>Tea <b>pots</b></h1>Loose<br>words",
        "<ul><li><p>Run <code>a <var>b</var></code> now</p></li></ul><pre><div>x = 1</div></pre>",
        "<p hidden>No</p><script>no()</script><footer>2030</footer>",
    )
    assert page_of(html).blocks == [
        ("h1", "Tea pots", "Tea pots"),
        ("div", "Loose words", "Loose words"),
        ("li", "Run a b now", f"Run {CODE} now"),
        ("pre", "x = 1", ""),
    ]
    assert page_of(page("Outside<main><header>Title</header>Inside</main>")).text == "Title\nInside"


@given(st.lists(st.sampled_from(["<p>", "</p>", "<div>", "</div>", "<b>", "<li>", "<code>", "a ", "b "])))
def test_no_word_is_lost_or_moved_whatever_the_markup(pieces):
    assert page_of("".join(pieces)).text.split() == [piece[0] for piece in pieces if piece[0] != "<"]


def test_after_a_publish_a_page_is_read_again_only_if_its_hash_changed(tmp_path):
    read = []
    examiners = {
        "check": Examiner(lambda _: Verdict(), read=lambda page: read.append(page.text) or page.text)
    }

    def note(page, after_publish):
        with open_shelf(tmp_path) as shelf:
            reading = Reading(examiners, shelf, after_publish)
            reading.read(page)
            assert reading.blocks_of(page.url) == page.blocks
            return reading.notes["check"].by_page()[page.url]

    assert [note(page_of(text), True) for text in ("one", "one", "two")] == ["one", "one", "two"]
    assert read == ["one", "two"]
    note(page_of("two", **{"X-Robots-Tag": "noindex"}), True)
    note(page_of("two", **{"X-Robots-Tag": "noindex"}), False)
    assert read == ["one", "two", "two", "two"]


def test_notes_come_back_whole_and_in_order_however_many_there_are():
    notes, given = Notes(), {f"/{number}": {"number": number} for number in range(1234)}
    for url, note in given.items():
        notes.add(url, note)
    assert list(notes.by_page().items()) == sorted(given.items())


def test_data_in_a_script_does_not_make_a_short_page_a_shell():
    assert not page_of(page('<script type="application/ld+json">{}</script>Hello')).is_shell
    assert page_of(page('<script type="module">go()</script>Hello')).is_shell


async def test_a_page_that_is_empty_without_javascript_is_shown_to_a_browser(site, other, run):
    script = f"fetch('/logout'); fetch('{other.url}'); document.body.innerHTML = `{link('/gone')}`"
    site.pages |= {
        "/": page("<script src=/app.js></script>"),
        "/app.js": Reply(script, type="text/javascript"),
    }

    [finding] = (await run(external=False)).new
    assert finding.target == site.at("/gone")
    assert other.requests == [] and "/logout" not in site.paths

    [gap] = (await run(chromium="/no/such/browser")).unverified
    assert gap.rule == "not-rendered" and "Install Chromium" in gap.evidence
