"""Has the scripted model propose changes, and reviews them."""

from tests.api import eventually
from tests.model import calls, says

FILES = {"content/about.md": "We bake.\n\n\n\n\nSee [prices](/prizes/).\n", "content/legal.md": "Terms.\n"}


def edit(old="We bake.", new="We bake bread.", path="content/about.md", title="Say what we bake", **more):
    return calls("propose_change", title=title, path=path, old=old, new=new, **more)


class Desk:
    def __init__(self, project, model, repository):
        self.project, self.model, self.api = project, model, project.api
        self.api.patch(project.path, repository=str(repository))
        self.configure(authorName="Olga Owner", authorEmail="olga@example.com")

    def configure(self, **settings):
        self.api.patch(f"{self.project.path}/change-settings", **settings)

    def changes(self):
        return self.api.all(f"{self.project.path}/changes")

    def get(self, change):
        return self.api.get(f"/changes/{change['id']}")

    def proposed(self, routine, *edits):
        self.model.will(*edits, calls("quiet"))
        assert routine.run()["outcome"] == "reported", self.model.requests[-1].tool_answers
        return self.changes()[-1]

    def approve(self, change, status=200):
        return self.api.post(f"/changes/{change['id']}/approve", status, revision=change["revision"])

    def revised(self, change, words, *edits):
        self.model.will(*edits, says("Done."))
        self.api.post(f"/changes/{change['id']}/revise", 202, text=words)
        eventually(lambda: not self.api.get(self.project.agent)["answering"])
        return self.get(change)

    def settle(self):
        reviews = self.api.services.reviews
        for step in 2 * (reviews.settled, reviews.sweep, reviews.settled):
            self.api.portal.call(step)

    def last_said(self):
        return self.project.chat()[-1]["text"]
