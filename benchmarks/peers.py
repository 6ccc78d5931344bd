"""Installs the programs that Wakeful is compared with, once, outside the checkout."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs


def from_pypi(*requirements: str) -> Path:
    """The folder of its programs."""

    def install(folder: Path) -> None:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *requirements], check=True)

    return _installed(requirements[0].replace("==", "-"), install) / "bin"


def from_npm(package: str) -> Path:
    def install(folder: Path) -> None:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, package], check=True)

    return _installed(package.replace("@", "-"), install) / "node_modules/.bin"


def _installed(name: str, install: Callable[[Path], None]) -> Path:
    folder = platformdirs.user_cache_path("wakeful-benchmarks") / name
    if not (folder / "installed").exists():
        print(f"Installing {name}", file=sys.stderr)
        install(folder)
        (folder / "installed").touch()
    return folder
