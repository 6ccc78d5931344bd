"""A reading as the bytes of a snapshot."""

import json
import sys

from wakeful.watcher.reading.readings import Reading

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def pack(reading: Reading) -> bytes:
    """All of it but the entries. Equal readings give equal bytes."""
    head = {name: getattr(reading, name) for name in ("form", "title", "values", "parts", "seen")}
    return zstd.compress(f"{json.dumps(head)}\n{reading.text}".encode())


def unpack(packed: bytes) -> Reading:
    head, _, text = zstd.decompress(packed).decode().partition("\n")
    return Reading(text=text, **json.loads(head))
