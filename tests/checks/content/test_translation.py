import pytest

from tests.sites import Reply, link
from wakeful.checks.content.losses import lost_numbers, lost_placeholders
from wakeful.routines.findings.dismissals import without

pytestmark = pytest.mark.anyio
EN = (
    "<p>We bake all of our bread by hand every morning, and we bring it to your door before breakfast. "
    "The flour comes from a mill in the valley that has been run by the same family for generations.</p>"
)
FR = (
    "<p>Nous faisons tout notre pain à la main chaque matin, et nous le livrons chez vous avant le déjeuner. "
    "La farine vient d'un moulin de la vallée qui est tenu par la même famille depuis des générations.</p>"
)
DE = (
    "<p>Wir backen unser Brot jeden Morgen von Hand und bringen es Ihnen noch vor dem Frühstück an die Tür. "
    "Das Mehl kommt aus einer Mühle im Tal, die seit Generationen von derselben Familie geführt wird.</p>"
)
SHORT = "<p>You can order a loaf for the weekend until noon on the Friday before.</p>"
SECTIONS = "<h2>A</h2><h2>B</h2><h2>C</h2>"


def html(lang, body, head=""):
    return f'<html lang="{lang}"><head><meta charset="utf-8"><title>Bread</title>{head}</head><body>{body}'


def dated(day):
    return f'<meta property="article:modified_time" content="{day}T10:00:00Z">'


def hreflang(**addresses):
    return "".join(f'<link rel="alternate" hreflang="{code}" href="{to}">' for code, to in addresses.items())


def publish(site, pages, french_home="/fr/"):
    pages = {french_home: html("fr", FR), **pages}
    site.pages.update({**pages, "/": html("en", f"<nav>{''.join(map(link, pages))}</nav>{EN}")})


def pair(english, french, lang="fr", heads=("", "")):
    return {"/a": html("en", english, heads[0]), "/fr/a": html(lang, french, heads[1])}


@pytest.mark.parametrize(
    ("rules", "pages"),
    [
        ([], pair(EN, FR)),
        (["untranslated"], pair(EN, EN)),
        (["untranslated"], pair(EN, EN, "en")),
        (["wrong-language"], pair(EN, DE)),
        (["wrong-language"], pair(EN, FR, "en")),
        ([], pair("<p>Contact our team today</p>", "<p>Contact our team today</p>")),
        ([], pair(f"<pre>{EN * 9}</pre>{EN}", f"<pre>{EN * 9}</pre>{FR}")),
        (["partly-untranslated"], pair(EN + SHORT, FR + SHORT)),
        (["partly-untranslated"], pair(SHORT, SHORT)),
        ([], pair(f"<p>{'word ' * 80}</p>", f"<p>{'item alpha beta ' * 30}</p>")),
        (["missing-translation"], pair(EN, FR, heads=(hreflang(de="/de/a"), ""))),
        ([], pair(EN, f"{FR}<blockquote>{EN * 3}</blockquote>\x01\uffff")),
        (["maybe-outdated"], pair(EN + SECTIONS, FR)),
        ([], pair(EN + SECTIONS, f"{FR}<h2>A</h2><h2>B</h2>")),
        (["maybe-outdated"], pair(EN, FR, heads=(dated("2024-06-01"), dated("2023-01-01")))),
        ([], pair(EN, FR, heads=(dated("2024-06-01"), dated("2024-05-30")))),
        (["lost-number"], pair(f"{EN} $250", FR)),
        (["lost-placeholder"], pair(f"{EN} {{name}}", f"{FR} {{nom}}")),
        (["lost-link"], pair(EN + link("https://mill.example/"), FR)),
        ([], pair(EN + link("/"), FR + link("/fr/"))),
        ([], pair(EN + link("/fr/a") + f"<footer>{link('https://mill.example/')}</footer>", FR)),
        ([], pair(EN + link("https://en.mill.example/flour"), FR + link("https://fr.mill.example/farine"))),
        ([], {**pair(EN, FR), "/it/a": html("en", EN), "/fr/it/a": html("fr", FR)}),
        ([], {**pair(EN, FR), "/en-gb/a": html("en-GB", EN)}),
        ([], {**pair(EN, FR), "/b": html("en", EN, '<meta name="robots" content="noindex">')}),
        ([], {"/a": html("en", EN), "/fr/a": Reply(status=500)}),
    ],
)
async def test_rules(site, run, rules, pages):
    publish(site, pages)
    assert [finding.rule for finding in (await run("translation")).new] == rules


@pytest.mark.parametrize(
    ("home", "path", "expected"),
    [
        ("/fr/", "/a/b", "/fr/a/b"),
        ("/?lang=fr", "/a?p=1", "/a?p=1&lang=fr"),
        ("/index.fr.html", "/a.html", "/a.fr.html"),
    ],
)
async def test_a_missing_translation_is_handed_to_the_model_once(site, run, home, path, expected):
    publish(site, {path: html("en", f"<h1>Rye</h1>{EN}")}, home)
    found = await run("translation")
    assert [finding.message for finding in found.new] == [f"The page {path} has no translation into French."]
    [excerpt] = found.excerpts
    assert found.new[0].pages == [excerpt.url] == [site.at(path)]
    assert all(part in excerpt.text for part in ("French", site.at(expected), "# Rye", "We bake"))
    assert (await run("translation")).excerpts == []
    publish(site, {path: site.pages[path], expected: html("fr", f"<h1>Seigle</h1>{FR}")}, home)
    found = await run("translation")
    assert (len(found.fixed), found.new) == (1, [])


async def test_missing_translations_are_one_finding_for_each_language_and_none_when_capped(site, run):
    publish(site, {"/de/": html("de", DE), "/a": html("en", EN), "/b": html("en", EN)})
    assert (await run("translation", max_pages=4)).new == []
    assert [finding.message for finding in (await run("translation")).new] == [
        "2 pages have no translation into French.",
        "2 pages have no translation into German.",
    ]


async def test_translated_addresses_are_paired_by_hreflang_and_are_in_doubt_without(site, run):
    publish(site, {"/bread": html("en", f"{EN} $250"), "/fr/pain": html("fr", FR)})
    found = await run("translation")
    assert (found.new, [finding.rule for finding in found.unverified]) == ([], ["unpaired"])
    site.pages["/bread"] = html("en", f"{EN} $250", hreflang(en="/bread", fr="/fr/pain"))
    [finding] = (await run("translation")).new
    assert (finding.pages, finding.evidence) == ([site.at("/fr/pain")], "lacks 250")


async def test_hreflang_in_a_sitemap_pairs_pages(site, run):
    publish(site, {"/bread": html("en", f"{EN} $250"), "/fr/pain": html("fr", FR)})
    french = f'<x:link rel="alternate" hreflang="fr" href="{site.at("/fr/pain")}"/>'
    entry = f"<url><loc>{site.at('/bread')}</loc>{french}</url>"
    site.pages["/sitemap.xml"] = Reply(
        f'<urlset xmlns:x="http://www.w3.org/1999/xhtml">{entry}</urlset>', type="text/xml"
    )
    assert [finding.rule for finding in (await run("translation")).new] == ["lost-number"]


async def test_a_backlog_is_news_until_it_is_handed_out_or_dismissed(site, run):
    publish(site, {f"/{number}": html("en", EN) for number in range(4)})
    [finding] = (await run("translation")).new
    found = await run("translation")
    assert (found.new, [excerpt.is_news for excerpt in found.excerpts]) == ([], [True])
    assert without(found, {"another"}).excerpts == found.excerpts
    assert without(found, {finding.id}).excerpts == []
    assert (await run("translation")).excerpts == []


async def test_a_home_page_that_only_offers_the_languages_needs_no_translation(site, run):
    pages = {"/en/": html("en", EN), "/fr/": html("fr", FR)}
    site.pages.update({**pages, "/": html("en", "".join(map(link, pages)))})
    assert (await run("translation")).new == []


async def test_the_source_need_not_be_english(site, run):
    menu = f"<nav>{link('/en/')}{link('/brot')}</nav>"
    site.pages.update({"/": html("de", menu + DE), "/brot": html("de", DE), "/en/": html("en", EN)})
    [finding] = (await run("translation")).new
    assert finding.message == "The page /brot has no translation into English."


async def test_a_translation_is_outdated_until_it_follows_its_source(site, run):
    publish(site, pair(EN, FR))
    await run("translation")
    publish(site, pair(f"{EN}<p>Closed on Sundays.</p>", FR))
    found = await run("translation")
    assert [finding.rule for finding in found.new] == ["outdated-translation"]
    assert all(part in found.excerpts[0].text for part in ("Closed on Sundays.", "Nous faisons"))
    site.pages["/fr/a"] = Reply(status=500)
    assert not (await run("translation")).changed
    site.pages["/fr/a"] = html("fr", FR)
    assert not (await run("translation")).changed
    site.pages["/fr/a"] = html("fr", f"{FR}<p>Fermé le dimanche.</p>")
    assert len((await run("translation")).fixed) == 1


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("1,000.5 kg", "1 000,5 kg", []),
        ("1,000.5 kg", "1.000,5 kg", []),
        ("1,000.5 kg", "100 kg", ["1,000.5"]),
        ("$20.00 or $9.50", "20 $ ou 9,5 $", []),
        ("$9 a month", "19 $ par mois", ["9"]),
        ("$49 a month", "45 € par mois", []),
        ("within 30 days", "sous trente jours", []),
        ("within 30 days", "sous 14 jours", ["30"]),
        ("3 rooms", "trois chambres", []),
        ("on March 25, 2024 at 17:30, or 2024-03-26", "le lundi de Pâques", []),
        ("250 people", "۲۵۰ نفر", []),
        ("50,000 people", "5万人", []),
        ("250 people", "共有250人", []),
        ("15% off", "une remise", ["15"]),
        ("60 miles", "97 km", []),
        ("9" * 9000, "9" * 9000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers(source, translation, lost):
    assert lost_numbers(source, translation) == lost


def test_placeholders():
    assert lost_placeholders("{{ name }} has %d of %(all)s, 50%discount", "{{name}} a %d") == ["%(all)s"]


async def test_a_translation_that_nothing_links_to_is_not_missing(site, run):
    publish(site, {"/a": html("en", EN), "/b": html("en", EN)})
    site.pages.update({"/fr/a": html("fr", FR), "/fr/b": site.pages["/"]})
    assert [finding.pages for finding in (await run("translation")).new] == [[site.at("/b")]]


async def test_a_local_build_is_checked_though_its_canonicals_name_the_live_site(site, run):
    publish(site, {"/a": html("en", EN)})
    for number, (path, markup) in enumerate(site.pages.items()):
        site.pages[path] = f'{markup}<link rel="canonical" href="https://live.example/v2/{number}">'
    assert [finding.rule for finding in (await run("translation")).new] == ["missing-translation"]


async def test_a_language_with_nothing_translated_yet_is_not_taken_for_the_source(site, run):
    publish(site, {"/da/": html("en", EN), "/uk/": html("en", EN, '<meta name="robots" content="noindex">')})
    [finding] = (await run("translation")).new
    assert (finding.rule, finding.pages) == ("untranslated", [site.at("/da/")])


async def test_a_list_that_lacks_an_untranslated_post_is_no_second_fault(site, run):
    listing = f"{EN}<p>{link('/post', 'On rye bread')}</p>"
    publish(site, {**pair(listing, FR), "/post": html("en", f"<h1>On rye bread</h1>{EN}")})
    assert [finding.rule for finding in (await run("translation")).new] == ["missing-translation"]
