import pytest

from wakeful.changes.paths import FILE, FOLDER, LINK, SUBMODULE, allowed_path
from wakeful.errors import Invalid

MODES = {
    **dict.fromkeys(["content", "content/blog", ".github", ".github/workflows"], FOLDER),
    **dict.fromkeys(["content/blog/a.md", "content/blog/cafe\u0301.md", "hugo.toml"], FILE),
    **{"content/blog/out": LINK, "themes": SUBMODULE},
}


@pytest.mark.parametrize("path", [
    "", "../a.md", "content/../../a", "content/blog/../../hugo.toml", "/etc/a", "content//a", "content\\a",
    "C:/a", "a\nb", "a\0b", "a\u202egnp.md", "a/", "a/./b", "a.", "x" * 256, "a\ud800",
    ".git/config", ".GIT/hooks/x", "a/.git", ".git./x", ".git /x", "GIT~1/x", ".g\u200cit/x", ".git::$DATA/x",
    "content/blog/out", "content/blog/out/a.md", "themes", "themes/a", "content", "hugo.toml/a",
    "Content/blog/new.md", "content/blog/A.md", "content/blog/OUT/a.md",
    ".github/workflows/a.yml", ".gitlab-ci.yml", ".GitLab-CI.yml", "Jenkinsfile", ".gitmodules",
])  # fmt: skip
def test_a_path_that_leads_out_or_would_be_run_is_refused(path):
    for allowed in ([], ["**"]):
        with pytest.raises(Invalid):
            allowed_path(path, MODES, allowed)


def test_a_path_is_given_as_the_repository_spells_it():
    assert allowed_path("./content/blog/café.md", MODES, ["**/café.md"]) == "content/blog/cafe\u0301.md"
    assert allowed_path("app/[slug]/a page.tsx", MODES, []) == "app/[slug]/a page.tsx"
    assert allowed_path(".gitignore", MODES, []) == ".gitignore"


@pytest.mark.parametrize("pattern", ["content/blog", "content/blog/", "content/blog/**", "content/*/*.md"])
def test_a_routine_stays_within_its_paths(pattern):
    assert allowed_path("content/blog/a.md", MODES, [pattern]) == "content/blog/a.md"
    for path in ("hugo.toml", "content/blogger.md"):
        with pytest.raises(Invalid, match="may change only"):
            allowed_path(path, MODES, [pattern])


def test_a_ci_definition_may_be_changed_where_the_paths_name_it():
    path = ".github/workflows/a.yml"
    assert allowed_path(path, MODES, [".github/workflows/*"]) == path
