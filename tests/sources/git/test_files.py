"""What one file holds, however it was saved and wherever it lies."""

import json
import unicodedata
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from wakeful.sources.git.documents import read_document, text_of
from wakeful.sources.git.files import media_type, read_file
from wakeful.sources.git.places import with_languages
from wakeful.sources.git.sites import Site, read_site, settings_at
from wakeful.sources.git.values import Unreadable
from wakeful.triggers.fields import check_json

POST = "---\ntitle: Café\ndate: 2024-01-05T10:00:00Z\ntags: [a, b]\n---\nOne.\n\nTwo.\n"
FIELDS = {"title": "Café", "date": "2024-01-05T10:00:00Z", "tags": ["a", "b"], "body": "One.\n\nTwo."}
HUGO = {"hugo.toml": 'defaultContentLanguage = "en"\n[languages.en]\n[languages.fr]\n'}
DOCUSAURUS = {"web/docusaurus.config.ts": "i18n: {defaultLocale: 'en', locales: ['en', 'fr']}"}


def entries(*paths, settings=None, text=POST):
    sites = [read_site(*settings_at(path), {path: written}) for path, written in (settings or {}).items()]
    sites = with_languages(sites + [Site()] * all(site.root for site in sites), paths)
    found = [read_file(path, text.encode(), sites).entry for path in paths]
    return [entry and (entry.content_type, entry.entry_id, entry.locale) for entry in found]


def things(path, text):
    return read_file(path, text.encode(), [Site()]).things


@pytest.mark.parametrize(
    "saved",
    [
        POST.encode("utf-8-sig"),
        POST.replace("\n", "\r\n").encode("utf-16"),
        unicodedata.normalize("NFD", POST).encode(),
        ("\n" + POST.replace("---\n", "--- \n").replace("T10:00:00Z", " 10:00:00 +0000")).encode(),
        '+++\ntitle = "Café"\ndate = 2024-01-05T10:00:00Z\ntags = ["a", "b"]\n+++\nOne.\n\nTwo.'.encode(),
        (json.dumps(FIELDS | {"body": None}, indent=2) + "\nOne.\n\nTwo.").encode(),
        f"---json\n{json.dumps(FIELDS)}\n---\nOne.\n\nTwo.".encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read_document(text_of(saved)) == FIELDS


def test_yaml_keeps_what_people_mean_as_text():
    matter = "lang: no\nat: 12:30\nzip: 01234\nday: 2024-13-45\n1: !!python/name:os.system x\n"
    fields = read_document(f"---\n{matter}a: &a {{x: 1, y: 2}}\nb: {{<<: *a, y: 3}}\n---\n")

    assert list(fields.values())[:5] == ["no", "12:30", "01234", "2024-13-45", "x"]
    assert fields["b"] == {"x": 1, "y": 3}
    assert read_document("{{< note >}}") == {"body": "{{< note >}}"}


BOMB = "a0: &a0 lol\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"---\nok: 1\ntitle: a: b\n---\n", "line 3"),
        (b"+++\ntitle = \n+++\n", "TOML .* line 2"),
        (b'{"title": }', "JSON"),
        (b"---\ntitle: a\n", "no closing ---"),
        (b"---\n- a\n---\n", "names and values"),
        (f"---\n{BOMB}---\n".encode(), "aliases repeat"),
        (b"---\na: " + b"[" * 100_000 + b"\n---\n", "nest"),
        (b"+++\na = " + b"[" * 100_000 + b"\n+++\n", "nested"),
        (b"+++\n" + b"a." * 100_000 + b"a = 1\n+++\n", "nested"),
        ("é".encode("latin-1"), "UTF-8"),
        (None, "larger than 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_says_what_is_wrong(data, why):
    with pytest.raises(Unreadable, match=why):
        read_file("content/blog/a.md", data, [Site()])


@given(st.sampled_from(["---", "+++", ""]), st.text(' \n\t-:=[]{}&*!<"\\u0d8a1.?|#,', max_size=40))
def test_any_front_matter_is_refused_or_can_be_stored(fence, matter):
    with suppress(Unreadable):
        check_json(read_document(f"{fence}\n{matter}\n{fence}\nText"))


WORDS = st.text("abcé :#'\"-\n", min_size=1, max_size=8)


@given(
    st.dictionaries(WORDS, WORDS | st.booleans() | st.lists(st.integers(-9, 10**9), max_size=2), max_size=3)
)
def test_what_yaml_writes_is_read_back(fields):
    assert read_document(f"---\n{yaml.safe_dump(fields)}---\nText") == fields | {"body": "Text"}


@pytest.mark.parametrize(
    ("path", "settings", "entry"),
    [
        ("content/fr/blog/a.md", None, ("blog", "a", "fr")),
        ("content/blog/pt-BR/a b.MD", None, ("blog", "a b", "pt-BR")),
        ("content.fr/blog/a.md", None, ("blog", "a", "fr")),
        ("content/blog/a/index.fr.md", HUGO, ("blog", "a", "fr")),
        ("content/blog/_index.md", HUGO, ("blog", "_index", "en")),
        ("content/about/index.md", HUGO, ("pages", "about", "en")),
        ("content/changelog.md", HUGO, ("pages", "changelog", "en")),
        ("content/themes/dark.md", HUGO, ("themes", "dark", "en")),
        ("content/archetypes/hero.md", HUGO, ("archetypes", "hero", "en")),
        ("content/de/a.md", HUGO, ("de", "a", "en")),
        ("content/it/a.md", None, ("it", "a", None)),
        ("content/blog/go/node.js.md", None, ("blog", "go/node.js", None)),
        ("content/blog/my-go/a.md", None, ("blog", "my-go/a", None)),
        ("texte/blog/a.md", {"hugo.yaml": "languages: {no: {contentDir: texte}}"}, ("blog", "a", "no")),
        ("content/a.md", {"config/_default/languages.toml": "[de]\n"}, ("pages", "a", "de")),
        ("apps/www/src/content/docs/index.mdx", None, ("docs", "index", None)),
        ("src/content/blog/a.mdx", {"astro.config.mjs": 'defaultLocale: "es"'}, ("blog", "a", "es")),
        ("news/_posts/2024-01-05-a.md", {"_config.yml": "lang: nl"}, ("posts", "news/2024-01-05-a", "nl")),
        ("fr/_recipes/a.md", {"_config.yml": ""}, ("recipes", "a", "fr")),
        ("site/posts/a.md", {".eleventy.js": "dir: {input: './site'}"}, ("posts", "a", None)),
        ("web/docs/guide/a.md", DOCUSAURUS, ("docs", "guide/a", "en")),
        (
            "web/i18n/fr/docusaurus-plugin-content-docs/current/guide/a.md",
            DOCUSAURUS,
            ("docs", "guide/a", "fr"),
        ),
        ("web/i18n/fr/docusaurus-plugin-content-blog/a/index.md", DOCUSAURUS, ("blog", "a", "fr")),
        ("notes/a.md", DOCUSAURUS, None),
        ("docs/a.md", HUGO, None),
        *[
            (path, None, None)
            for path in (
                *("README.md", "CHANGELOG.md", "content/blog/readme.md", "node_modules/x/content/a.md"),
                *(
                    "themes/x/exampleSite/content/a.md",
                    "archetypes/blog.md",
                    ".github/a.md",
                    "_includes/a.md",
                ),
            )
        ],
    ],
)
def test_a_path_says_the_type_the_entry_and_the_language(path, settings, entry):
    assert entries(path, settings=settings) == [entry]


def test_a_doubtful_name_is_a_language_beside_a_sure_one_or_a_translation():
    assert entries("content/en/blog/a.md", "content/it/blog/b.md")[1] == ("blog", "b", "it")
    assert entries("content/blog/a.md", "content/blog/a.it.md")[1] == ("blog", "a", "it")
    assert entries("content/blog/_index.md", "content/blog/it/_index.md")[1] == ("blog", "it/_index", None)


def test_front_matter_may_say_the_language_and_the_entry():
    assert entries("content/a.md", text="---\nlang: NO\ntranslationKey: b\n---") == [("pages", "b", "NO")]
    assert entries("content/a.md", text="---\nlanguage: go\n---") == [("pages", "a", None)]
    assert entries("content/a.md", "notes/a.md", text="Plain") == [("pages", "a", None), None]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "src/content.config.ts",
            "const b = defineCollection({x: z()}); export const collections = {blog: b}",
        ),
        ("src/content/config.ts", "export const collections = {blog: defineCollection({})}"),
        ("keystatic.config.ts", "collections: {blog: collection({label: 'Blog'})}"),
        ("contentlayer.config.js", "defineDocumentType(() => ({\n  name: 'blog', fields: {}}))"),
        ("tina/config.ts", "collections: [{name: 'blog', path: 'content', fields: [{name: 'title'}]}]"),
        ("static/admin/config.yml", "collections: [{name: blog}]"),
        ("src/api/blog/content-types/blog/schema.json", "{}"),
        ("studio/schemaTypes/blogType.ts", "defineType({name: 'blog', type: 'document'})"),
        ("archetypes/blog.md", "---\ntitle: {{ .Name }}\n---"),
    ],
)
def test_a_content_model_names_its_types(path, text):
    assert things(path, text).keys() - {("schema", "")} == {("schema", "blog")}


def test_forms_domains_and_media_are_known():
    page = '<FORM id="a"></FORM><!-- <form id="b"></form> --><form name="{{ x }}"></form>'

    assert list(things("layouts/c.html", page)) == [("form", "a"), ("form", "layouts/c")]
    assert things("content/a.md", "```html\n<form id=a></form>\n```") == {}
    assert list(things("static/CNAME", "\ufeffWWW.Shop.example\r\n")) == [("domain", "www.shop.example")]
    assert list(map(media_type, ["a.JPG", "a.webp", "a.ts"])) == ["image/jpeg", "image/webp", None]
