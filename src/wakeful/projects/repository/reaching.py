"""Talks to a repository with its credentials, and runs none of the programs that it names."""

import asyncio
import os
import shlex
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wakeful.fetch.guard import PrivateAddress, private_words, require_public
from wakeful.fetch.network import require_network
from wakeful.projects.repository.causes import NO_KEY, NO_SUCH_HOST, explained, fault_of_folder
from wakeful.projects.repository.git import SECONDS, GitFailed, run_git
from wakeful.projects.repository.remotes import Origin, Remote

SILENCE_SECONDS = 20
KEY_PREFIX = "key-"

# git does not hand its own settings to the program that serves a folder, so that gets these.
_FOR_A_FOLDER = (
    "safe.directory=*",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.alternateRefsCommand=true",
    "receive.autogc=false",
    "receive.denyCurrentBranch=refuse",
)
_HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$REMOTE_USERNAME" "$REMOTE_TOKEN"; }; f"""


@dataclass(frozen=True)
class Reach:
    data: Path
    allow_private: Collection[str]

    @property
    def home(self) -> Path:
        return self.data / "repositories"

    async def __call__(
        self, folder: Path, remote: Remote, command: str, options: Sequence[str], refs: Sequence[str]
    ) -> bytes:
        if remote.path:
            if fault := await asyncio.to_thread(fault_of_folder, remote.path, self.data):
                raise GitFailed(fault)
            options = [_served_harmlessly(command), *options]
        addresses = await self._judged(remote.origin) if remote.origin else []
        if remote.login and addresses and remote.address.startswith("http:"):
            raise GitFailed("A token would cross the internet unencrypted. Use the https address.")
        arguments = (command, *options, "--", remote.address, *refs)
        seconds = SILENCE_SECONDS if command == "ls-remote" else SECONDS
        with self._environment(remote, addresses) as environment:
            try:
                return await run_git(folder, *arguments, environment=environment, seconds=seconds)
            except GitFailed as failure:
                raise explained(failure, remote) from None

    async def _judged(self, origin: Origin) -> list[str]:
        """The addresses to connect to, so that a second DNS answer cannot lead elsewhere."""
        url = f"https://{origin.host}:{origin.port}/"
        try:
            return await require_public(url, self.allow_private)
        except PrivateAddress:
            raise GitFailed(private_words(url)) from None
        except (OSError, ValueError):
            require_network(str(origin))
            raise GitFailed(NO_SUCH_HOST.format(host=origin.host)) from None

    @contextmanager
    def _environment(self, remote: Remote, addresses: Sequence[str]) -> Iterator[dict[str, str]]:
        if remote.origin is None or remote.kind != "ssh":
            yield _over_http(remote, remote.origin, addresses) if remote.origin else {}
            return
        if remote.key is None:
            raise GitFailed(NO_KEY.format(host=remote.origin.host))
        # ssh reads a key only from a file.
        with tempfile.NamedTemporaryFile("w", dir=self.home, prefix=KEY_PREFIX) as key:
            key.write(remote.key)
            key.flush()
            yield _over_ssh(remote.origin, addresses, key.name, str(self.home / "known_hosts"))


def _served_harmlessly(command: str) -> str:
    program = "receive-pack" if command == "push" else "upload-pack"
    settings = [word for setting in _FOR_A_FOLDER for word in ("-c", setting)]
    return f"--{program}={shlex.join(['git', *settings, program])}"


def _over_http(remote: Remote, origin: Origin, addresses: Sequence[str]) -> dict[str, str]:
    settings = {
        "http.followRedirects": "false",
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": "60",
    }
    environment = {}
    if addresses and not origin.host.startswith("["):
        pinned = ",".join(f"[{one}]" if ":" in one else one for one in addresses)
        settings["http.curloptResolve"] = f"{origin.host}:{origin.port}:{pinned}"
    if remote.login:
        settings["credential.helper"] = _HELPER
        usual = "x-token-auth" if origin.host == "bitbucket.org" else "x-access-token"
        environment = {"REMOTE_USERNAME": remote.login.username or usual, "REMOTE_TOKEN": remote.login.token}
    for number, (name, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
    return environment | {"GIT_CONFIG_COUNT": str(len(settings))}


def _over_ssh(origin: Origin, addresses: Sequence[str], key: str, known_hosts: str) -> dict[str, str]:
    options = {
        "IdentityFile": _as_ssh_path(key),
        "IdentitiesOnly": "yes",
        "IdentityAgent": "none",
        "BatchMode": "yes",
        "UserKnownHostsFile": _as_ssh_path(known_hosts),
        "StrictHostKeyChecking": "accept-new",
        "HostKeyAlias": f"[{origin.host.strip('[]')}]:{origin.port}",
        "ConnectTimeout": SILENCE_SECONDS,
        "ServerAliveInterval": SILENCE_SECONDS,
        "LogLevel": "ERROR",
    }
    if addresses:
        # Only one can be named, and more machines have IPv4.
        options["HostName"] = min(addresses, key=lambda address: ":" in address)
    command = ["ssh", "-F", os.devnull, *(f"-o{name}={value}" for name, value in options.items())]
    return {"GIT_SSH_COMMAND": shlex.join(command), "GIT_SSH_VARIANT": "ssh"}


def _as_ssh_path(path: str) -> str:
    return '"' + path.replace("%", "%%") + '"'
