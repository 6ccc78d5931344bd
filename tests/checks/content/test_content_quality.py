import pytest

from tests.sites import link, page

pytestmark = pytest.mark.anyio
HEAD = '<meta charset="utf-8">'
TEXT = f"<p>{'We bake our bread by hand every single morning. ' * 7}</p>"
CASES = {
    "placeholder-text": (
        [
            "Lorem ipsum dolor sit amet.",
            "Your text here",
            "This is placeholder text.",
            "We are [Company Name].",
            "Call [insert number here].",
        ],
        ["Lorem ipsum dolor is dummy text, used in typesetting.", "Paste your text here to count it."],
    ),
    "todo-marker": (
        ["TODO: add the prices", "The price is TBD.", "Opening hours [TODO]", "FIXME"],
        ["Keep a TODO list.", "TODO EL PAN", "<code>TODO: x</code>", "See https://a.example/?TODO:"],
    ),
    "template-leftover": (
        [
            "Hello {{ user.name }}!",
            "{% if sale %} Sale",
            "Dear %FIRST_NAME%, hello",
            "%%title%%",
            "You have %d loaves.",
            "Only ${price} today",
            "By [object Object]",
            "From $NaN a month",
            "Posted by undefined",
            "Price: undefined",
            "<footer>© {{ year }}</footer>",
        ],
        [
            "Open %APP_DATA%\\bread and save 5 %, or 10%s",
            "The limit is undefined.",
            "It has undefined behaviour, and NaN is not a number.",
            "<pre>{{ name }}</pre><p>Here {{ name }} is filled in.</p>",
            "In a Jinja template, {{ name }} prints a variable.",
            'You may see "[object Object]" there.',
            '<div id="app">{{ count }}</div><script src="/vue.js"></script>',
        ],
    ),
    "unrendered-markup": (
        ['[contact-form-7 id="12"]', "It is **very good**.", "See [us](https://a.example/).", "A&lt;br&gt;B"],
        [
            "He said [sic] so [1](a).",
            "2**8 and 3**2",
            "In Markdown syntax, **this** is bold.",
            "f**k and s**t",
        ],
    ),
    "garbled-text": (
        ["CafÃ©", "Itâ€™s", "ÐŸÑ€Ð°", "Caf\ufffd", "Fish &amp;amp; chips", "It&amp;#39;s", "Â£5"],
        ["«IRMÃ» SÃO Âge „Fuß“ Åland", "R&amp;D; AT&amp;T", "In HTML, the entity &amp;amp; is used.", "שלום"],
    ),
    "doubled-word": (
        ["We bake the the bread.", "The the bread is good.", "It is our <b>best</b> best."],
        [
            "She had had enough, and that that was so.",
            "Nous nous levons. Frauen, die die Welt sehen.",
            "<p>We all like bread</p><p>bread is good for you</p>",
            "Run the <code>the</code> the command.",
            "We went to Bora Bora in May, may it last.",
            "You can log in in a minute.",
        ],
    ),
}


def publish(site, pages):
    site.pages.update({**pages, "/": page(*map(link, pages))})


@pytest.mark.parametrize("rule", CASES)
async def test_each_fault_is_found_and_no_near_miss(site, run, rule):
    faults, near_misses = CASES[rule]
    bodies = enumerate(faults + near_misses)
    publish(site, {f"/{place:02}": page(TEXT, body, head=HEAD) for place, body in bodies})
    [finding] = (await run("content-quality")).new
    assert (finding.rule, finding.pages) == (rule, [site.at(f"/{n:02}") for n in range(len(faults))])


async def test_titles_and_descriptions_are_read_and_the_sentence_is_quoted(site, run):
    description = '<meta name="Description" content="Fresh. We bake the the bread. Come in.">'
    publish(site, {"/a": page(TEXT, title="undefined | Bakery", head=description)})
    assert {finding.rule: finding.evidence for finding in (await run("content-quality")).new} == {
        "template-leftover": '"undefined | Bakery"',
        "doubled-word": '"We bake the the bread."',
    }


async def test_a_language_that_repeats_words_is_left_alone(site, run):
    french = page("<p>Identifiez vos disques en en affichant la liste.</p><video></video>")
    publish(site, {"/a": f'<html lang="id">{TEXT}<p>Roti untuk anak anak kami.</p>', "/b": french})
    assert (await run("content-quality")).new == []


async def test_only_a_page_that_is_there_to_be_read_can_be_thin(site, run):
    pages = {
        "/thin": page("<p>Coming soon.</p>"),
        "/contact": page("<p>Call us.</p>"),
        "/list": page(f"<ul><li>{link('/thin')}</li></ul>"),
        "/film": page("<video></video>"),
        "/hidden": page("Short.", head='<meta name="robots" content="noindex">'),
        "/chinese": page("我们每天早上手工烘焙面包。" * 10, head=HEAD),
    }
    publish(site, pages)
    [finding] = (await run("content-quality")).new
    assert (finding.rule, finding.pages, finding.evidence) == ("thin-page", [site.at("/thin")], "has 2 words")


async def test_only_changed_blocks_are_news_for_the_model(site, run):
    publish(site, {"/a": page(TEXT)})
    assert (await run("content-quality")).excerpts == []
    site.pages["/a"] = page(TEXT, "<p>We now delivr on Sundays.</p><pre>some code of ours</pre>")
    [excerpt] = (await run("content-quality")).excerpts
    assert (excerpt.url, excerpt.text, excerpt.is_news) == (site.at("/a"), "We now delivr on Sundays.", True)
    assert (await run("content-quality")).excerpts == []


async def test_odd_markup_upsets_no_check(site, run):
    runs = "".join(f"<p>{piece * 3000}</p>" for piece in ("{{a", "[a ", "**a", "1,", "2020 ", "Ã", "1 "))
    scripts = ("[" * 5000, '{"@type": ["Article", {}], "dateModified": "2020-13-45", "author": null}', "7")
    head = "".join(f'<script type="application/ld+json">{script}</script>' for script in scripts)
    body = (
        f"<A HREF>a</A><time datetime>x</time><meta name><p>Updated May 0000, sale ends 99/99/2020</p>{runs}"
    )
    publish(site, {"/blog/a": page(body, head=head), "/empty": "", "/frames": "<frameset></frameset>"})
    assert (await run("content-quality", "refresh", "citations", "translation")).unverified == []
