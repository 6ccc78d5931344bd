"""Wakeful's own event JSON, signed as Standard Webhooks says."""

from base64 import b64decode, b64encode

from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Post, Provider, Signature, Told, unknown_type
from wakeful.sources.providers.signatures import is_fresh, mac, same
from wakeful.triggers.catalog import KINDS

SECRET_PREFIX = "whsec_"


def _fits(given: str, post: Post, secret: str) -> bool:
    try:
        key = b64decode(secret.removeprefix(SECRET_PREFIX) + "==")
    except ValueError:
        return False
    message_id, stamp = post.headers.get("webhook-id", ""), post.headers.get("webhook-timestamp", "")
    expected = b"v1," + b64encode(mac(key, f"{message_id}.{stamp}.", post.body))
    # A sender that is changing its key signs with both.
    is_signed = bool(key) and any(same(one, expected) for one in given.split())
    return is_signed and is_fresh(stamp, post, per_second=1)


def _name(headers: Headers, payload: Payload) -> str:
    return headers.get("webhook-id") or headers.get("idempotency-key") or payload.text("id")


def _tell(_: Headers, payload: Payload) -> Told:
    kind = payload.text("on", "type")
    if kind and kind not in KINDS:
        raise unknown_type(kind)
    return Told([payload.fields])


SIGNATURE = Signature("webhook-signature", _fits)
PROVIDER = Provider(
    "Your own code", _tell, _name, SIGNATURE, secret_prefix=SECRET_PREFIX, may_repeat_itself=True
)
