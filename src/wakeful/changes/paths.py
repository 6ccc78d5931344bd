"""Which files a change may touch. The rules hold on every file system that the repository is cloned to."""

import re
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from wakeful.changes.diffs import visible
from wakeful.errors import Invalid
from wakeful.prose import clipped, listed
from wakeful.triggers.globs import glob_matches

LONGEST = 500
FILE, PROGRAM, LINK, SUBMODULE, FOLDER = "100644", "100755", "120000", "160000", "040000"

# What a host runs when a branch is pushed, and what git runs or fetches in a person's clone.
_RUN_BY_A_PUSH = re.compile(
    r"\.(github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|semaphore|tekton|husky|githooks|gitmodules)"
    r"|(\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|azure-pipelines|bitbucket-pipelines"
    r"|cloudbuild|buildspec|amplify|\.?lefthook|\.pre-commit-config)\.ya?ml|jenkinsfile"
)
# Windows drops a name's last dots and spaces, reads `:` as a stream, and knows `.git` as `GIT~1` too.
_HAS_ANOTHER_MEANING = re.compile(r"^$|[. ]$|:|^[^~]{1,7}~\d|^\.git$")
_WHAT_IT_IS = {LINK: "a link", SUBMODULE: "a submodule", FOLDER: "a folder"}


def allowed_path(given: str, modes: Mapping[str, str], allowed: Sequence[str]) -> str:
    """The path as the repository spells it. `modes` has each of its files and folders."""
    path = _in_the_repository(_well_formed(given), modes)
    plain = normalize("NFC", path)
    matching = [pattern for pattern in allowed if _covers(normalize("NFC", pattern), plain)]
    if allowed and not matching:
        raise Invalid(f"This routine may change only {listed(allowed)}. Leave {path} as it is.")
    top = plain.partition("/")[0]
    if _RUN_BY_A_PUSH.fullmatch(_folded(top)) and all(one.partition("/")[0] != top for one in matching):
        raise Invalid(
            f"A push or a merge would run {path}. Only a routine whose paths name it may change it."
        )
    return path


def _well_formed(given: str) -> str:
    path = given.removeprefix("./")
    names = path.split("/")
    if (
        len(path) > LONGEST
        or visible(path) != path
        or re.search(r"[\\\t\n]", path)
        or any(len(name.encode()) > 255 or _HAS_ANOTHER_MEANING.search(_folded(name)) for name in names)
    ):
        raise Invalid(
            f"{visible(clipped(given, 100))!r} is not a path that may be changed. "
            "Give a file's path from the top of the repository, such as content/about.md."
        )
    return path


def _in_the_repository(path: str, modes: Mapping[str, str]) -> str:
    by_fold = {_folded(known): known for known in modes}
    names, so_far = path.split("/"), ""
    for depth, name in enumerate(names, 1):
        so_far = f"{so_far}/{name}" if so_far else name
        known = so_far if so_far in modes else by_fold.get(_folded(so_far))
        if known is None:
            continue
        if normalize("NFC", known) != normalize("NFC", so_far):
            raise Invalid(f"The repository spells it {known}. Use that spelling.")
        so_far = known
        if modes[known] not in ((FILE, PROGRAM) if depth == len(names) else (FOLDER,)):
            what = _WHAT_IT_IS.get(modes[known], "a file")
            raise Invalid(f"{known} is {what}, so {path} cannot be changed. Give the path of a plain file.")
    return so_far


def _covers(pattern: str, path: str) -> bool:
    """A folder's name covers all that is in it."""
    is_literal = "*" not in pattern and "?" not in pattern
    is_a_folder = is_literal or pattern.endswith("/")
    return glob_matches(pattern, path) or (is_a_folder and glob_matches(f"{pattern.rstrip('/')}/**", path))


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()
