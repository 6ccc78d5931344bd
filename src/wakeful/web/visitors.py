"""Answers a site's visitor, whose browser has posted a form to a hook."""

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response

from wakeful.errors import WakefulError
from wakeful.routines.deliveries import Delivered
from wakeful.sources.providers.form import way_back
from wakeful.sources.providers.payloads import Payload
from wakeful.web.problems import problem_response

# The address is public and takes no cookie, so there is nothing to keep from another origin.
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "X-Content-Type-Options": "nosniff"}


def preflight() -> Response:
    allowed = {
        "Access-Control-Allow-Headers": "Content-Type, Idempotency-Key",
        "Access-Control-Max-Age": "600",
    }
    return Response(status_code=204, headers=_ANY_ORIGIN | allowed)


def answer_visitor(
    request: Request, site_url: str | None, posted: Payload, answer: Delivered | WakefulError
) -> Response:
    """A robot that the honeypot caught is answered like anyone else."""
    if isinstance(answer, WakefulError):
        response = problem_response(answer)
        if not _is_from_a_script(request):
            waits = {name: value for name, value in response.headers.items() if name == "retry-after"}
            response = PlainTextResponse(f"The form was not sent. {answer}", response.status_code, waits)
    elif _is_from_a_script(request):
        response = JSONResponse({"duplicate": answer.duplicate}, 202)
    elif site_url:
        response = RedirectResponse(way_back(site_url, posted, request.headers.get("referer", "")), 303)
    else:
        response = PlainTextResponse("Thank you. The form was sent.", 202)
    response.headers.update(_ANY_ORIGIN)
    return response


def _is_from_a_script(request: Request) -> bool:
    headers = request.headers
    speaks_json = any(
        "json" in headers.get(name, "").partition(";")[0] for name in ("accept", "content-type")
    )
    return speaks_json or headers.get("sec-fetch-mode", "navigate") != "navigate"
