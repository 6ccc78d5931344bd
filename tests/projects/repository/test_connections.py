"""Connecting a repository: what is tried, what is refused, and where credentials go."""

import os
import socket
from base64 import b64encode
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives import serialization

from tests import sites
from tests.repositories import Repository
from tests.tools.scripts import on_sqlite
from wakeful.errors import Invalid
from wakeful.projects.repository import reaching
from wakeful.projects.repository.git import GitFailed, run_git
from wakeful.projects.repository.reaching import Reach
from wakeful.projects.repository.remotes import Login, remote_at, without_login

TOKEN = "a-token-of-the-host"


@pytest.fixture
def repository(tmp_path):
    return Repository.make(tmp_path / "site", {"content/a.md": "A"}, branch="trunk")


def host(site, repository):
    """Serves it as /site.git, to those who have the token."""
    repository.git("update-server-info")
    wanted = "Basic " + b64encode(f"x-access-token:{TOKEN}".encode()).decode()

    def guarded(content):
        asking = sites.Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="git"'})
        return lambda request: sites.Reply(content) if request.headers["Authorization"] == wanted else asking

    for path in (repository.path / ".git").rglob("*"):
        if path.is_file():
            site.pages[f"/site.git/{path.relative_to(repository.path / '.git')}"] = guarded(path.read_bytes())
    site.pages["/site.git/info/refs?service=git-upload-pack"] = site.pages["/site.git/info/refs"]


@pytest.mark.parametrize(
    ("pasted", "address", "login"),
    [
        (" https://ana:p%40ss@git.example/a ", "https://git.example/a", Login("ana", "p@ss")),
        ("https://token@git.example/a", "https://git.example/a", Login(None, "token")),
        ("ssh://git@git.example:2222/a", "ssh://git@git.example:2222/a", None),
        ("git@git.example:a/b.git", "git@git.example:a/b.git", None),
    ],
)
def test_a_token_is_taken_out_of_an_address(pasted, address, login):
    assert without_login(pasted) == (address, login)
    assert remote_at(address, "main").origin.host == "git.example"


@pytest.mark.parametrize(
    "address",
    [
        *("site", "git.example/a", "ext::true", "-oProxyCommand=x:a", "ftp://git.example/a", "/a\nb"),
        *("ssh://ana:secret@git.example/a", "https://git.example/a?token=secret", "ana:secret@git.example:a"),
    ],
)
def test_what_is_no_address_is_refused_and_not_repeated(address):
    with pytest.raises(Invalid, match="not a repository's address") as refusal:
        remote_at(address, "main")
    assert "secret" not in str(refusal.value)


@on_sqlite
def test_a_folder_is_tried_when_it_is_saved(app, repository, tmp_path):
    def refusal(**fields):
        problem = app.post("/projects", 422, name="Shop", **fields)
        return problem["detail"]

    (tmp_path / "plain").mkdir()
    assert refusal(repository=f"{tmp_path}/none").startswith("repository: There is no folder")
    assert "not a git repository" in refusal(repository=f"{tmp_path}/plain")
    assert f"Connect {repository}," in refusal(repository=f"{repository}/content")
    assert "data folder" in refusal(repository=f"{tmp_path}/data/repositories")
    assert refusal(repository=str(repository), mainBranch="live").startswith(
        "mainBranch: The repository has no"
    )
    assert app.all("/projects") == []

    project = app.project(repository=str(repository))
    assert app.get(project.path)["mainBranch"] == "trunk"
    assert app.patch(project.path, 422, mainBranch="live")["field"] == "mainBranch"
    app.post(f"{project.path}/sync")
    [mirror] = (tmp_path / "data/repositories").iterdir()
    assert app.patch(project.path, repository=None)["repository"] is None
    assert not mirror.exists()


def test_a_token_is_sealed_and_goes_to_its_own_host_only(app, site, repository, tmp_path):
    host(site, repository)
    project, address = app.project(), f"http://{site.host}/site.git"

    def connect(status=200, **body):
        return app.call("PUT", f"{project.path}/repository", body, status)

    assert "asks for a sign-in" in connect(422, address=address)["detail"]
    assert "refused access" in connect(422, address=address, token="wrong")["detail"]
    assert "no such repository" in connect(422, address=f"http://{site.host}/other.git")["detail"]
    assert app.patch(project.path, repository=f"http://{TOKEN}@{site.host}/site.git")["repository"] == address
    assert connect(address=address)["hasToken"]
    app.post(f"{project.path}/sync")
    assert app.get(project.path)["inventory"]["contentTypes"] == {"pages": ["body"]}
    assert not any(
        TOKEN.encode() in one.read_bytes() for one in (tmp_path / "data").rglob("*") if one.is_file()
    )

    with sites.serve() as other:
        assert "WAKEFUL_ALLOW_PRIVATE" in connect(422, address=f"http://{other.host}/site.git")["detail"]
        site.pages["/moved/info/refs?service=git-upload-pack"] = sites.redirect(f"{other.url}site.git")
        assert "redirects" in connect(422, address=f"http://{site.host}/moved")["detail"]
        assert other.requests == []
        app.restart({"allow_private": other.host})
        host(other, repository)
        assert "asks for a sign-in" in connect(422, address=f"http://{other.host}/site.git")["detail"]
    assert not connect(address=str(repository))["hasToken"]


@on_sqlite
def test_a_deploy_key_is_made_first_and_then_opens_the_repository(
    app, site, repository, tmp_path, monkeypatch
):
    ssh = tmp_path / "bin/ssh"
    ssh.parent.mkdir()
    ssh.write_text(
        "#!/bin/sh\nfor word; do case $word in -oIdentityFile=*)"
        f' eval cp "${{word#*=}}" {tmp_path}/key;; esac; done\nexec sh -c "$word"\n'
    )
    ssh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ssh.parent}:{os.environ['PATH']}")
    path, body = f"{app.project().path}/repository", {"address": f"ssh://git@{site.host}{repository}"}

    assert "needs a deploy key" in app.call("PUT", path, body, 422)["detail"]
    public = app.post(f"{path}/deploy-key", 201)["deployKey"]
    assert app.call("PUT", path, body) == body | {
        "mainBranch": "trunk",
        "kind": "ssh",
        "hasToken": False,
        "deployKey": public,
    }
    app.post(path.replace("repository", "sync"))
    used = serialization.load_ssh_private_key((tmp_path / "key").read_bytes(), None)
    assert used.public_key() == serialization.load_ssh_public_key(public.encode())

    app.call("DELETE", path, status=204)
    assert app.get(path)["deployKey"] is None and list((tmp_path / "data/repositories").iterdir()) == []


@pytest.mark.anyio
async def test_a_folders_own_programs_never_run_and_its_working_tree_stays(repository, tmp_path):
    (hooks := tmp_path / "hooks").mkdir()
    for name in ("pre-receive", "update", "post-receive", "reference-transaction", "push-to-checkout"):
        (hooks / name).write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
        (hooks / name).chmod(0o755)
    repository.git("config", "core.hooksPath", hooks)
    repository.git("config", "uploadpack.packObjectsHook", hooks / "update")
    repository.git("config", "receive.denyCurrentBranch", "updateInstead")
    ahead = repository.clone(tmp_path / "ahead")
    (tmp_path / "ran").unlink(missing_ok=True)
    commit, folder = ahead.commit({"content/a.md": "B"}), ahead.path / ".git"
    reach, remote = Reach(tmp_path / "data", ()), remote_at(str(repository), "trunk")

    await reach(folder, remote, "push", (), ("HEAD:refs/heads/offer",))
    await reach(folder, remote, "fetch", (), ("offer:refs/heads/back",))
    with pytest.raises(GitFailed, match="checked out"):
        await reach(folder, remote, "push", (), ("HEAD:trunk",))

    assert (await run_git(folder, "rev-parse", "back")).decode().strip() == commit
    assert (repository.path / "content/a.md").read_text() == "A" and not (tmp_path / "ran").exists()


@pytest.mark.anyio
async def test_a_silent_host_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(reaching, "SILENCE_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remote = remote_at(f"https://127.0.0.1:{silent.getsockname()[1]}/site.git", "main")
        with pytest.raises(GitFailed, match="did not answer in time"):
            await Reach(tmp_path, ["127.0.0.1"])(tmp_path / "none", remote, "ls-remote", (), ())


@pytest.mark.anyio
async def test_git_connects_to_the_address_that_was_judged(site, tmp_path, monkeypatch):
    async def judged(url, allow_private):
        return ["127.0.0.1"]

    monkeypatch.setattr(reaching, "require_public", judged)
    remote, reach = remote_at(f"http://git.invalid:{site.server_port}/a.git", "main"), Reach(tmp_path, ())

    with pytest.raises(GitFailed, match="unencrypted"):
        await reach(tmp_path / "none", replace(remote, login=Login(None, TOKEN)), "ls-remote", (), ())
    with pytest.raises(GitFailed, match="no such repository"):
        await reach(tmp_path / "none", remote, "ls-remote", (), ())
    assert len(site.requests) == 1
