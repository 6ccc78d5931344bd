"""What `wakeful check` costs for each page of a folder of HTML, served on loopback.

    python benchmarks/crawl.py [FOLDER] [--only CHECKS] [--rounds N]

The default folder comes from Debian's `postgresql-doc-15`. Only the command is measured, not the server.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

MANUAL = Path("/usr/share/doc/postgresql-doc-15/html")


class Run(NamedTuple):
    pages: int
    cpu: float
    wall: float


class Handler(SimpleHTTPRequestHandler):
    """Keeps connections open, as a real site's server does."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # The crawler hangs up on a body that it does not need.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def median_run(rounds: int, *arguments: str) -> Run:
    command = [sys.executable, "-m", "wakeful", "check", *arguments, "--no-external", "--format", "json"]
    runs = []
    for _ in range(rounds):
        cpu, wall = children_cpu(), time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        runs.append(Run(json.loads(done.stdout)["pages"], children_cpu() - cpu, time.perf_counter() - wall))
    return Run(*map(statistics.median, zip(*runs, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the crawl on a folder of HTML.")
    parser.add_argument("folder", nargs="?", type=Path, default=MANUAL)
    parser.add_argument("--only", default="broken-links")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not options.folder.is_dir():
        sys.exit(f"{options.folder} is not a folder. Install postgresql-doc-15, or name a folder of HTML.")
    with served(options.folder) as url:
        whole = median_run(options.rounds, url, "--only", options.only)
        start = median_run(options.rounds, url, "--only", options.only, "--max-pages", "1")
    print(f"{whole.pages:,.0f} pages in {whole.wall:.2f} s, median of {options.rounds}")
    print(f"CPU a page, whole command:   {whole.cpu / whole.pages * 1000:.2f} ms")
    print(f"CPU a page, after start-up:  {(whole.cpu - start.cpu) / max(1, whole.pages - 1) * 1000:.2f} ms")
    print(f"CPU to start and read one:   {start.cpu * 1000:.0f} ms")


if __name__ == "__main__":
    main()
