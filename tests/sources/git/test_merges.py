import pytest

from wakeful.sources.git.merges import named_in


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("Merge branch 'fix/a'", ["fix/a"]),
        ("Merge branches 'a', 'b' and 'c' into main", ["a", "b", "c"]),
        ("Merge remote-tracking branch 'origin/fix/a'", ["fix/a"]),
        ("Merge pull request #7 from ana/fix/a\n\nFix", ["fix/a"]),
        ("Merge branch 'fix/a' into 'main'\n\nSee merge request shop/site!7", ["fix/a"]),
        ("Merged in fix/a (pull request #7)", ["fix/a"]),
        ("Merge pull request #7 in SHOP/site from fix/a to main", ["fix/a"]),
        ("Pull request #7: Fix\n\nMerge in SHOP/site from fix/a to main", ["fix/a"]),
        ("Merge pull request 'Fix' (#7) from fix/a into main", ["fix/a"]),
        ("Merge branch 'main' of github.com:shop/site", []),
        ("Merge remote-tracking branch 'origin/main'", []),
        ("Merge branch 'a' into b", []),
        ("Merge the two lists", None),
    ],
)
def test_a_message_names_the_merged_branch(message, names):
    assert named_in(message, "main") == names
