from datetime import timedelta

from wakeful.sources.recording import record
from wakeful.triggers.events import parse_event


def tell(app, project, source, kind, since=None, **fields):
    """Whether it was news."""
    event = parse_event({"on": kind, **fields}, app.now)
    return not app.portal.call(app.services.db.write, record, project.id, source, [event], since)[0]


def test_one_change_from_two_sources_is_one_event_and_two_from_one_are_two(app, project):
    def published(source, **fields):
        return tell(app, project, source, "site.published", **fields)

    assert published("netlify", commit="a1b2c3d4e5")
    assert not published("github", commit="A1B2C3D")
    assert project.emit("site.published")["duplicate"]
    assert published("netlify", commit="a1b2c3d4e5")
    assert published("github", commit="ffffffffff")
    assert published("vercel", commit="a1b2c3d4e5", branch="next")
    assert len(project.events("site.published")) == 4

    app.now += timedelta(minutes=11)
    assert published("gitlab", commit="ffffffffff")

    assert tell(app, project, "one", "form.submitted", formId="contact", answers={"name": "Ana"})
    assert tell(app, project, "two", "form.submitted", formId="contact", answers={"name": "Bo"})
    assert not tell(app, project, "two", "form.submitted", formId="contact", answers={"name": "Ana"})


def test_a_poll_is_set_against_what_was_told_since_its_last_look(app, project):
    last_look = app.now
    app.now += timedelta(seconds=1)
    project.emit("site.published")
    assert tell(app, project, "hook", "code.changed", commit="abc", paths=["a"])
    app.now += timedelta(days=2)

    assert not tell(app, project, "git", "code.changed", since=app.now, commit="abc", paths=["a", "b"])
    assert tell(app, project, "site", "site.published", since=app.now - timedelta(minutes=5))
    assert not tell(app, project, "site", "site.published", since=last_look)


def test_an_event_that_is_sent_again_is_not_told_a_second_time(app, project):
    assert not project.emit("site.published", id="deploy-1")["duplicate"]
    assert project.emit("site.published", id="deploy-1")["duplicate"]
    assert not tell(app, project, "hook", "site.published")
    assert tell(app, project, "hook", "site.published")
