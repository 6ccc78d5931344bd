from wakeful.checks.findings import Excerpt, Finding
from wakeful.checks.snapshots import Difference, Snapshot
from wakeful.routines.findings.dismissals import without
from wakeful.routines.findings.occurrences import occurrences_of, unpacked


def finding(id, *pages, **more):
    return Finding(id=id, check="meta-tags", rule="r", severity="warning", message=id, pages=pages, **more)


def test_what_is_open_is_kept_with_every_page_and_detail_and_a_notice_is_not():
    details = {f"https://example.com/{number}": f"Title {number}" for number in range(5000)}
    whole, doubt = finding("a", *details, details=details), finding("b")
    found = Difference(new=[finding("a", "/1"), finding("notice")], still_open=[whole], unverified=[doubt])

    kept, unverified = occurrences_of(found, Snapshot(url="").holding([whole]))

    assert dict(unpacked(kept.packed_pages)) == details
    assert len(kept.packed_pages) < 10 * len(details)
    assert (kept.page_count, len(kept.finding.pages), len(kept.finding.details)) == (5000, 5, 5)
    assert (kept.is_verified, unverified.is_verified) == (True, False)


def test_an_excerpt_goes_only_with_the_last_finding_on_its_page():
    excerpts = [Excerpt(about="Text", url=url, text="") for url in ("/1", "/2", "/3")]
    news = Excerpt(about="Changed text", url="/1", text="", is_news=True)
    found = Difference(new=[finding("a", "/1", "/2"), finding("b", "/2")], excerpts=[*excerpts, news])

    left = without(found, {"a"})

    assert ([one.id for one in left.new], left.excerpts) == (["b"], [*excerpts[1:], news])
