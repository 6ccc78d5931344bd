import json
from itertools import count
from random import Random

import pytest

from tests.api import eventually, on
from tests.sites import Reply, closed_url, in_turn, page
from tests.sources.polling import polling
from wakeful.errors import Offline
from wakeful.fetch import network
from wakeful.sources.site import documents
from wakeful.sources.site.source import SiteSource

PUBLISHED = ["site.published"]
FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/news.xml">'


@pytest.fixture
def poll(tmp_path, site, monkeypatch):
    monkeypatch.setattr(documents, "TICK_SECONDS", 0)
    with polling(tmp_path, SiteSource, site) as poll:
        yield poll


def sitemap(dates, root="urlset", tag="url", extra=""):
    entries = (f"<{tag}><loc>{url}</loc><lastmod>{at}</lastmod>{extra}</{tag}>" for url, at in dates.items())
    return Reply(f"<{root}>{''.join(entries)}</{root}>", type="application/xml")


def index(dates):
    return sitemap(dates, "sitemapindex", "sitemap")


def feed(*ids, built=""):
    items = "".join(f"<item><guid>{one}</guid></item>" for one in ids)
    return Reply(f"<rss><channel><lastBuildDate>{built}</lastBuildDate>{items}</channel></rss>")


def alternate(locale):
    return f'<link rel="alternate" hreflang="{locale}" href="/{locale}/"/>'


def test_a_noisy_site_is_quiet_and_each_real_change_is_one_publish(poll, site):
    random, ticks = Random(1), count()
    now = {"text": "Version 1", "title": "Shop", "asset": "app.1f.js", "posts": [1]}
    dates = {"/a": "2020-01-01", "/b": "2020-01-02"}

    def home(_):
        token = f"{random.getrandbits(64):x}"
        quote = random.choice(["Great", "Superb", "Fine", "Lovely"])
        lines = [now["text"], f"Request {token}", f"Served {next(ticks)} so far", quote]
        head = f'{FEED_LINK}<script src="/{now["asset"]}?v={token}" nonce="{token}"></script>'
        body = page(*(f"<p>{line}</p>" for line in random.sample(lines, 4)), title=now["title"], head=head)
        return Reply(body, headers={"ETag": f'"{token}"'})

    def shuffled(_):
        return sitemap(dict(random.sample([*dates.items(), ("/", next(ticks))], len(dates) + 1)))

    site.pages |= {"/": home, "/sitemap.xml": shuffled}
    site.pages["/news.xml"] = lambda _: feed(*now["posts"], built=next(ticks))
    assert poll.kinds(20) == []
    for change in (
        lambda: now.update(text="Version 2"),
        lambda: now.update(text="Version 1"),
        lambda: now.update(title="Store"),
        lambda: now.update(asset="app.c4.js"),
        lambda: now.update(posts=[2, 1]),
        lambda: dates.update({"/c": ""}),
        lambda: dates.update({"/a": "2021-01-01"}),
        lambda: dates.pop("/b"),
    ):
        change()
        assert (poll.kinds(), poll.kinds(2)) == (PUBLISHED, [])


def test_documents_that_fail_and_come_back_are_no_publish(poll, site):
    good = {"/": page("Hello", head=FEED_LINK), "/sitemap.xml": sitemap({"/a": ""}), "/news.xml": feed(1)}
    site.pages |= good | {"/sitemap.xml": Reply(status=500)}
    assert poll.kinds() == []
    for path, bad in [
        ("/sitemap.xml", Reply(status=404)),
        ("/sitemap.xml", sitemap({})),
        ("/news.xml", feed()),
        ("/news.xml", lambda _: None),
        ("/", page("Down for maintenance", title="Shop")),
        ("/", page("Checking your browser", title="Just a moment...")),
        ("/", ""),
    ]:
        site.pages |= good
        assert poll.kinds() == []
        site.pages[path] = bad
        assert poll.kinds() == []
    site.pages |= good | {"/news.xml": feed(2, 1)}
    assert poll.kinds() == PUBLISHED


def test_a_deploy_that_reaches_one_server_after_another_is_one_publish(poll, site):
    old, new = site.pages["/"], page("All new")
    poll.events()
    site.pages["/"] = in_turn(new, old, new)
    assert (poll.kinds(), poll.kinds(), poll.kinds()) == ([], PUBLISHED, [])


def test_a_quiet_look_is_conditional_and_bounded_however_large_the_index(poll, site):
    def tagged(reply):
        tag = f'"{hash(reply.body)}"'
        reply.headers = {"ETag": tag}
        return lambda request: Reply(status=304) if request.headers["If-None-Match"] == tag else reply

    parts = {f"/{n}.xml": {f"/{n}/{m}": "2020-01-01" for m in range(20)} for n in range(30)}
    dates = dict.fromkeys(parts, "2020-01-01")

    def build():
        site.pages |= {path: tagged(sitemap(urls)) for path, urls in parts.items()}
        site.pages["/index-of-maps.xml"] = tagged(index(dates))

    site.pages["/robots.txt"] = Reply(f"Sitemap: {site.at('index-of-maps.xml')}", type="text/plain")
    build()
    assert poll.kinds(2) == []
    assert len(site.requests) == 12
    assert all(request.headers["If-None-Match"] for request in site.requests[1:])
    assert len(json.dumps(poll.state)) < 20_000

    parts["/17.xml"]["/new"], dates["/17.xml"] = "", "2021-01-01"
    parts["/25.xml"]["/also-new"] = ""
    build()
    assert (poll.kinds(), poll.kinds(4)) == (PUBLISHED, [])
    parts["/3.xml"]["/new"] = parts["/17.xml"].pop("/new")
    build()
    assert poll.kinds(4) == []
    parts["/30.xml"], dates["/30.xml"] = {"/newer": ""}, ""
    build()
    assert poll.kinds() == PUBLISHED
    del dates["/5.xml"]
    build()
    assert poll.kinds() == PUBLISHED


def test_three_failures_in_a_row_are_one_outage(poll, site, monkeypatch):
    site.outage = Reply(status=503)
    assert poll.kinds(2) == []
    assert poll.look.again_in < SiteSource.every
    with monkeypatch.context() as patch, pytest.raises(Offline):
        patch.setattr(network, "is_cut_off_from", lambda _: True)
        poll.events()
    assert poll.events() == [
        {"on": "site.down", "url": site.url, "reason": "It answers 503 Service Unavailable."}
    ]
    assert poll.kinds(2) == []
    assert "The site is down" in poll.look.trouble
    site.outage = None
    assert poll.kinds(2) == ["site.up"]

    for outage, looks in [(Reply(status=500), 2), (None, 1), (lambda _: None, 2), (Reply(status=429), 3)]:
        site.outage = outage
        assert poll.kinds(looks) == []
    assert "keeps Wakeful out" in poll.look.trouble
    site.outage = Reply(status=502)
    assert poll.kinds(3) == ["site.down"]
    site.outage, site.pages["/"] = None, page("Mended")
    assert poll.kinds() == ["site.up", "site.published"]


def test_languages_come_and_go(poll, site):
    site.pages["/"] = page("Hello", head=alternate("en") + alternate("x-default"))
    site.pages["/sitemap.xml"] = sitemap({"/": ""}, extra=alternate("de"))
    assert poll.events() == []
    assert [event.fields["locale"] for event in poll.look.baseline] == ["de", "en"]
    site.pages["/"] = Reply(page("Hello", head=alternate("EN")), headers={"Link": '</fr/>; hreflang="fr-CA"'})
    site.pages["/sitemap.xml"] = sitemap({"/": ""}, extra=alternate("es"))
    changes = [(event.get("locale"), event.get("action")) for event in poll.events()]
    assert changes == [("es", "created"), ("fr-CA", "created"), ("de", "deleted"), (None, None)]
    site.pages["/sitemap.xml"] = Reply(status=500)
    assert poll.events() == []


def test_a_publish_wakes_a_routine_unless_a_hook_or_the_setting_says_otherwise(app, project, site):
    def publishes_after(text):
        site.pages["/"] = page(text, head=alternate("fr"))
        app.post(f"{project.path}/sync")
        return len(project.events("site.published"))

    routine = project.routine(event=on("site.published"), checks=["broken-links"], batchSeconds=0)
    site.pages["/"] = page("One", head=alternate("fr"))
    app.later(minutes=1)
    app.portal.call(app.services.poller.sweep)
    assert eventually(lambda: app.get(project.path)["inventory"]["locales"]) == ["fr"]
    assert publishes_after("One") == 0
    assert [poll["source"] for poll in app.all(f"{project.path}/sources")] == ["site"]
    assert publishes_after("Two") == 1
    assert routine.ended(1)[0]["wake"]["kind"] == "event"
    routine.change(paused=True)
    app.post(f"{project.path}/hooks", 201, source="netlify")
    assert publishes_after("Three") == 1
    app.patch(project.path, sitePoll="on")
    assert (publishes_after("Three"), publishes_after("Four")) == (1, 2)
    app.patch(project.path, sitePoll="off")
    site.requests.clear()
    assert (publishes_after("Five"), site.requests) == (2, [])

    refused = app.project(siteUrl=closed_url())
    [poll] = [app.post(f"{refused.path}/sync") for _ in range(3)][-1]["items"]
    assert "WAKEFUL_ALLOW_PRIVATE" in poll["trouble"]
    assert refused.events("site.down") == []
