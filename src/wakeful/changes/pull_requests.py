"""GitHub's pull requests and GitLab's merge requests. The token goes only to the host's own API."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from wakeful.changes.changes import PullRequest
from wakeful.changes.settings import Host
from wakeful.errors import WakefulError
from wakeful.projects.repository.remotes import Remote
from wakeful.prose import clipped


class Standing(NamedTuple):
    pull_request: PullRequest
    is_open: bool
    merged_as: str | None


def pulls_url(host: Host, address: str) -> tuple[str, str]:
    """With the repository's owner."""
    parts = urlsplit(address)
    origin, name = f"{parts.scheme}://{parts.netloc}", parts.path.strip("/").removesuffix(".git")
    if host == "gitlab":
        api = f"{origin}/api/v4/projects/{quote(name, safe='')}/merge_requests"
    elif parts.hostname in ("github.com", "www.github.com"):
        api = f"https://api.github.com/repos/{quote(name)}/pulls"
    else:
        api = f"{origin}/api/v3/repos/{quote(name)}/pulls"
    return api, name.partition("/")[0]


@dataclass(frozen=True)
class PullRequests:
    host: Host
    remote: Remote
    allow_private: Collection[str]

    def __post_init__(self) -> None:
        if self.remote.kind != "https" or not self.remote.token:
            raise WakefulError(
                "A pull request needs the repository's HTTPS address, and a token. "
                "Give those under Sources, or turn pull requests off under Changes."
            )

    async def of_branch(self, branch: str) -> Standing | None:
        owner = pulls_url(self.host, self.remote.address)[1]
        which = {"head": f"{owner}:{branch}"} if self.host == "github" else {"source_branch": branch}
        found = await self._ask("GET", f"?{urlencode({**which, 'state': 'all'})}")
        return found[0] if found else None

    async def open(self, branch: str, title: str, text: str) -> PullRequest:
        """One that a crash left unrecorded is found, and not opened again."""
        if (earlier := await self.of_branch(branch)) and earlier.is_open:
            return earlier.pull_request
        if self.host == "github":
            body = {"head": branch, "base": self.remote.branch, "body": text}
        else:
            body = {"source_branch": branch, "target_branch": self.remote.branch, "description": text}
        [opened] = await self._ask("POST", "", json.dumps({"title": title, **body}).encode())
        return opened.pull_request

    async def _ask(self, method: str, query: str, body: bytes | None = None) -> list[Standing]:
        from wakeful.fetch.client import Fetcher

        headers = {
            "Authorization": f"Bearer {self.remote.token}",
            "Accept": "application/json",
            "Content-Type": "application/json",
        }
        async with Fetcher(self.allow_private) as fetcher:
            url = pulls_url(self.host, self.remote.address)[0] + query
            response = await fetcher.send(method, url, headers, body)
        try:
            answer = json.loads(response.body)
            if response.ok:
                return [self._standing(one) for one in (answer if isinstance(answer, list) else [answer])]
            said = f" It said: {clipped(str(answer.get('errors') or answer['message']), 300)}"
        except (ValueError, LookupError, TypeError, AttributeError):
            said = ""
        raise WakefulError(
            f"The host answered a call about pull requests with status {response.status}. "
            "Check the kind of host, and that the token may write pull requests."
            + said.replace(str(self.remote.token), "…")
        )

    def _standing(self, one: dict[str, Any]) -> Standing:
        if self.host == "github":
            # An open one has a `merge_commit_sha` too, of a trial merge.
            commit = one["merge_commit_sha"] if one.get("merged_at") else None
            return Standing(
                PullRequest(number=one["number"], url=one["html_url"]), one["state"] == "open", commit
            )
        # A fast-forward makes no commit of its own.
        commit = one.get("merge_commit_sha") or one.get("squash_commit_sha") or one.get("sha")
        pull_request = PullRequest(number=one["iid"], url=one["web_url"])
        is_open = one["state"] in ("opened", "locked")
        return Standing(pull_request, is_open, commit if one["state"] == "merged" else None)
