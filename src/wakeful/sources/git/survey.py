"""Finds the sites in a commit, and reads their files."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from wakeful.projects.repository.mirrors import Mirror
from wakeful.sources.git.documents import text_of
from wakeful.sources.git.files import Contents, is_read, read_file
from wakeful.sources.git.history import File, read_blobs
from wakeful.sources.git.places import with_languages
from wakeful.sources.git.sites import Generator, Site, read_site, settings_at
from wakeful.sources.git.values import Unreadable


async def find_sites(
    mirror: Mirror, files: Collection[File], before: Sequence[Site]
) -> tuple[list[Site], dict[str, str]]:
    """With why settings cannot be read, by path. Such a site stays as it was."""
    settings = {file: at for file in files if (at := settings_at(file.path))}
    blobs: dict[str, bytes | None] = {}
    async for share in read_blobs(mirror, {file.blob for file in settings}):
        blobs |= share
    by_site = defaultdict[tuple[str, Generator], list[File]](list)
    for file, at in settings.items():
        by_site[at].append(file)
    return await asyncio.to_thread(_sites, by_site, blobs, [file.path for file in files], before)


async def read_files(
    mirror: Mirror, files: Iterable[File], sites: Sequence[Site]
) -> dict[File, Contents | str]:
    """What each holds, or why it cannot be read. Those that can hold nothing are left out."""
    by_blob = defaultdict[str, set[File]](set)
    for file in files:
        if file.is_plain and is_read(file.path):
            by_blob[file.blob].add(file)
    readings: dict[File, Contents | str] = {}

    def read(share: Mapping[str, bytes | None]) -> None:
        for blob, data in share.items():
            for file in by_blob[blob]:
                try:
                    readings[file] = read_file(file.path, data, sites)
                except Unreadable as fault:
                    readings[file] = str(fault)

    async for share in read_blobs(mirror, by_blob):
        await asyncio.to_thread(read, share)
    return readings


def _sites(
    by_site: Mapping[tuple[str, Generator], list[File]],
    blobs: Mapping[str, bytes | None],
    paths: list[str],
    before: Sequence[Site],
) -> tuple[list[Site], dict[str, str]]:
    sites, faults = {}, {}
    for (root, generator), files in by_site.items():
        try:
            site = read_site(root, generator, {file.path: text_of(blobs[file.blob]) for file in files})
        except Unreadable as fault:
            site = next((one for one in before if (one.root, one.generator) == (root, generator)), None)
            # Many programs have a config.json.
            if site or not files[0].path.rpartition("/")[2].startswith("config."):
                faults[" or ".join(file.path for file in files)] = str(fault)
        if site:
            sites[root] = site
    # The main site stays the main one, so that its entries keep their ids.
    main = before[0].root if before and before[0].generator else None
    found = sorted(sites.values(), key=lambda site: (site.root != main, site.root.count("/"), site.root))
    return with_languages(found if "" in sites else [*found, Site()], paths), faults
