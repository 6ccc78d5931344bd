"""Errors as RFC 9457 problems."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from wakeful import errors
from wakeful.shapes import Shape, invalid_from, when_set
from wakeful.triggers.refusals import RefusalCode, Refused

MEDIA_TYPE = "application/problem+json"
HANDLED = (errors.WakefulError, RequestValidationError, HTTPException, Exception)

_STATUSES = {
    errors.Malformed: 400,
    errors.NotAuthorised: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.TooBusy: 429,
    errors.DatabaseUnavailable: 503,
    errors.Offline: 503,
}
_ROUTING = {404: "There is nothing at this address.", 405: "This address does not take that method."}


class Problem(Shape):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="What happened, and what to do next.")
    field: str | None = when_set("The path of the faulty field, such as `schedule.cron`.")
    refused: RefusalCode | None = when_set("Why a trigger was refused.")
    message: str | None = when_set("With `refused`: what to do instead.")


def problem_of(error: Exception) -> Problem:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = invalid_from({**fault, "loc": fault["loc"][1:] or fault["loc"]})
    if isinstance(error, HTTPException):
        status, detail = error.status_code, _ROUTING.get(error.status_code, error.detail)
    elif isinstance(error, errors.WakefulError):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        detail = str(error)
    else:
        status, detail = 500, "The request met a fault in Wakeful. The server's log has the details."
    field = error.field if isinstance(error, errors.Invalid) else None
    refused, message = (error.code, error.message) if isinstance(error, Refused) else (None, None)
    title = HTTPStatus(status).phrase
    return Problem(
        title=title, status=status, detail=detail, field=field or None, refused=refused, message=message
    )


def problem_response(error: Exception) -> Response:
    problem = problem_of(error)
    return Response(problem.model_dump_json(), problem.status, _headers(error), MEDIA_TYPE)


def _headers(error: Exception) -> Mapping[str, str] | None:
    match error:
        case errors.TooBusy():
            return {"Retry-After": str(error.retry_after)}
        case errors.DatabaseUnavailable():
            return {"Retry-After": "5"}
        case errors.NotAuthorised():
            return {"WWW-Authenticate": "Bearer"}
        case HTTPException():
            return error.headers
        case _:
            return None
