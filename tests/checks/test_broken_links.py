import pytest

from tests.sites import Reply, closed_url, in_turn, link, page, redirect, serve

pytestmark = pytest.mark.anyio


def summary(findings):
    return sorted((finding.rule, finding.severity, finding.target) for finding in findings)


async def test_a_missing_page_is_one_finding_whatever_leads_to_it(site, run):
    site.pages["/"] = page(
        link("/a"), link("/b"), link("/pricing-plan#one", "Our prices"), link("/pricing-plans")
    )
    site.pages.update(
        {"/a": page(link("pricing-plan#two")), "/b": page(link("/old")), "/pricing-plans": page()}
    )
    site.pages["/old"] = redirect("/pricing-plan")
    [finding] = (await run()).new
    assert (finding.rule, finding.severity, finding.target) == ("missing", "error", site.at("/pricing-plan"))
    assert finding.pages == [site.url, site.at("/a"), site.at("/b")]
    assert "404" in finding.evidence and '"Our prices"' in finding.evidence
    assert finding.fix.endswith(site.at("/pricing-plans"))


async def test_everything_that_a_page_loads_is_checked(site, run):
    site.pages["/"] = page(
        '<img src="a.png" srcset="b,1.png 1x,c.png 2x"><script src="d.js"></script><iframe src="e"></iframe>',
        '<video poster="f.jpg"><source src="g.mp4"></video><object data="h.svg"></object><area href="i">',
        head='<link rel="stylesheet" href="j.css"><link rel="shortcut icon" href="k.ico">',
    )
    names = ["a.png", "b,1.png", "c.png", "d.js", "e", "f.jpg", "g.mp4", "h.svg", "i", "j.css", "k.ico"]
    assert sorted(finding.target for finding in (await run()).new) == [site.at(name) for name in names]


async def test_none_of_the_known_false_alarms_is_raised(site, run):
    fragments = [
        "",
        "top",
        "/route",
        "!/route",
        ":~:text=hi",
        "old",
        "caf%C3%A9",
        "café",
        "old:~:text=hi",
        "a%20b",
    ]
    site.pages["/"] = page(
        *(link(f"#{fragment}") for fragment in fragments),
        *(
            link(href)
            for href in ("mailto:a@b.c", "tel:1", "javascript:void(0)", "", " /based\n", "/moved#x")
        ),
        '<a name="old"></a><p id="café"><p id="a%20b"><img src="data:image/png;base64,AA"><img src="">',
        '<img src="/no-head.png"><template><a href="/{{url}}"></a></template><!-- <a href="/no"> -->',
        link("/paper.pdf#page=2"),
        '<link rev="made" href="/no">',
        head='<link rel="preconnect" href="/no"><link rel="dns-prefetch" href="/no">',
    )
    site.pages["/based"] = page(link("there"), link("#here"), head='<base href="/deep/">')
    site.pages.update({"/deep/there": page(), "/deep/": page('<p id="here">'), "/moved": redirect("/#old")})
    site.pages["/no-head.png"] = lambda request: Reply(status=404 if request.method == "HEAD" else 200)
    site.pages["/paper.pdf"] = Reply(type="application/pdf")
    difference = await run()
    assert (difference.new, difference.unverified, difference.pages) == ([], [], 4)


async def test_a_dead_anchor_keeps_its_fragment_and_names_the_nearest(site, run):
    site.pages.update(
        {"/": page(link("/a#instalation"), link("#nowhere")), "/a": page('<p id="installation">')}
    )
    findings = (await run()).new
    assert summary(findings) == [
        ("missing-anchor", "error", site.at("/#nowhere")),
        ("missing-anchor", "error", site.at("/a#instalation")),
    ]
    assert findings[1].fix.endswith("#installation")


async def test_an_anchor_on_a_page_that_a_script_fills_is_unverified(site, run):
    site.pages.update(
        {"/": page(link("/app#plans")), "/app": page("<div id=root></div><script>go()</script>")}
    )
    difference = await run()
    assert (difference.new, [finding.rule for finding in difference.unverified]) == (
        [],
        ["unverified-anchor"],
    )


async def test_faults_that_are_certain_are_errors_and_the_rest_unverified(site, run):
    answers = {
        "/fails": Reply(status=500),
        "/hiccup": in_turn(Reply(status=500), page()),
        "/busy": in_turn(Reply(status=429), page()),
        "/ping": redirect("/pong"),
        "/pong": redirect("/ping"),
        "/members": Reply(status=403),
        "/gateway": Reply(status=504),
    }
    site.pages.update({"/": page(*map(link, answers), link("http://exa mple.com")), **answers})
    difference = await run()
    assert summary(difference.new) == [
        ("malformed", "error", "http://exa mple.com"),
        ("redirect-loop", "error", site.at("/ping")),
        ("server-error", "error", site.at("/fails")),
    ]
    assert sorted(finding.target for finding in difference.unverified) == [
        site.at("/gateway"),
        site.at("/members"),
    ]


async def test_an_outside_link_is_an_error_only_when_it_is_missing_twice(site, other, run):
    other.pages["/flaky"] = in_turn(Reply(status=404), Reply(status=404), page())
    other.pages.update({"/410": Reply(status=410), "/moved": redirect("/")})
    site.pages["/"] = page(*(link(other.at(path)) for path in ("/flaky", "/404", "/410", "/moved")))
    assert summary((await run()).new) == [("missing", "error", other.at(path)) for path in ("/404", "/410")]


@pytest.mark.parametrize(
    "answer",
    [
        *(Reply(status=status) for status in (403, 429, 999, 500)),
        Reply(status=404, headers={"cf-mitigated": "challenge"}),
    ],
)
async def test_an_outside_host_that_will_not_say_is_unverified(site, other, run, answer):
    other.pages["/a"] = answer
    site.pages["/"] = page(link(other.at("/a")))
    difference = await run()
    assert (difference.new, summary(difference.unverified)) == (
        [],
        [("unverified-link", "warning", other.at("/a"))],
    )


@pytest.mark.parametrize(("wait", "most"), [("0", 10), ("120", 2)])
async def test_an_outside_host_that_keeps_saying_429_is_asked_no_more(site, other, run, wait, most):
    other.outage = Reply(status=429, headers={"Retry-After": wait})
    site.pages["/"] = page(*(link(other.at(f"/{n}")) for n in range(40)))
    tried, untried = sorted((await run()).unverified, key=lambda finding: "not tried" in finding.evidence)
    assert "429" in tried.evidence and "not tried" in untried.evidence
    assert len(set(other.paths)) <= most


async def test_a_few_refusals_do_not_hide_a_missing_page_on_the_same_host(site, other, run):
    other.pages = {f"/{status}": Reply(status=status) for status in (403, 429, 503, 999)}
    site.pages["/"] = page(*(link(other.at(path)) for path in [*other.pages, "/gone", "/lost"]))
    assert [finding.target for finding in (await run()).new] == [other.at("/gone"), other.at("/lost")]


async def test_a_page_that_moved_is_suggested_and_a_mere_neighbour_is_not(site, run):
    site.pages = {path: page() for path in ("/library/io.html", "/new/intro.html")}
    site.pages["/"] = page(*map(link, [*site.pages, "/library/json.html", "/old/intro.html"]))
    neighbour, moved = (await run()).new
    assert "nearest" not in neighbour.fix
    assert moved.fix.endswith(site.at("/new/intro.html"))


async def test_a_dead_outside_host_is_one_warning(site, other, run):
    dead = closed_url()
    site.pages["/"] = page(link(other.url), link(f"{dead}a"), link(f"{dead}b"))
    assert summary((await run()).new) == [("dead-host", "warning", f"{dead}a")]


async def test_when_no_outside_host_answers_none_is_blamed(site, run):
    site.pages["/"] = page(link(closed_url()), link(closed_url()))
    difference = await run()
    assert difference.new == []
    assert difference.unverified and all("internet" in finding.evidence for finding in difference.unverified)


async def test_an_outside_anchor_is_never_an_error(site, other, run):
    other.pages["/plain"] = page('<p id="user-content-usage">')
    other.pages["/app"] = page(link("/"), "<script></script>")
    site.pages["/"] = page(*(link(other.at(path)) for path in ("/plain#usage", "/plain#no", "/app#no")))
    difference = await run()
    assert summary(difference.new) == [("missing-anchor", "warning", other.at("/plain#no"))]
    assert summary(difference.unverified) == [("unverified-anchor", "warning", other.at("/app#no"))]


async def test_a_link_to_a_private_host_is_not_tried(site, other, run):
    with serve() as private:
        site.pages["/"] = page(link(private.url), link(other.url))
        [finding] = (await run(allow_private={site.host, other.host})).unverified
    assert "WAKEFUL_ALLOW_PRIVATE" in finding.evidence
    assert private.requests == []
