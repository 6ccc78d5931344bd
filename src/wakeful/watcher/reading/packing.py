"""A reading as the bytes of a snapshot."""

import json

from wakeful.fetch.encodings import zstd
from wakeful.watcher.reading.readings import Reading


def pack(reading: Reading) -> bytes:
    """All of it but the entries. Equal readings give equal bytes."""
    head = {name: getattr(reading, name) for name in ("form", "title", "values", "parts", "seen")}
    return zstd.compress(f"{json.dumps(head)}\n{reading.text}".encode())


def unpack(packed: bytes) -> Reading:
    head, _, text = zstd.decompress(packed).decode().partition("\n")
    return Reading(text=text, **json.loads(head))
