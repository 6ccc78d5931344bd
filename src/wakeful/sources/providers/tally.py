"""Tally: responses."""

from base64 import b64encode

from wakeful.sources.providers.answers import by_question
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Post, Provider, Signature, Told, one, unknown_type
from wakeful.sources.providers.signatures import mac, same


def _fits(given: str, post: Post, secret: str) -> bool:
    return same(given, b64encode(mac(secret, post.body)))


def _name(_: Headers, payload: Payload) -> str:
    return payload.text("eventId")


def _tell(_: Headers, payload: Payload) -> Told:
    if payload.text("eventType") != "FORM_RESPONSE":
        raise unknown_type(payload.text("eventType"))
    answers = by_question(
        (field.text("label", "key"), _value(field)) for field in payload.parts("data.fields")
    )
    return one("form.submitted", formId=payload.required("data.formId"), answers=answers)


def _value(field: Payload) -> object:
    """A choice comes as its option's id, and a file with a link that opens it."""
    if files := field.parts("value"):
        return [file.text("name") for file in files]
    options = {option.text("id"): option.text("text") for option in field.parts("options")}
    ids = field.texts("value") or [field.text("value")]
    if not options or not all(ids):
        return field.get("value")
    chosen = [options.get(id, id) for id in ids]
    return chosen[0] if len(chosen) == 1 and field.text("type") in ("MULTIPLE_CHOICE", "DROPDOWN") else chosen


PROVIDER = Provider("Tally", _tell, _name, Signature("tally-signature", _fits))
