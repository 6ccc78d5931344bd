"""Why a repository cannot be reached, in plain words."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from wakeful.projects.repository.git import GitFailed
from wakeful.projects.repository.remotes import Remote
from wakeful.prose import clipped, listed

NO_SUCH_HOST = "The name {host} was not found. Check its spelling."
NO_KEY = "An ssh address needs a deploy key. Make one under Sources, add it at {host}, and connect again."

# By what git, curl or ssh said. The first that fits is the cause.
_CAUSES = {
    r"could not read (Username|Password)": "{host} asks for a sign-in. Check the address, or give a token.",
    r"Authentication failed|returned error: 40[13]": (
        "{host} refused access. Give a token that is valid, and may read and write the repository."
    ),
    r"Permission denied \(": "{host} refused the deploy key. Add it to the repository, with write access.",
    r"Host key verification failed": (
        "{host} shows another host key than before. If its owner has changed that, "
        "remove its line from repositories/known_hosts in the data folder."
    ),
    r"returned error: 30\d": (
        "This address redirects, and Wakeful stops there. Give the clone address, often ending in .git."
    ),
    r"[Rr]epository ('[^']*' )?not found|not appear to be a git repository|is this a git repository": (
        "{host} has no such repository, or hides it. Check the address, and what the token or key may read."
    ),
    r"certificate": "The certificate of {host} is not trusted. For a private authority, set GIT_SSL_CAINFO.",
    r"Could not resolve host": NO_SUCH_HOST,
    r"timed out|too slow": "{host} did not answer in time. Check that it is up.",
    r"Connection refused|Failed to connect|n't connect|No route to host|unreachable": (
        "{host} refused the connection. Check the address, and that the host is up."
    ),
    r"returned error: (5\d\d|429)": "{host} is in trouble or too busy. Try again later.",
}


def explained(failure: GitFailed, remote: Remote) -> GitFailed:
    """What has no known cause keeps git's own words."""
    said = str(failure)
    cause = next((words for pattern, words in _CAUSES.items() if re.search(pattern, said)), None)
    if cause and remote.origin:
        said = cause.format(host=remote.origin.host)
    elif remote.token:
        said = said.replace(remote.token, "the token")
    return GitFailed(said, failure.status, failure.output)


def fault_of_folder(path: Path, data: Path) -> str | None:
    if any(Path(os.path.realpath(one)).is_relative_to(data) for one in (path, path / ".git")):
        return "This lies in Wakeful's data folder. Connect a repository that is kept elsewhere."
    try:
        if not path.is_dir():
            return f"There is no folder {path} on the machine where Wakeful runs. Check the path."
        if _is_repository(path):
            return None
        if top := next(filter(_is_repository, path.parents), None):
            return f"This is a folder inside a repository. Connect {top}, and Wakeful finds the site in it."
    except OSError as error:
        return f"Wakeful cannot read this folder: {error.strerror}. Check the path and its permissions."
    return f"The folder {path} is not a git repository. Run git init in it, or check the path."


def _is_repository(path: Path) -> bool:
    return (path / ".git").exists() or ((path / "HEAD").is_file() and (path / "objects").is_dir())


def no_such_branch(branch: str, others: Collection[str]) -> str:
    if not others:
        return f"The repository has no branch {branch} yet. Push a commit to it."
    named = listed([clipped(name, 100) for name in sorted(others)[:10]], "or")
    return f"The repository has no branch {branch}. Push it, or make {named} the main branch."
