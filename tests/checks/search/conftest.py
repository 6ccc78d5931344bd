import pytest

from tests.sites import link, page


@pytest.fixture
def publish(site):
    """Puts up pages, each given as its title and its text, and links to them from the home page."""

    def publish(pages):
        for path, (title, text) in {"/": ("Home", ""), **pages}.items():
            menu = f"<nav>{' '.join(map(link, pages))}</nav>"
            site.pages[path] = page(menu, f"<h1>{title}</h1><p>{text}</p>", title=f"{title} | Crumb Co")

    return publish
