"""Undoing a body's Content-Encoding. aiohttp would pass half of a gzip stream on as if it were whole."""

import sys
import zlib
from functools import partial

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

ACCEPTED = "gzip, zstd"
_MOST_MEMBERS = 100
_INFLATE = partial(zlib.decompressobj, wbits=zlib.MAX_WBITS | 32)


class Damaged(Exception):
    """The body is cut short, or is not what its header says."""


def decoded(body: bytes, encoding: str, most: int) -> bytes:
    """At most one byte more than `most`, so that a bomb costs no more than the limit."""
    encoding = encoding.strip().lower()
    if encoding == "br" and body:
        raise Damaged
    if encoding not in ("gzip", "x-gzip", "deflate", "zstd") or not body:
        return body
    whole, rest = b"", body
    for _ in range(_MOST_MEMBERS):
        decoder = zstd.ZstdDecompressor() if encoding == "zstd" else _INFLATE()
        try:
            whole += decoder.decompress(rest, most + 1 - len(whole))
        except (zlib.error, zstd.ZstdError):
            raise Damaged from None
        rest = decoder.unused_data
        if len(whole) > most or (decoder.eof and not rest.startswith(body[:2])):
            return whole
        if not decoder.eof:
            break
    raise Damaged
