import re
from pathlib import Path

import pytest

from tests import sites
from tests.api import Hook, on
from tests.repositories import Repository
from wakeful.triggers.catalog import KINDS

PROJECT_KINDS = [kind.name for kind in KINDS.values() if not kind.inside_only]


def test_the_docs_name_a_source_for_each_kind():
    manual = (Path(__file__).parents[2] / "docs/sources.md").read_text()
    rows = re.findall(r"^\| (`.*?`) \|(.*)\|$", manual.partition("## Which")[2], re.MULTILINE)
    named = [kind for kinds, given in rows if given.strip(" |") for kind in re.findall("`(.*?)`", kinds)]
    assert named == PROJECT_KINDS


@pytest.mark.parametrize("database_url", [None])
def test_each_kind_wakes_a_routine_from_a_real_source(app, site, tmp_path):
    post = "---\ntitle: Hello\n---\nText\n"
    repository = Repository.make(tmp_path / "site", {"content/en/blog/a.md": post, "CNAME": "old.example"})
    project = app.project(siteUrl=site.url, repository=str(repository))
    routines = {kind: project.routine(event=on(kind), batchSeconds=0) for kind in PROJECT_KINDS}

    def sync():
        app.post(f"{project.path}/sync")

    sync()
    files = {
        "content/fr/blog/a.md": post,
        "CNAME": "new.example",
        "static/logo.png": b"\x89PNG",
        "archetypes/blog.md": post,
        "layouts/contact.html": '<form name="contact"><input name="email"></form>',
    }
    repository.branch("french", files)
    repository.merge("french")
    site.pages["/"] = sites.page("Now in French")
    sync()
    site.outage = sites.Reply("Sorry", 500)
    for _ in range(3):
        sync()
    site.outage = None
    sync()
    form, netlify = (
        Hook(app, app.post(f"{project.path}/hooks", source=name)) for name in ("form", "netlify")
    )
    app.http.post(f"{form.url}/{form.secret}", data={"email": "ana@example.com"})
    deploy = {"id": "d1", "state": "error", "context": "production", "error_message": "No space"}
    netlify.send(json=deploy, headers={"X-Netlify-Event": "deploy_failed"})

    assert [kind for kind in PROJECT_KINDS if not project.events(kind)] == []
    for kind, routine in routines.items():
        [run] = routine.ended(1)
        assert (run["outcome"], run["wake"]["eventKinds"]) == ("reported", [kind])
