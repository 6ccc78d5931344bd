import pytest

from tests.sites import Reply, closed_url, link, page
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Snapshot

pytestmark = pytest.mark.anyio
BOTH = ("broken-links", "monitoring")


def rules(findings):
    return [finding.rule for finding in findings]


@pytest.fixture(autouse=True)
def one_dead_link(site):
    site.pages.update({"/": page(link("/a"), link("/b")), "/a": page(link("/gone")), "/b": page(link("/c"))})
    site.pages["/c"] = page()


async def test_a_deleted_page_is_told_once_and_its_return_too(site, run):
    [old] = (await run(*BOTH)).new
    kept = site.pages.pop("/b")
    second = await run(*BOTH)
    assert ([finding.target for finding in second.new], second.fixed) == ([site.at("/b")], [])
    assert second.still_open == [old]
    assert not (await run(*BOTH)).changed
    site.pages["/b"] = kept
    assert (await run(*BOTH)).fixed == second.new


@pytest.mark.parametrize("mend", [{"/gone": page()}, {"/a": page()}, {"/a": Reply(status=404), "/": page()}])
async def test_a_finding_is_fixed_by_the_page_or_by_losing_the_link(site, run, mend):
    first = await run()
    site.pages.update(mend)
    assert (await run()).fixed == first.new
    assert not (await run()).changed


async def test_a_finding_keeps_its_id_as_its_pages_and_status_change(site, run):
    [first] = (await run()).new
    site.pages.update({"/a": page(), "/c": page(link("/gone")), "/gone": Reply(status=500)})
    second = await run()
    assert not second.changed
    assert [(finding.id, finding.pages) for finding in second.still_open] == [(first.id, [site.at("/c")])]


async def test_a_page_that_nothing_links_to_any_more_is_still_checked(site, run):
    await run()
    site.pages["/"] = page()
    difference = await run()
    assert (difference.changed, difference.pages) == (False, 4)


@pytest.mark.parametrize("path", ["/a", "/gone"])
async def test_a_finding_that_could_not_be_checked_again_stays_open(site, run, path):
    first = await run()
    site.pages[path] = Reply(status=403)
    second = await run()
    assert (second.changed, second.still_open) == (False, first.new)


async def test_a_capped_crawl_says_neither_gone_nor_fixed_and_the_next_whole_one_does(site, run):
    await run(*BOTH)
    site.pages.update(
        {"/": page(link("/b")), "/b": page(link("/c"), link("/d"), link("/e")), "/a": Reply(status=410)}
    )
    site.pages.update({"/d": page(), "/e": page()})
    capped = await run(*BOTH, max_pages=3)
    assert (capped.capped, capped.fixed) == (True, [])
    assert "page-gone" not in rules(capped.new)
    whole = await run(*BOTH)
    assert (rules(whole.new), rules(whole.fixed)) == (["page-gone"], ["missing"])


async def test_a_dead_anchor_is_not_fixed_by_the_loss_of_its_page(site, run):
    site.pages["/a"] = page(link("/c#no"))
    await run()
    del site.pages["/c"]
    difference = await run()
    assert (rules(difference.new), difference.fixed) == (["missing"], [])


async def test_outside_findings_stay_open_while_outside_links_are_not_tried(site, other, run):
    site.pages["/a"] = page(link(other.at("/gone")), link(closed_url()))
    first = await run()
    assert rules(first.new) == ["missing", "dead-host"]
    assert (await run(external=False)).still_open == first.new
    other.outage = lambda _: None
    assert (await run()).still_open == first.new


async def test_a_finding_on_a_path_that_is_now_excluded_is_dropped_without_a_word(run):
    await run()
    difference = await run(exclude=["/a"])
    assert (difference.changed, difference.still_open) == (False, [])


@pytest.mark.parametrize("outage", [Reply(status=503), Reply(status=404), lambda _: None])
async def test_an_outage_is_told_once_and_so_is_the_recovery(site, run, outage):
    first = await run(*BOTH)
    site.outage = outage
    down = await run(*BOTH)
    assert (rules(down.new), down.fixed, down.still_open) == (["outage"], [], first.new)
    assert not (await run(*BOTH)).changed
    site.outage = None
    back = await run(*BOTH)
    assert (back.new, back.fixed, back.still_open) == ([], down.new, first.new)


def test_a_snapshot_spells_out_each_page_once():
    pages = ["https://example.com/a", "https://example.com/b"]
    findings = [
        Finding(id=id, check="c", rule="r", severity="error", message="m", pages=pages) for id in "xyz"
    ]
    snapshot = Snapshot(url="https://example.com/", pages=pages[1:]).holding(findings)
    assert snapshot.findings() == findings
    assert snapshot.model_dump_json().count(pages[0]) == 1
