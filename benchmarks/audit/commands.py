"""Wakeful and its peers as commands, each kept to the site's own host."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.peers import from_npm, from_pypi

# fmt: off
SEO = (
    "technical-seo", "broken-links", "monitoring", "meta-tags", "image-seo", "hreflang", "keywords",
    "internal-links", "cannibalization", "sitemap",
)
# fmt: on
_CRAWL = """
import sys, advertools
settings = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False}
advertools.crawl(
    sys.argv[1], sys.argv[2], follow_links=True, allowed_domains=["127.0.0.1"],
    include_url_regex="^" + sys.argv[1], custom_settings=settings,
)
"""


class Run(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    result: Any


def wakeful(url: str, *options: str) -> Run:
    run = _measured(
        [sys.executable, "-m", "wakeful", "check", url, "--no-external", "--format=json", *options]
    )
    return run._replace(result=json.loads(run.result))


def linkinator(url: str, *options: str) -> Run:
    program = from_npm("linkinator@7.6.1") / "linkinator"
    outside = f"^(?!{re.escape(url)})"
    run = _measured([str(program), url, "--recurse", "--format=json", "--skip", outside, *options])
    return run._replace(result=json.loads(run.result))


def advertools(url: str) -> Run:
    """Its result is the number of pages."""
    programs = from_pypi("advertools==0.18.0", "scrapy==2.16.0")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "crawl.jl"
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        run = _measured([str(programs / "python"), "-c", _CRAWL, url, str(output)], PATH=path)
        return run._replace(result=output.read_bytes().count(b"\n"))


def _measured(command: list[str], **environment: str) -> Run:
    """With the processes that it waits for."""
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"{command[0]} ended with {process.returncode}.")
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(usage.ru_utime + usage.ru_stime, wall, megabytes, output.read())
