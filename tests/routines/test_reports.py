from wakeful.checks.causes import examples
from wakeful.checks.findings import Finding
from wakeful.checks.snapshots import Difference
from wakeful.routines.reports import findings_text


def test_a_report_names_each_page_once_with_what_it_shows():
    details = {f"https://example.com/{name}": f"*{name}*" for name in "abcde"}
    facts = {"id": "1", "check": "meta-tags", "rule": "title", "severity": "advice", "message": "Odd."}
    listed = Finding(**facts, pages=list(details), details=details, evidence=examples(details))
    explained = listed.model_copy(update={"evidence": "It is long."})

    one, other = (findings_text(Difference(new=[finding])) for finding in (listed, explained))

    assert r"On [/a](<https://example.com/a>) (\*a\*), [/b]" in one and one.endswith("and 2 more pages.")
    assert one.count(r"\*a\*") == 1
    assert "It is long.\\\n  On [/a](<https://example.com/a>), [/b]" in other
