"""A push, which GitHub and GitLab describe alike."""

from collections.abc import Sequence

from wakeful.prose import counted
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Draft, Ignored, Told, draft

MOST_OF_A_NEW_HISTORY = 20


def tell_push(push: Payload) -> Told:
    ref = push.required("ref")
    branch = ref.removeprefix("refs/heads/")
    if branch == ref:
        raise Ignored("A tag is not a change of the code.")
    if push.get("deleted") is True or _is_nothing(push.text("after")):
        raise Ignored("A deleted branch is not a change of the code.")
    commits = push.parts("commits")
    is_new = push.get("created") is True or _is_nothing(push.text("before"))
    if is_new:
        commits = [commit for commit in commits if commit.get("distinct") is not False]
    if not commits:
        raise Ignored("The push adds no commit.")
    if (is_new or push.get("forced") is True) and len(commits) > MOST_OF_A_NEW_HISTORY:
        note = f"The {counted(len(commits), 'commit')} of a new or rewritten branch are one event."
        return Told([_change(branch, commits)], note)
    return Told([_change(branch, [commit]) for commit in commits], _left_out(push, len(commits)))


def _is_nothing(sha: str) -> bool:
    return set(sha) == {"0"}


def _change(branch: str, commits: Sequence[Payload]) -> Draft:
    """The last commit, with the paths of them all."""
    paths = {path for one in commits for how in ("added", "modified", "removed") for path in one.texts(how)}
    sha, message = commits[-1].required("id").lower(), commits[-1].text("message").strip()
    return draft("code.changed", branch=branch, commit=sha, message=message, paths=sorted(paths))


def _left_out(push: Payload, listed: int) -> str | None:
    total = push.get("total_commits_count")
    if type(total) is int and total > listed:
        return f"The push lists only {listed:,} of its commits. A connected repository gives the rest."
    return None
