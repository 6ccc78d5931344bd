"""The hook receiver. It has a listener to itself, so that it alone can face the internet."""

from urllib.parse import parse_qs

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from w3lib.encoding import http_content_type_encoding, to_unicode

from wakeful.errors import Malformed, NotFound, WakefulError
from wakeful.routines.hooks import Delivery, deliver, opens_hook, wrong_secret
from wakeful.store.database import Database
from wakeful.store.group_commit import GroupCommit
from wakeful.web.problems import HANDLED, problem_response
from wakeful.web.requests import bearer, parse_json, read_body

_FORM = "application/x-www-form-urlencoded"


def build_receiver(db: Database) -> Starlette:
    deliveries = GroupCommit(db, deliver)

    async def receive(request: Request) -> Response:
        hook_id = request.path_params["id"]
        secret = request.path_params.get("secret") or bearer(request) or ""
        opens = await db.read(opens_hook, hook_id, secret)
        if opens is None:
            raise wrong_secret()
        try:
            answer = await deliveries.submit(hook_id, await _arrival(request) if opens else wrong_secret())
        except NotFound:
            raise wrong_secret() from None
        if isinstance(answer, WakefulError):
            return problem_response(answer)
        return JSONResponse(answer.to_json(), 202)

    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    return Starlette(
        routes=[
            Route("/hooks/{id}", receive, methods=["POST"]),
            Route("/hooks/{id}/{secret}", receive, methods=["POST"]),
            Route("/health", health),
        ],
        exception_handlers=dict.fromkeys(HANDLED, _answer),
    )


async def _answer(_: Request, error: Exception) -> Response:
    return problem_response(error)


async def _arrival(request: Request) -> Delivery | WakefulError:
    try:
        payload = read_payload(request.headers.get("content-type", ""), await read_body(request))
    except WakefulError as error:
        return error
    return Delivery(request.headers.get("idempotency-key"), payload)


def read_payload(content_type: str, body: bytes) -> object:
    """JSON, a form's fields, or text. None if there is no body."""
    media_type = content_type.partition(";")[0].strip().lower()
    if not body.strip():
        return None
    if media_type.endswith(("/json", "+json")):
        return parse_json(body)
    # `curl -d` calls anything a form.
    if media_type in ("", _FORM) and body.lstrip().startswith((b"{", b"[{", b'["')):
        return parse_json(body)
    if media_type.startswith("multipart/"):
        raise Malformed("A hook does not take multipart bodies. Send JSON, a URL-encoded form, or text.")
    text = to_unicode(body, http_content_type_encoding(content_type) or "utf-8-sig")
    if media_type == _FORM and "=" in text:
        fields = parse_qs(text, keep_blank_values=True)
        return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}
    return text
