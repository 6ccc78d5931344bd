"""The whole loop, on a real Hugo site."""

import shutil
import subprocess

from tests.changes.reviewing import Desk, edit
from tests.model import calls
from tests.repositories import Repository

POST = "content/blog/pain.fr.md"
SITE = {
    "hugo.toml": (
        'defaultContentLanguage = "en"\ndisableKinds = ["taxonomy", "term"]\n'
        "[languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n"
    ),
    "layouts/_default/single.html": "<h1>{{ .Title }}</h1>{{ .Content }}",
    "layouts/_default/list.html": '{{ range site.RegularPages }}<a href="{{ .Permalink }}">Post</a>{{ end }}',
    "content/blog/bread.md": "---\ntitle: Bread\n---\nHello.\n",
    "content/blog/bread.fr.md": "---\ntitle: Pain\n---\nBonjour.\n",
}


def test_a_routine_mends_a_french_post_and_does_not_wake_on_its_own_change(
    app, project, site, model, tmp_path
):
    assert shutil.which("hugo"), "Hugo is not installed. Run scripts/test, which gets it."
    clone = Repository.make(tmp_path / "clone", SITE)
    origin = clone.clone(tmp_path / "origin.git", bare=True)

    def publish():
        """Builds main, lets Wakeful look, and gives the post as it is served."""
        clone.git("pull", "--quiet", origin, "main")
        public = tmp_path / "public"
        build = ["hugo", "--quiet", "--noBuildLock", "--source", clone.path, "-d", public, "-b", site.url]
        subprocess.run(build, check=True)
        for file in filter(lambda path: path.is_file(), public.rglob("*")):
            site.pages[f"/{file.relative_to(public)}".removesuffix("index.html")] = file.read_text()
        app.post(f"{project.path}/sync")
        project.emit("site.published", commit=clone.head())
        app.later(minutes=1)
        return site.pages.get("/fr/blog/pain/")

    def actors(kind):
        return [event["actor"].get("id") == routine.id for event in project.events(kind)]

    desk = Desk(project, model, origin)
    publish()
    routine = project.routine(instructions="Mend typos.", event={"text": "when a French blog post changes"})
    model.will(edit("levian", "levain", POST), calls("quiet"))
    clone.commit({POST: "---\ntitle: Le pain\n---\nDu levian et de la farnie.\n"}, "Write about bread")
    clone.git("push", origin, "main")
    assert "levian" in publish()
    routine.ended(1)

    assert desk.approve(desk.changes()[0])["state"] == "merged"
    assert "Du levain" in publish()
    assert actors("content.changed") == [False, True]

    # With main checked out, the merge is the person's, and they squash it in words of their own.
    desk = Desk(project, model, clone)
    publish()
    change = desk.approve(desk.proposed(routine, edit("farnie", "farine", POST)))
    clone.squash(change["branch"], "Spelling")
    clone.git("push", origin, "main")
    assert "de la farine" in publish()
    desk.settle()
    assert desk.get(change)["state"] == "merged"
    assert actors("content.changed") == actors("code.changed") == [False, True, True]
    assert actors("site.published")[-1]
    routine.ended(2)

    clone.git("revert", "--no-edit", "HEAD")
    publish()
    routine.ended(3)
