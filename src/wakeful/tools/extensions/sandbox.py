"""The bubblewrap sandbox: what a command can see, and the limits that the kernel holds it to."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

MEMORY_BYTES = 1_000_000_000
FILE_BYTES = 200_000_000
TEMPORARY_BYTES = 100_000_000
PROCESSES = 128

# The parts of a computer's folder, each of which is at the top of the sandbox under the same name.
SCRATCH, SKILLS, ORIGIN = "scratch", "skills", "origin"

ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "GIT_CONFIG_SYSTEM": f"/{ORIGIN}/gitconfig",
}

_NOBODY = 65534
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_PROGRAMS = ("/usr", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/local")
_NOT_PROGRAMS = ("/usr/etc", "/usr/home", "/usr/src", "/usr/local/etc", "/usr/local/src", "/usr/local/var")


async def why_not() -> str | None:
    """Why this machine has no sandbox. None if it has one."""
    return await asyncio.to_thread(probe)


@cache
def probe() -> str | None:
    if sys.platform != "linux":
        return "The sandbox is bubblewrap, which needs Linux."
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed. Install it (apt-get install bubblewrap), and restart Wakeful."
    try:
        with tempfile.TemporaryDirectory() as folder:
            lay_out(Path(folder))
            command = sandboxed(Path(folder), "true", ())
            tried = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap could not be tried: {error}."
    if tried.returncode:
        cause = " ".join(tried.stderr.split()).rstrip(".")
        return f"bubblewrap cannot make a sandbox: {cause}. It needs version 0.8, and user namespaces."
    return None


def lay_out(folder: Path) -> None:
    for path in (folder, folder / SCRATCH, folder / SKILLS, folder / ORIGIN):
        path.mkdir(parents=True, exist_ok=True)
        path.chmod(0o755)
    if os.geteuid() == 0:
        os.chown(folder / SCRATCH, _NOBODY, _NOBODY)


def sandboxed(folder: Path, script: str, private: Iterable[Path]) -> list[str]:
    """The command that runs a script. `private` folders are hidden even if they lie among the system's."""
    bwrap, as_nobody = shutil.which("bwrap") or "bwrap", list[str]()
    if os.geteuid() == 0:
        # The kernel exempts root from the limit on processes. An outer layer puts the folder in reach.
        as_nobody = [
            *(bwrap, "--die-with-parent", "--dev-bind", "/", "/"),
            *("--tmpfs", "/tmp", "--bind", str(folder), "/tmp/computer"),
            *("setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"),
        ]
        folder = Path("/tmp/computer")
    options = [
        ("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"),
        ("--cap-drop", "ALL", "--hostname", "computer"),
        *(("--ro-bind-try", path, path) for path in _SYSTEM),
        *(("--tmpfs", path, "--remount-ro", path) for path in _hidden(private)),
        ("--proc", "/proc", "--dev", "/dev"),
        *(("--size", TEMPORARY_BYTES, "--tmpfs", path) for path in ("/tmp", "/dev/shm")),
        *(("--ro-bind", folder / part, f"/{part}") for part in (SKILLS, ORIGIN)),
        ("--bind", folder / SCRATCH, f"/{SCRATCH}", "--chdir", f"/{SCRATCH}"),
        ("--remount-ro", "/dev", "--remount-ro", "/"),
    ]
    limits = [f"--data={MEMORY_BYTES}", f"--fsize={FILE_BYTES}", f"--nproc={PROCESSES}", "--core=0"]
    words = [str(word) for option in options for word in option]
    return [*as_nobody, bwrap, *words, "prlimit", *limits, "nice", "bash", "-c", "--", script]


def _hidden(private: Iterable[Path]) -> Iterator[Path]:
    """Only what lies under /usr needs hiding, since no other folder is shown."""
    package = Path(__file__).parents[2]
    checkout = package.parents[1] if package.parent.name == "src" else package
    own = [checkout, *map(Path, (sys.prefix, os.environ.get("HOME", "."), ".", *_NOT_PROGRAMS))]
    paths = {path.resolve() for path in (*private, *own)} - set(map(Path, _PROGRAMS))
    shown = {path for path in paths if path.is_relative_to("/usr") and os.path.isdir(path)}  # noqa: PTH112
    return (path for path in sorted(shown) if shown.isdisjoint(path.parents))
