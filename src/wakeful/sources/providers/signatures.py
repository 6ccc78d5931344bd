"""What the providers' signatures have in common."""

import hmac
import re
from datetime import timedelta

from wakeful.errors import NotAuthorised
from wakeful.sources.providers.provider import Post

TOLERANCE = timedelta(minutes=5)
"""The providers that sign a time either sign each retry anew, or have given up within about a minute."""


def mac(secret: str | bytes, *parts: str | bytes, algorithm: str = "sha256") -> bytes:
    signing = hmac.new(_bytes(secret), digestmod=algorithm)
    for part in parts:
        signing.update(_bytes(part))
    return signing.digest()


def same(given: str, expected: str | bytes) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(expected))


def parameters(header: str) -> dict[str, str]:
    """Of a header such as `t=1, v1=abc`."""
    return {name: value for name, _, value in (part.partition("=") for part in re.split("[, ]+", header))}


def is_fresh(stamp: str, post: Post, *, per_second: int) -> bool:
    """Ask only once the signature fits: the error tells that the hook exists."""
    if not re.fullmatch("[0-9]{1,16}", stamp):
        return False
    if abs(int(stamp) / per_second - post.received_at.timestamp()) > TOLERANCE.total_seconds():
        raise NotAuthorised(
            f"The signature's time is more than {TOLERANCE.seconds // 60} minutes from now, as in a replay. "
            "Sign it again, and check both machines' clocks."
        )
    return True


def _bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text
