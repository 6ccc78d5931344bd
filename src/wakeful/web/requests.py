"""Reading a request: its bearer secret, and its body within a limit."""

from codecs import BOM_UTF8
from typing import Any

from pydantic_core import from_json
from starlette.requests import ClientDisconnect, HTTPConnection, Request

from wakeful.errors import Malformed, TooLarge

MAX_BODY = 1024 * 1024


def bearer(request: HTTPConnection) -> str | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


async def read_body(request: Request, limit: int = MAX_BODY) -> bytes:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        if declared <= limit:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    break
    except ClientDisconnect:
        raise Malformed("The sender hung up before the end of the body.") from None
    if max(declared, len(body)) > limit:
        raise TooLarge(f"The body is larger than the limit of {limit // 2**20} MiB. Send less at a time.")
    return bytes(body)


def parse_json(body: bytes) -> Any:
    try:
        return from_json(body.removeprefix(BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(f"The body is not valid JSON: {error}.") from None
