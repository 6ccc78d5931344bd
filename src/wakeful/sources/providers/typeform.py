"""Typeform: responses."""

import re
from base64 import b64encode

from wakeful.sources.providers.answers import by_question
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Post, Provider, Signature, Told, one, unknown_type
from wakeful.sources.providers.signatures import mac, same

_GENERATED_REF = re.compile("[0-9a-f-]{16,36}|[0-9A-Z]{26}")


def _fits(given: str, post: Post, secret: str) -> bool:
    return same(given, b"sha256=" + b64encode(mac(secret, post.body)))


def _name(_: Headers, payload: Payload) -> str:
    return payload.text("event_id")


def _tell(_: Headers, payload: Payload) -> Told:
    if payload.text("event_type") != "form_response":
        raise unknown_type(payload.text("event_type"))
    response = payload.part("form_response")
    titles = {field.text("id"): field.text("title") for field in response.parts("definition.fields")}
    given = [
        (_question(answer.part("field"), titles), _value(answer)) for answer in response.parts("answers")
    ]
    answers = by_question([*given, *response.part("hidden").fields.items()])
    return one("form.submitted", formId=response.required("form_id"), answers=answers)


def _question(field: Payload, titles: dict[str, str]) -> str:
    """Its reference if a person chose one, and else its title."""
    ref = field.text("ref")
    if ref and not _GENERATED_REF.fullmatch(ref):
        return ref
    return titles.get(field.text("id")) or field.text("ref", "id")


def _value(answer: Payload) -> object:
    match answer.text("type"):
        case "choice":
            return answer.text("choice.label", "choice.other")
        case "choices":
            return [
                label for label in (*answer.texts("choices.labels"), answer.text("choices.other")) if label
            ]
        case other:
            return answer.get(other)


PROVIDER = Provider("Typeform", _tell, _name, Signature("typeform-signature", _fits))
