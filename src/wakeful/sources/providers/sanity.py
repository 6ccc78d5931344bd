"""Sanity: published documents and assets."""

import json
from base64 import urlsafe_b64encode

from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import (
    Headers,
    Ignored,
    Post,
    Provider,
    Signature,
    Told,
    one,
    unknown_type,
)
from wakeful.sources.providers.rich_text import text_of
from wakeful.sources.providers.signatures import is_fresh, mac, parameters, same

_ACTIONS = {"create": "created", "update": "updated", "delete": "deleted"}


def _fits(given: str, post: Post, secret: str) -> bool:
    parts = parameters(given)
    stamp = parts.get("t", "")
    expected = urlsafe_b64encode(mac(secret, f"{stamp}.", post.body)).rstrip(b"=")
    return same(parts.get("v1", ""), expected) and is_fresh(stamp, post, per_second=1000)


def _tell(headers: Headers, document: Payload) -> Told:
    operation = headers.get("sanity-operation", "update")
    if operation not in _ACTIONS:
        raise unknown_type(operation)
    action, content_type = _ACTIONS[operation], document.required("_type")
    entry_id = document.text("_id") or headers.get("sanity-document-id", "")
    if entry_id.startswith(("drafts.", "versions.")):
        raise Ignored("A draft is not a change yet.")
    if content_type in ("sanity.imageAsset", "sanity.fileAsset"):
        file = {"mimeType": document.text("mimeType"), "url": document.text("url")}
        return one("asset.changed", name=document.text("originalFilename") or entry_id, action=action, **file)
    if content_type.startswith(("sanity.", "system.")):
        raise unknown_type(content_type)
    return one(
        "content.changed",
        at=None if action == "deleted" else document.time("_updatedAt"),
        contentType=content_type,
        entryId=entry_id,
        locale=document.text("language", "__i18n_lang"),
        action=action,
        entry=_fields(document.fields),
    )


def _fields(given: dict[str, object]) -> dict[str, object]:
    return {name: _plain(value) for name, value in given.items() if not name.startswith("_")}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        node = Payload(value)
        return node.text("current" if node.text("_type") == "slug" else "_ref") or _fields(value)
    if not isinstance(value, list):
        return value
    if not any(map(_is_text, value)):
        return [_plain(part) for part in value]
    # A site's own kinds of block cannot be put into words, and a change in one must still show.
    parts = [text_of([Payload(part)]) if _is_text(part) else _plain(part) for part in value]
    return "\n".join(
        part if isinstance(part, str) else json.dumps(part, ensure_ascii=False) for part in parts
    )


def _is_text(part: object) -> bool:
    return isinstance(part, dict) and part.get("_type") == "block"


PROVIDER = Provider("Sanity", _tell, signature=Signature("sanity-webhook-signature", _fits), entries="whole")
