"""Ghost: posts and pages. It names no event, so the two versions of the post must tell what happened."""

from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Ignored, Post, Provider, Signature, Told, one
from wakeful.sources.providers.signatures import is_fresh, mac, parameters, same

_BOOKKEEPING = {
    *("id", "uuid", "comment_id", "created_at", "updated_at", "created_by", "updated_by", "published_by"),
    *("url", "count", "reading_time", "email", "post_revisions", "primary_author", "primary_tag"),
}
_COPIES_OF_HTML = ("lexical", "mobiledoc", "plaintext")
_NAMED = ("tags", "authors", "tiers")


def _fits(given: str, post: Post, secret: str) -> bool:
    parts = parameters(given)
    stamp = parts.get("t", "")
    expected = mac(secret, post.body, stamp).hex()
    return same(parts.get("sha256", ""), expected) and is_fresh(stamp, post, per_second=1000)


def _tell(_: Headers, payload: Payload) -> Told:
    content_type = next((name for name in ("post", "page") if name in payload.fields), None)
    if content_type is None:
        raise Ignored("It is about neither a post nor a page.")
    versions = payload.part(content_type)
    current, previous = versions.part("current"), versions.part("previous")
    post = current if current.fields else previous
    names = ("html" if name in _COPIES_OF_HTML else name for name in previous.fields)
    changed = [name for name in dict.fromkeys(names) if name not in _BOOKKEEPING]
    return one(
        "content.changed",
        at=current.time("updated_at"),
        contentType=content_type,
        entryId=versions.required("current.id", "previous.id"),
        action=_action(current, previous),
        url=post.text("url"),
        changedFields=changed if current.fields and previous.fields else None,
        entry={
            name: [part.text("name") for part in post.parts(name)] if name in _NAMED else value
            for name, value in post.fields.items()
            if name not in _BOOKKEEPING and name not in _COPIES_OF_HTML
        },
    )


def _action(current: Payload, previous: Payload) -> str:
    """`previous` has only the keys that changed."""
    if not current.fields:
        return "deleted"
    now, before = current.text("status"), previous.text("status")
    if not previous.fields:
        return "published" if now == "published" else "created"
    if before and before != now and "published" in (before, now):
        return "published" if now == "published" else "unpublished"
    return "updated"


PROVIDER = Provider("Ghost", _tell, signature=Signature("x-ghost-signature", _fits))
