from tests import sites
from tests.model import calls


def test_a_run_fetches_its_own_site_and_no_other_even_by_redirect(app, project, site, model):
    with sites.serve({"/": "A secret"}) as other:
        app.settings["allow_private"] = "127.0.0.1"
        app.restart()
        site.pages["/away"] = sites.redirect(other.url)
        asked = [site.at("/about"), other.url, "/away", "file:///etc/passwd"]
        model.will(*(calls("fetch_page", url=url) for url in asked), calls("quiet"))
        assert project.routine(instructions="Look.").run()["state"] == "completed"
    own, elsewhere, redirected, file = model.requests[-1].tool_answers
    assert "Us" in own
    assert "only pages of" in elsewhere
    assert "another site" in redirected
    assert "only pages of" in file
    assert other.requests == []
