"""Contentful: entries in each locale, assets and content types."""

from collections import defaultdict

from wakeful.errors import Malformed
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import (
    Draft,
    Headers,
    Ignored,
    Post,
    Provider,
    Signature,
    Told,
    draft,
    unknown_type,
)
from wakeful.sources.providers.rich_text import text_of
from wakeful.sources.providers.signatures import is_fresh, mac, same

MOST_LOCALES = 500
_TIMESTAMP = "x-contentful-timestamp"
_ACTIONS = {
    "create": "created",
    "save": "updated",
    "publish": "published",
    "unpublish": "unpublished",
    "archive": "unpublished",
    "unarchive": "updated",
    "delete": "deleted",
}


def _fits(given: str, post: Post, secret: str) -> bool:
    names = post.headers.get("x-contentful-signed-headers", "").lower().split(",")
    if _TIMESTAMP not in names or len(set(names)) < len(names):
        return False
    # Headers arrive as Latin-1, and a webhook's name may be in any script.
    signed = ";".join(f"{name}:{post.headers.get(name, '')}" for name in names).encode("latin-1")
    expected = mac(secret, f"POST\n{post.path}\n", signed, "\n", post.body).hex()
    return same(given, expected) and is_fresh(post.headers.get(_TIMESTAMP, ""), post, per_second=1000)


def _name(headers: Headers, _: Payload) -> str:
    return headers.get("x-contentful-idempotency-key", "")


def _tell(headers: Headers, payload: Payload) -> Told:
    topic = headers.get("x-contentful-topic", "")
    thing, _, verb = topic.removeprefix("ContentManagement.").partition(".")
    if verb == "auto_save":
        raise Ignored("An automatic save is not a change yet.")
    if thing not in _MAPS or verb not in _ACTIONS:
        raise unknown_type(topic)
    environment = payload.text("sys.environment.sys.id")
    common = {"action": _ACTIONS[verb], "branch": None if environment in ("master", "") else environment}
    return Told([event | common for event in _MAPS[thing](payload)])


def _entries(payload: Payload) -> list[Draft]:
    """An entry that was deleted or unpublished comes with no fields, and so with no locale."""
    by_locale = defaultdict[str, dict[str, object]](dict)
    for name, values in payload.part("fields").fields.items():
        for locale, value in values.items() if isinstance(values, dict) else ():
            by_locale[locale][name] = _plain(value)
    if len(by_locale) > MOST_LOCALES:
        raise Malformed(f"The entry has more than {MOST_LOCALES} locales. Send Contentful's own payload.")
    event = draft(
        "content.changed",
        at=payload.time("sys.updatedAt"),
        contentType=payload.text("sys.contentType.sys.id"),
        entryId=payload.required("sys.id"),
    )
    return [event | {"locale": locale, "entry": entry} for locale, entry in by_locale.items()] or [event]


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [_plain(part) for part in value]
    if not isinstance(value, dict):
        return value
    node = Payload(value)
    if node.text("nodeType") == "document":
        return text_of(node.parts("content"))
    return node.text("sys.id") if node.text("sys.type") == "Link" else value


def _asset(payload: Payload) -> list[Draft]:
    locales = payload.part("fields.file")
    file = locales.part(next(iter(locales.fields), ""))
    name, url = file.text("fileName") or payload.required("sys.id"), file.text("url")
    url = f"https:{url}" if url.startswith("//") else url
    return [draft("asset.changed", name=name, mimeType=file.text("contentType"), url=url)]


def _content_type(payload: Payload) -> list[Draft]:
    return [draft("schema.changed", contentType=payload.required("sys.id"))]


_MAPS = {"Entry": _entries, "Asset": _asset, "ContentType": _content_type}
PROVIDER = Provider(
    "Contentful", _tell, _name, Signature("x-contentful-signature", _fits), entries="whole in every locale"
)
