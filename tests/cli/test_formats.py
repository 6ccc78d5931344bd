import re
from datetime import UTC, datetime

from selectolax.lexbor import LexborHTMLParser

from wakeful.checks.causes import examples
from wakeful.checks.findings import Finding, ranked
from wakeful.checks.snapshots import Difference
from wakeful.cli.formats.html import as_html
from wakeful.cli.formats.sarif import as_sarif
from wakeful.cli.formats.text import as_text

SITE = "https://example.com:8443/"
CHECKS = ["sitemap", "meta-tags", "broken-links"]
MARKUP = "<script>alert(1)</script> [日本](1) {0}"


def finding(id, severity, check="meta-tags", **more):
    fields = {"rule": "long-title", "message": f"Fault {id}.", "pages": [SITE], **more}
    return Finding(id=id, check=check, severity=severity, **fields)


MANY = [f"{SITE}a%20b/{number}?q=1" for number in range(5000)]
FOUND = Difference(
    new=ranked(
        [
            finding("dead", "error", "broken-links", rule="missing", message=MARKUP, pages=MANY),
            finding("odd", "warning", pages=["javascript:alert(1)"], evidence=MARKUP, fix=MARKUP),
            *(finding(f"taste{number}", "advice", pages=[]) for number in range(5)),
        ]
    ),
    unverified=[finding("doubt", "warning", "broken-links")],
    pages=5000,
)


def test_text_has_the_gravest_first_few_of_a_rule_and_a_summary_by_check():
    text = re.sub("\x1b.*?m", "", as_text(FOUND, CHECKS))
    assert [line for line in text.splitlines() if line.startswith(("==", "And"))] == [
        "== broken-links: 1 error",
        "== meta-tags: 1 warning",
        "== meta-tags: 5 advice",
        "And 2 more of the rule long-title, which --format json lists.",
        "== broken-links: 1 unverified",
    ]
    *_, table, summary = text.split("\n\n")
    rows = [" ".join(line.split()) for line in table.splitlines()[1:]]
    assert rows == ["broken-links 1 - -", "meta-tags - 1 5", "sitemap - - -"]
    assert summary == "Checked 5,000 pages: 1 error, 1 warning and 5 advice. 1 unverified."


def test_evidence_is_left_out_only_where_it_repeats_the_details():
    details = {SITE: "has 80 characters", f"{SITE}a": "has 90 characters"}
    repeating = finding("a", "advice", pages=list(details), details=details, evidence=examples(details))
    own = finding("b", "advice", details={SITE: "is one"}, evidence="Both rank for bread.")
    text = as_text(Difference(new=[repeating, own]), CHECKS)
    assert (text.count("has 80 characters"), text.count("Both rank for bread.")) == (1, 1)


def test_html_is_one_small_file_in_which_a_sites_words_stay_text():
    html = as_html(FOUND, CHECKS, SITE, datetime(2030, 1, 7, tzinfo=UTC))
    tree = LexborHTMLParser(html)
    assert html.isascii() and len(html) < 50_000 and "url(" not in html and "@import" not in html
    assert tree.css("script, link, [src]") == []
    assert all(one.attributes["href"].startswith((SITE, "#")) for one in tree.css("a"))
    assert MARKUP in tree.css_first("#broken-links h3").text()
    assert "And 4,950 more" in tree.css_first("#broken-links").text()
    assert "Fault doubt." in tree.css_first("#unverified").text()


def test_sarif_has_a_rule_a_fingerprint_and_a_relative_location_for_each_result():
    [run] = as_sarif(FOUND, SITE)["runs"]
    rules = {rule["id"]: rule["defaultConfiguration"]["level"] for rule in run["tool"]["driver"]["rules"]}
    assert rules == {"broken-links/missing": "error", "meta-tags/long-title": "warning"}
    results = run["results"]
    assert [one["level"] for one in results] == ["error", "warning", *5 * ["note"]]
    assert len({one["partialFingerprints"]["primaryLocationLineHash"] for one in results}) == 7
    places = [
        [at["physicalLocation"]["artifactLocation"]["uri"] for at in one["locations"]] for one in results
    ]
    assert (len(places[0]), places[0][0], places[-1]) == (
        10,
        "example.com/a%20b/0",
        ["example.com/index.html"],
    )
    assert r"\[日本\](1) {{0}}" in results[0]["message"]["text"]
    assert "Fault doubt." in str(run["invocations"])
