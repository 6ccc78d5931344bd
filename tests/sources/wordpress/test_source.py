import json
from base64 import b64encode
from datetime import UTC, datetime, timedelta

import pytest

from tests.api import eventually
from tests.sites import Reply
from tests.sources.polling import polling
from tests.sources.wordpress.stand_in import LONG_AGO, WordPress
from wakeful.errors import WakefulError
from wakeful.sources.wordpress.source import WordPressSource


@pytest.fixture
def poll(tmp_path, site):
    with polling(tmp_path, WordPressSource, site) as poll:
        yield poll


@pytest.fixture
def wp(site):
    return WordPress(site)


def actions(poll):
    return [(int(event["entryId"]), event["action"]) for event in poll.events()]


def test_another_kind_of_site_is_asked_once_a_day(poll, site):
    site.outage = Reply(status=503)
    assert (poll.events(), site.paths) == ([], ["/"])
    site.outage = None
    assert (poll.events(), site.paths[:3], len(site.paths)) == ([], ["/", "/wp-json/", "/?rest_route=/"], 4)
    assert (poll.events(), site.paths) == ([], [])
    assert not poll.source.is_found(poll.state)
    wp = WordPress(site)
    wp.root, wp.is_named, wp.has_index = "wp-json/", False, False
    wp.add()
    poll.now += timedelta(days=1)
    poll.events()
    assert poll.source.is_found(poll.state)


def test_each_thing_that_can_happen_to_an_item(poll, wp, site):
    wp.root, wp.noise = "wp-json/", "\ufeff<b>Warning</b>: key [0]<br />"
    post, draft = wp.add(lang="fr"), wp.add(status="draft")
    assert poll.events() == []
    for title in ("Once", "And again within the second"):
        wp.edit(post, title=title)
        assert actions(poll) == [(post, "updated")]
    assert poll.events() == []

    wp.root = "index.php?rest_route=/"
    wp.edit(draft, status="publish")
    wp.edit(post, status="draft")
    wp.add("recipe")
    wp.add("wp_block")
    url = site.at("uploads/caf%C3%A9.png")
    image = wp.add("attachment", source_url=url, mime_type="image/png")
    new, withdrawn, file, recipe = poll.events()
    assert (new["action"], recipe["contentType"]) == ("published", "recipe")
    assert (withdrawn["action"], withdrawn["locale"], withdrawn["url"]) == (
        "unpublished",
        "fr",
        site.at("?p=1"),
    )
    assert file == {"on": "asset.changed", "name": "café.png", "mimeType": "image/png", "url": url} | {
        "action": "created"
    }
    del wp.posts[image]
    assert poll.events() == [file | {"action": "deleted"}]

    for status in (500, 404):
        site.outage = Reply(status=status)
        with pytest.raises(WakefulError, match=f"answers {status}"):
            poll.events()


def test_many_posts_of_one_second_lose_nothing_and_cost_little(poll, wp, site):
    ids = [wp.add(at=LONG_AGO) for _ in range(350)]
    scheduled = wp.add(at=LONG_AGO - timedelta(days=1), status="future")
    wp.after_a_list = lambda query: query.get("page") == "2" and wp.posts.pop(ids[-1], None)
    assert poll.events() == []
    assert len(poll.look.baseline) == 349
    assert poll.events() == []
    assert len(site.requests) == 6
    assert len(json.dumps(poll.state)) < 50 * len(ids)

    wp.posts[scheduled] |= {"status": "publish", "date_gmt": f"{datetime.now(UTC):%FT%T}"}
    del wp.posts[ids[7]]
    assert actions(poll) == [(scheduled, "published"), (ids[7], "deleted")]
    for id in ids[10:130]:
        wp.edit(id, at=LONG_AGO + timedelta(days=1), title="Imported with an old time")
    assert actions(poll) == [(id, "updated") for id in ids[10:130]]
    for id in ids[100:330]:
        wp.edit(id, title="Edited together")
    assert actions(poll) == [(id, "updated") for id in ids[100:330]]
    assert poll.events() == []


@pytest.mark.parametrize(
    ("longest_page", "dropped"), [(10, ()), (100, ("include",)), (30, ("include", "orderby"))]
)
def test_an_api_that_has_been_cut_down_loses_nothing(poll, wp, longest_page, dropped):
    wp.longest_page, wp.dropped = longest_page, dropped
    ids = [wp.add(at=LONG_AGO + timedelta(days=day)) for day in range(130)]
    assert (poll.events(), len(poll.look.baseline)) == ([], 130)
    wp.edit(ids[0], title="The oldest")
    assert actions(poll) == [(ids[0], "updated")]
    assert poll.events() == []


def test_a_list_that_has_no_pages_and_no_counts_is_not_read_for_ever(poll, wp, site):
    wp.dropped = ("page", "counts")
    for _ in range(100):
        wp.add(at=LONG_AGO)
    assert (poll.events(), len(poll.look.baseline)) == ([], 100)
    assert len(site.requests) < 10


@pytest.mark.parametrize("database_url", [None])
def test_it_asks_for_help_only_with_trouble_of_its_own_and_while_it_is_polled(app, project, wp, site):
    def needs_after(syncs):
        for _ in range(syncs):
            app.post(f"{project.path}/sync")
        return [need["title"] for need in app.all(f"{project.path}/needs-you")]

    project.routine()
    assert needs_after(1) == []
    site.outage = Reply(status=503)
    assert (needs_after(4), len(project.events("site.down"))) == ([], 1)
    site.outage, wp.password = None, "closed"
    assert needs_after(3) == ["WordPress cannot be read"]
    app.patch(project.path, sitePoll="off")
    app.later(minutes=1)
    app.portal.call(app.services.poller.sweep)
    eventually(lambda: not needs_after(0))


def test_an_edit_is_found_after_the_clocks_went_back(poll, wp):
    wp.hours = 2
    ids = [wp.add(at=datetime.now(UTC) - timedelta(minutes=20)) for _ in range(310)]
    wp.add(at=LONG_AGO)
    poll.events()
    wp.hours = 1
    wp.edit(ids[120], title="An hour earlier, by the wall clock")
    assert actions(poll) == [(ids[120], "updated")]


@pytest.mark.parametrize("database_url", [None])
def test_a_closed_api_opens_with_a_password_and_tells_which_fields_changed(app, project, wp, site):
    def trouble(**login):
        if login:
            app.call("PUT", f"{project.path}/wordpress-login", {"username": "ana", **login}, 204)
        return app.post(f"{project.path}/sync")["items"][0]["trouble"]

    wp.password = "Basic " + b64encode(b"ana:abcd efgh").decode()
    post = wp.add(at=LONG_AGO, title="Tea &amp; cake", content="<p>Hot</p>", excerpt="<p>Hot</p>")
    assert "Make an application password" in trouble()
    assert "Enter them again" in trouble(password="wrong")
    assert trouble(password="abcd efgh") is None
    assert project.events("content.changed") == []

    wp.edit(post, content="<p>Iced</p><p>tea</p>", excerpt="<p>Iced tea</p>")
    trouble()
    [event] = project.events("content.changed")
    assert (event["contentType"], event["changedFields"]) == ("post", ["content"])
    assert (event["entry"]["title"], event["entry"]["content"]) == ("Tea & cake", "Iced\ntea")
    assert all("rest_route" in request.path for request in site.requests if request.headers["Authorization"])
    assert app.get(project.path)["hasWordpressLogin"]
    assert not app.patch(project.path, siteUrl=None)["hasWordpressLogin"]
