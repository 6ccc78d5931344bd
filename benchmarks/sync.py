"""A git repository's first sync, and later commits: python -m benchmarks.sync [ENTRIES]"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import uvloop

from benchmarks.server import Server, serving

ROUNDS = 11
SETTINGS = 'baseURL = "https://shop.example/"\n[languages.en]\n[languages.fr]\n[languages.de]\n'
WORDS = [
    "".join(random.Random(seed).choices("etaoinsrhldcumfpgwybé", k=2 + seed % 8)) for seed in range(5000)
]


def entry(number: int, edition: int = 0) -> tuple[str, str]:
    """About 4 kB. A third are page bundles, and a fifth have TOML."""
    chance = random.Random(f"{number} {edition}")

    def words(count: int) -> str:
        return " ".join(chance.choices(WORDS, k=count))

    fields = {
        "title": f'"{words(6)}"',
        "description": f'"{words(22)}"',
        "date": f"20{10 + number % 15}-{1 + number % 12:02}-{1 + number % 28:02}T09:00:00+01:00",
        "draft": "false",
        "author": f'"{words(2)}"',
        "tags": str(words(4).split()),
        "image": f'"/images/{number}.jpg"',
        "weight": number,
    }
    fence, equals = ("+++", " =") if number % 5 == 0 else ("---", ":")
    matter = "".join(f"{name}{equals} {value}\n" for name, value in fields.items())
    body = "\n\n".join(f"## {words(4)}\n\n{words(90)}" for _ in range(6))
    post, language = divmod(number, 3)
    name = f"post-{post}/index" if post % 3 == 0 else f"post-{post}"
    section = ("blog", "docs", "recipes", "news")[post % 4]
    return f"content/{section}/{name}{('', '.fr', '.de')[language]}.md", f"{fence}\n{matter}{fence}\n{body}\n"


def commit(repository: Path, files: Mapping[str, str], *, first: bool = False) -> None:
    head = f"commit refs/heads/main\ncommitter Ana <ana@example.com> {int(time.time())} +0000\ndata 4\nEdit\n"
    parent = "" if first else "from refs/heads/main^0\n"
    parts = (f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in files.items())
    script = head + parent + "".join(parts)
    subprocess.run(["git", "-C", repository, "fast-import", "--quiet"], input=script.encode(), check=True)


@asynccontextmanager
async def timed(server: Server, times: list[tuple[float, float]]) -> AsyncIterator[None]:
    """Seconds on the clock, and of the server's and git's CPU."""

    def cpu() -> float:
        return sum(server.process.cpu_times()[:4])

    started, used = time.perf_counter(), cpu()
    yield
    times.append((time.perf_counter() - started, cpu() - used))


def report(what: str, times: list[tuple[float, float]]) -> None:
    seconds, cpu = map(statistics.median, zip(*times, strict=True))
    print(f"{what:<44}{seconds:7.3f} s  {cpu:7.3f} s of CPU")


async def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        repository = Path(folder)
        subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
        commit(repository, {"hugo.toml": SETTINGS, **dict(map(entry, range(count)))}, first=True)
        first, edited, added, idle = [], [], [], []
        async with serving() as server:
            async with timed(server, first):
                project, _ = await server.project(repository=folder)
                await server.call("POST", f"{project}/sync")
            inventory = (await server.call("GET", project))["inventory"]
            assert (len(inventory["contentTypes"]), len(inventory["locales"])) == (4, 3), inventory
            for number in range(ROUNDS):
                for times, changed in ((edited, number), (added, count + number), (idle, None)):
                    if changed is not None:
                        commit(repository, dict([entry(changed, edition=1)]))
                    async with timed(server, times):
                        await server.call("POST", f"{project}/sync")
            events = (await server.call("GET", f"{project}/events?on=content.changed"))["items"]
            assert [event["action"] for event in events] == ["created", "updated"] * ROUNDS, events
            report(f"Connecting and first sync, {count:,} entries", first)
            report(f"A commit that edits one, median of {ROUNDS}", edited)
            report(f"A commit that adds one, median of {ROUNDS}", added)
            report(f"Nothing new, median of {ROUNDS}", idle)
            print(f"{'The server afterwards':<44}{server.megabytes:7.0f} MB")


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
