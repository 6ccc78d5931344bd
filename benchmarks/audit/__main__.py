"""python -m benchmarks.audit peers|links [FOLDER] [--rounds N], or: large [--pages N …]

The default folder comes from Debian's `postgresql-doc-15`.
"""

import argparse
from pathlib import Path
from urllib.parse import unquote

from benchmarks.audit.commands import SEO, Run, advertools, linkinator, wakeful
from benchmarks.audit.folders import files_in, served
from benchmarks.audit.shop import shop
from benchmarks.watcher.meters import spread

MANUAL = Path("/usr/share/doc/postgresql-doc-15/html")
ALL_PAGES = "--max-pages=100000"


def peers(folder: Path, rounds: int) -> None:
    """CPU a page, with start-up. Each round runs all of them in turn."""
    commands = {
        "broken-links": lambda url: wakeful(url, ALL_PAGES, "--only=broken-links"),
        "linkinator": linkinator,
        "the ten SEO checks": lambda url: wakeful(url, ALL_PAGES, f"--only={','.join(SEO)}"),
        "advertools": advertools,
        "all checks": _all_checks,
    }
    with served(files_in(folder)) as url:
        runs = [{name: command(url) for name, command in commands.items()} for _ in range(rounds)]
    pages = runs[0]["broken-links"].result["pages"]
    if runs[0]["advertools"].result < pages:
        raise SystemExit("advertools did not read every page, so its time says nothing.")
    print(f"{pages:,} pages, of which advertools read {runs[0]['advertools'].result:,}. Medians of {rounds}:")
    for name in commands:
        print(f"{name:20} {spread([one[name].cpu / pages for one in runs], digits=2)} ms of CPU a page")
    for ours, theirs in (("broken-links", "linkinator"), ("the ten SEO checks", "advertools")):
        print(f"{ours} to {theirs}: {spread([one[ours].cpu / one[theirs].cpu for one in runs], 1, 2)}")


def links(folder: Path) -> None:
    """Which broken addresses each finds."""
    with served(files_in(folder)) as url:
        found = wakeful(url, ALL_PAGES, "--only=broken-links").result["findings"]
        ours = {unquote(finding["target"]) for finding in found}
        tried = linkinator(url, "--check-fragments").result["links"]
        theirs = {unquote(link["url"]) for link in tried if link["state"] == "BROKEN"}
    for name, urls in (("Both", ours & theirs), ("Wakeful", ours - theirs), ("linkinator", theirs - ours)):
        print(f"{name}: {len(urls)}", *(f"  /{one.removeprefix(url)}" for one in sorted(urls)[:20]), sep="\n")


def large(sizes: list[int]) -> None:
    for pages in sizes:
        with served(shop(pages)) as url:
            run = _all_checks(url)
        print(
            f"{run.result['pages']:7,} pages: {run.wall:6.1f} s, {run.cpu:6.1f} s of CPU, "
            f"{run.megabytes:4.0f} MB at most, {len(run.result['findings'])} findings"
        )


def _all_checks(url: str) -> Run:
    return wakeful(url, ALL_PAGES)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("name", choices=("peers", "links", "large"))
parser.add_argument("folder", nargs="?", type=Path, default=MANUAL)
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--pages", type=int, nargs="+", default=[5000, 50_000])
options = parser.parse_args()
if options.name == "large":
    large(options.pages)
elif not options.folder.is_dir():
    parser.error(f"{options.folder} is not a folder. Install postgresql-doc-15, or name a folder of HTML.")
elif options.name == "peers":
    peers(options.folder, options.rounds)
else:
    links(options.folder)
