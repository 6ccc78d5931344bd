"""Netlify: deploys and form submissions."""

from hashlib import sha256

from wakeful.sources.providers.deploys import not_an_end, not_production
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
from wakeful.sources.providers.signatures import same

# A deploy that is locked, unlocked or deleted is `ready` too. `deploy_created` is a deploy's success.
_STEPS = ("building", "created", "succeeded", "ready", "failed", "restored")
_ABOUT_THE_VISITOR = ("ip", "user_agent", "referrer")


def _fits(given: str, post: Post, secret: str) -> bool:
    import jwt

    try:
        claims = jwt.decode(given, jwt.Key.load(secret, "HS256"), algorithms=["HS256"], issuer="netlify")
    except jwt.PyJWTError:
        return False
    return same(Payload(claims).text("sha256"), sha256(post.body).hexdigest())


def _name(headers: Headers, payload: Payload) -> str:
    """The id is the deploy's, and the same at each of its steps."""
    step = (headers.get("x-netlify-event", ""), payload.text("state"), payload.text("published_at"))
    return payload.text("id") and "/".join((payload.text("id"), *step))


def _tell(headers: Headers, payload: Payload) -> Told:
    named = headers.get("x-netlify-event", "")
    thing, _, step = named.replace("-", "_").partition("_")
    if thing == "submission" or (not named and payload.text("form_name")):
        return _submission(payload)
    if (thing == "deploy" and step in _STEPS) or not named:
        return _deploy(payload, is_restored=step == "restored")
    raise unknown_type(named)


def _submission(payload: Payload) -> Told:
    given = payload.part("data").fields
    answers = {name: value for name, value in given.items() if name not in _ABOUT_THE_VISITOR}
    return one("form.submitted", formId=payload.required("form_name", "form_id"), answers=answers)


def _deploy(deploy: Payload, *, is_restored: bool) -> Told:
    state, context, message = deploy.required("state"), deploy.text("context"), deploy.text("error_message")
    if context not in ("production", ""):
        raise not_production(context)
    # Two notifications may tell of one deploy.
    event_id = "" if is_restored else f"netlify/{deploy.required('id')}/{state}"
    if state == "ready":
        url, commit = deploy.text("ssl_url", "url"), deploy.text("commit_ref")
        return one("site.published", id=event_id, url=url, commit=commit)
    if state != "error":
        raise not_an_end(state)
    if deploy.get("skipped") is True or "Canceled build" in message:
        raise Ignored("A build that was skipped or cancelled is not a failure.")
    return one(
        "site.publish_failed", id=event_id, code=state, message=message, commit=deploy.text("commit_ref")
    )


PROVIDER = Provider("Netlify", _tell, _name, Signature("x-webhook-signature", _fits))
