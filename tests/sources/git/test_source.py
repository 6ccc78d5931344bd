"""Commits in a real repository, and the events that they give."""

import shutil
import unicodedata

import pytest

from tests.repositories import ANA, Repository
from tests.tools.scripts import on_sqlite
from wakeful.changes.authorship import Authors
from wakeful.sources.git import progress
from wakeful.triggers.events import Actor

A, B = "content/blog/a.md", "content/blog/b.md"
FORM = '<form name="contact"><input name="email"></form>'
NAMES = ("entryId", "locale", "name", "formId", "contentType", "hostname", "sourceBranch", "message")


def post(title, more=""):
    return f"---\ntitle: {title}\n{more}---\nAll about {title}.\n"


class Connected:
    def __init__(self, app, repository):
        self.app, self.project, self.seen = app, app.project(repository=str(repository)), 0
        assert self.news() == []

    def news(self):
        """In short, as (kind, name, action, changed fields)."""
        self.app.post(f"{self.project.path}/sync")
        [self.poll] = self.app.portal.call(self.app.services.poller.polls, self.project.id)
        self.events = self.app.all(f"{self.project.path}/events?")[self.seen :]
        self.seen += len(self.events)
        return [
            (
                event["on"].partition(".")[0],
                next((event[name] for name in NAMES if name in event), None),
                *([event["action"]] if "action" in event else []),
                *event.get("changedFields", []),
            )
            for event in self.events
        ]


@pytest.fixture
def repository(tmp_path):
    files = {"hugo.toml": 'languageCode = "en"', A: post("A", "old: 1\n"), B: post("B")}
    return Repository.make(tmp_path / "site", files | {"layouts/contact.html": FORM, "CNAME": "old.example"})


def test_each_sort_of_file_gives_its_events(app, repository):
    site = Connected(app, repository)
    inventory = {"contentTypes": {"blog": ["body", "old", "title"]}, "forms": {"contact": ["email"]}}
    assert app.get(site.project.path)["inventory"] == inventory | {"locales": ["en"]}

    odd = unicodedata.normalize("NFD", 'content/blog/un "café".fr.MD')
    (repository.path / "content/blog/link.md").symlink_to(repository.path / A)
    files = {
        A: post("A", "draft: true\n"),
        B: post("B").replace("\n", "\r\n").encode("utf-8-sig"),
        odd: post("Café"),
        "static/logo.PNG": b"\x89PNG",
        "archetypes/news.md": "",
        "layouts/contact.html": FORM.replace("email", "phone"),
        "CNAME": "new.example",
    }
    commit = repository.commit(files, "Much", "--date=2001-01-01T00:00:00Z")
    assert sorted(site.news()) == [
        ("asset", "logo.PNG", "created"),
        ("code", "Much"),
        ("content", "a", "unpublished", "draft", "old"),
        ("content", 'un "café"', "created", "title", "body"),
        ("domain", "new.example"),
        ("domain", "old.example"),
        ("form", "contact", "updated"),
        ("locale", "fr", "created"),
        ("schema", "news", "created"),
    ]
    assert (site.events[0]["commit"], len(site.events[0]["paths"])) == (commit, 8)
    assert all(event["actor"] == {"type": "person", "id": ANA} for event in site.events)
    [entry] = [event["entry"] for event in site.events if event.get("entryId") == "a"]
    assert entry == {"title": "A", "draft": True, "body": "All about A."}

    repository.commit({A: "---\ntitle: [\n---\n", B: None, "content/blog/c.md": post("B"), odd: None}, "Tidy")
    assert site.news()[1:] == [
        ("locale", "fr", "deleted"),
        ("content", "c", "updated", "path"),
        ("content", 'un "café"', "deleted"),
    ]
    assert site.news() == [] and site.poll.notes[0].startswith(f"{A} cannot be read: its YAML")

    repository.commit({A: post("A")}, "Mend")
    assert site.news()[1:] == [("content", "a", "published", "draft")] and site.poll.notes == []


@on_sqlite
def test_a_merge_is_told_once_and_each_change_keeps_its_author(app, repository, tmp_path, monkeypatch):
    routine = Actor("routine", "rtn_1")
    monkeypatch.setattr(
        Authors, "of", lambda _, commit, message, blobs: routine if "Bot" in message else None
    )
    site = Connected(app, repository)

    repository.branch("both", {A: post("A", "old: 2\n")}, "Bot")
    repository.git("switch", "both")
    repository.commit({B: post("B", "new: 1\n")}, "Bo", author="bo@example.com")
    repository.git("switch", "main")
    repository.merge("both")
    assert site.news() == [
        *[("code", message) for message in ("Bot", "Bo", "Merge branch 'both'")],
        ("branch", "both"),
        ("content", "a", "updated", "old"),
        ("content", "b", "updated", "new"),
    ]
    bo = "bo@example.com"
    assert [event["actor"]["id"] for event in site.events] == ["rtn_1", bo, ANA, ANA, "rtn_1", bo]

    laptop = repository.clone(tmp_path / "laptop")
    repository.commit({A: post("A", "old: 3\n")})
    repository.branch("slow", {"slow.txt": ""})
    site.news()
    laptop.commit({B: post("B", "new: 2\n")})
    laptop.git("pull", "--no-rebase")
    repository.git("pull", "--ff-only", laptop, "main")
    assert [one for one in site.news() if one[0] != "code"] == [("content", "b", "updated", "new")]

    repository.squash("slow", "Slowly (#7)")
    repository.branch("quick", {"quick.txt": ""})
    repository.git("merge", "quick")
    repository.git("branch", "-D", "slow", "quick")
    repository.git("branch", "just-started")
    assert [name for kind, name in site.news() if kind == "branch"] == ["slow", "quick"]


@on_sqlite
def test_rewritten_history_and_outages_lose_nothing_and_flood_nothing(app, repository, tmp_path, monkeypatch):
    site = Connected(app, repository)

    repository.commit({}, "Reworded", "--amend")
    assert site.news() == []
    repository.commit({B: post("B", "new: 1\n")}, "Amended", "--amend")
    repository.git("gc", "--prune=now")
    assert site.news() == [("code", "Amended"), ("content", "b", "updated", "new")]

    repository.git("branch", "--move", "aside")
    assert site.news() == [] and "no branch main" in site.poll.trouble
    repository.git("branch", "--move", "main")
    monkeypatch.setattr(progress, "MOST_STEPS", 2)
    for number in range(3):
        repository.commit({B: post("B", f"new: 1{number}\n")})
    repository.path.rename(tmp_path / "away")
    assert site.news() == [] and "no folder" in site.poll.trouble
    (tmp_path / "away").rename(repository.path)
    [mirror] = (app.settings["data"] / "repositories").glob("*.git")
    (mirror / "refs/heads/main.lock").touch()
    assert site.news() == [("code", "Edit")] * 3 + [("content", "b", "updated", "new")]

    shutil.rmtree(mirror)
    repository.commit({A: post("A")}, "Again", "--amend")
    assert site.news() == [("content", "a", "updated", "old")] and site.poll.trouble is None


@on_sqlite
def test_an_empty_repository_tells_of_its_first_commit(app, tmp_path):
    repository = Repository.make(tmp_path / "site", branch="trunk")
    site = Connected(app, repository)

    repository.commit({A: post("A")}, "First")

    assert site.news() == [("code", "First"), ("content", "a", "created", "title", "body")]
    assert site.events[0]["branch"] == "trunk"
