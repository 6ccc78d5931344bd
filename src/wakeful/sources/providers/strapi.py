"""Strapi 3 to 5: entries and media. It signs nothing, and is given a bearer header to send."""

from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Ignored, Provider, Told, one, unknown_type
from wakeful.sources.providers.rich_text import text_of

_ACTIONS = {
    "create": "created",
    "update": "updated",
    "delete": "deleted",
    "publish": "published",
    "unpublish": "unpublished",
}
_BOOKKEEPING = {
    *("createdAt", "updatedAt", "publishedAt", "createdBy", "updatedBy", "locale", "localizations"),
    *("created_at", "updated_at", "published_at", "created_by", "updated_by"),
}


def _tell(headers: Headers, payload: Payload) -> Told:
    named = headers.get("x-strapi-event") or payload.text("event")
    thing, _, verb = named.partition(".")
    if named == "trigger-test":
        raise Ignored("Strapi's test arrived, so the hook works.")
    if thing not in ("entry", "media") or verb not in _ACTIONS:
        raise unknown_type(named)
    if thing == "media":
        file = {"mimeType": payload.text("media.mime"), "url": payload.text("media.url")}
        return one("asset.changed", name=payload.required("media.name"), action=_ACTIONS[verb], **file)
    given = payload.part("entry").fields
    return one(
        "content.changed",
        at=payload.time("createdAt", "created_at"),
        contentType=payload.required("model"),
        # In Strapi 5 a draft and each published version have an `id` of their own.
        entryId=payload.required("entry.documentId", "entry.id"),
        locale=payload.text("entry.locale"),
        action=_ACTIONS[verb],
        entry=_fields({name: value for name, value in given.items() if name != "documentId"}),
    )


def _fields(given: dict[str, object]) -> dict[str, object]:
    return {name: _plain(value) for name, value in given.items() if name not in _BOOKKEEPING and name != "id"}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return _fields(value) or value.get("id")
    if not isinstance(value, list):
        return value
    if value and all(isinstance(block, dict) and {"type", "children"} <= block.keys() for block in value):
        return text_of([Payload(block) for block in value])
    return [_plain(part) for part in value]


PROVIDER = Provider("Strapi", _tell, entries="whole")
