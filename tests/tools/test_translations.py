import pytest

from wakeful.changes.page_sources import translated_path
from wakeful.errors import Invalid
from wakeful.tools.translations import translated

ORIGINAL = b"---\r\ntitle: Tea\r\nlang: en\r\ntags: [hot]\r\n---\r\nSteep for 45 seconds.\r\n"
WORDS = {"title": "Thé : vert", "description": "Rien", "body": "# Thé : vert\n\nInfusez 45 secondes."}


@pytest.mark.parametrize(
    ("known", "source", "path"),
    [
        ("c/a.md c/a.fr.md", "c/blog/b.md", "c/blog/b.fr.md"),
        ("c/a.en.md c/a.fr.md", "c/b.en.md", "c/b.fr.md"),
        ("c/en/a.md c/fr/a.md", "c/en/blog/b.md", "c/fr/blog/b.md"),
        ("c/a.md c/fr/a.md", "c/blog/b/index.md", "c/fr/blog/b/index.md"),
        ("c/a.md c/a.de.md", "c/b.md", None),
        ("c/a.md c/a.fr.md", "c/b.html", None),
    ],
)
def test_a_translation_goes_where_the_others_are(known, source, path):
    assert translated_path(source, "fr", [*known.split(), source]) == path


def test_a_translation_keeps_the_front_matter_and_line_ends_of_its_file():
    new = translated(ORIGINAL, "fr", WORDS, None).decode()
    assert new == '---\r\ntitle: "Thé : vert"\r\nlang: "fr"\r\ntags: [hot]\r\n---\r\nInfusez 45 secondes.\r\n'
    again = translated(ORIGINAL, "fr", WORDS, b"---\nurl: /the\n---\nVieux").decode()
    assert again == '---\nurl: /the\ntitle: "Thé : vert"\n---\nInfusez 45 secondes.\n'


@pytest.mark.parametrize(
    ("original", "text", "cause"),
    [
        (ORIGINAL, "Steep for 45 seconds.", "not translated"),
        (ORIGINAL, "Infusez un peu.", "lacks 45"),
        (b"---\nurl: /tea\n---\nTea", "Thé", "cannot simply be copied"),
    ],
)
def test_a_translation_that_would_be_a_fault_is_refused(original, text, cause):
    with pytest.raises(Invalid, match=cause):
        translated(original, "fr", WORDS | {"body": text}, None)
