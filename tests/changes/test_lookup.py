import pytest

from wakeful.changes.page_sources import meant_file, sources_of

FILES = [
    "content/_index.md",
    "content/blog/_index.md",
    "content/blog/pain.md",
    "content/blog/pain.fr.md",
    "content/de/blog/pain/index.md",
    "content/Notre équipe.md",
    "_posts/2030-01-07-hello.md",
    "app/prices/page.tsx",
    "layouts/index.html",
    "static/pain.png",
]


@pytest.mark.parametrize(
    ("address", "source"),
    [
        ("https://example.com/", "content/_index.md"),
        ("https://example.com/blog/", "content/blog/_index.md"),
        ("https://example.com/blog/pain/?a=1#top", "content/blog/pain.md"),
        ("/fr/blog/pain/", "content/blog/pain.fr.md"),
        ("/de/blog/pain/index.html", "content/de/blog/pain/index.md"),
        ("/notre-%C3%A9quipe/", "content/Notre équipe.md"),
        ("/2030/01/07/hello.html", "_posts/2030-01-07-hello.md"),
        ("/prices", "app/prices/page.tsx"),
        ("/nowhere/", None),
    ],
)
def test_a_pages_address_leads_to_its_source(address, source):
    assert sources_of(address, FILES) == ([source] if source else [])


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("https://a.example/blog/tea/", "content/blog/tea.md"),
        ("/blog/tea/", "content/blog/tea.md"),
        ("blog/tea.fr.md", "content/blog/tea.fr.md"),
        ("content/new/a.md", "content/new/a.md"),
        ("news/a.md", "news/a.md"),
        ("../blog/tea.md", "../blog/tea.md"),
    ],
)
def test_a_path_that_only_one_file_fits_is_made_whole(given, meant):
    assert meant_file(given, ["content/blog/tea.md", "a/news/x.md", "b/news/x.md"]) == meant
