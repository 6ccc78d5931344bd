"""python -m benchmarks.watcher {install,compare,cases,many} [--help]"""

import argparse
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path

import uvloop

from benchmarks.engine import PYTHON_MANUAL
from benchmarks.watcher.cases import cases
from benchmarks.watcher.compare import compare
from benchmarks.watcher.many import many
from benchmarks.watcher.pages import Folder
from benchmarks.watcher.peers import install_peers

MEASURES: dict[str, Callable[..., Coroutine[None, None, None]]] = {
    "compare": compare,
    "cases": cases,
    "many": many,
}


def main() -> None:
    sample = argparse.ArgumentParser(add_help=False)
    sample.add_argument("--pages", type=Path, default=PYTHON_MANUAL, help="a folder of HTML")
    sample.add_argument("--select", default="div[role=main]", help="the selector of their main content")
    parser = argparse.ArgumentParser(prog="python -m benchmarks.watcher")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install", help="only install the peers, so that the rest needs no network")

    command = commands.add_parser("compare", parents=[sample], help="CPU a changed page, beside the peers")
    command.add_argument("--per-band", type=int, default=15, help="pages in each band of sizes")
    command.add_argument("--rounds", type=int, default=5)
    command.add_argument("--keep-alive", action="store_true", help="let a tool reuse its connections")
    command.add_argument("--all-roots", action="store_true", help="trust the usual authorities too")

    command = commands.add_parser("cases", parents=[sample], help="each kind of check, and very large pages")
    command.add_argument("--rounds", type=int, default=5)

    command = commands.add_parser("many", parents=[sample], help="many watches that are due at once")
    command.add_argument("--watches", type=int, default=10_000)
    command.add_argument("--hosts", type=int, default=50)

    options = vars(parser.parse_args())
    name = options.pop("command")
    if name == "install":
        return install_peers()
    folder = Folder(options.pop("pages"), options.pop("select"))
    if not folder.path.is_dir():
        sys.exit(f"{folder.path} is not a folder. Install python3.11-doc, or name a folder with --pages.")
    return uvloop.run(MEASURES[name](folder, **options))


if __name__ == "__main__":
    main()
