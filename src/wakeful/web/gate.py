"""What every request to the app passes first: its host, its origin, and who sent it."""

from functools import lru_cache
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wakeful.errors import Forbidden, Malformed, NotAuthorised, WakefulError
from wakeful.projects.secrets import is_secret
from wakeful.projects.sign_ins import is_signed_in
from wakeful.prose import clipped
from wakeful.web.addresses import Addresses
from wakeful.web.problems import problem_response
from wakeful.web.requests import bearer
from wakeful.web.services import Services

API = "/api/v1"

_Headers = list[tuple[bytes, bytes]]

_OPEN = frozenset({"/health", "/sign-in", "/openapi.json", f"{API}/health", f"{API}/openapi.json"})
_OPEN_FOLDERS = ("/sign-in/", "/static/")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_API_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store")]
_PAGE_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"private, no-cache"),
    (b"content-security-policy", _POLICY.encode()),
    (b"referrer-policy", b"same-origin"),
]


def session_cookie(addresses: Addresses) -> str:
    """Browsers share cookies between the ports of a host, so each port has a name of its own."""
    return f"wakeful-{urlsplit(addresses.local).port}"


def _with_defaults(own: _Headers, defaults: _Headers) -> _Headers:
    """The picker's preview has a policy of its own, and a browser would enforce ours as well."""
    named = {name for name, _ in own}
    return [*own, *(header for header in defaults if header[0] not in named)]


class Gate:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._services = services
        self._allows_host = lru_cache(32)(services.addresses.allows_host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope["path"].startswith(API)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = _with_defaults(
                    message["headers"], _API_HEADERS if is_api else _PAGE_HEADERS
                )
            await send(message)

        answer: ASGIApp | Response = self._app
        try:
            await self._admit(HTTPConnection(scope))
        except WakefulError as error:
            wants_a_page = isinstance(error, NotAuthorised) and not is_api
            answer = RedirectResponse("/sign-in", 303) if wants_a_page else problem_response(error)
        await answer(scope, receive, send_with_headers)

    async def _admit(self, request: HTTPConnection) -> None:
        addresses, path = self._services.addresses, request.scope["path"]
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        is_write = request.scope["method"] not in ("GET", "HEAD")
        if not self._allows_host(host):
            raise Malformed(
                f"Wakeful does not answer to the host {clipped(host, 100)!r}. Set WAKEFUL_PUBLIC_URL to it."
            )
        if is_write and origin is not None and not addresses.allows_origin(origin, host):
            raise Forbidden("This came from another site's page. Behind a proxy, set WAKEFUL_PUBLIC_URL.")
        if path in _OPEN or path.startswith(_OPEN_FOLDERS):
            return
        if (token := bearer(request)) is not None:
            if not is_secret(token, self._services.token_digest):
                raise NotAuthorised("The API token is wrong. Use the server's WAKEFUL_TOKEN.")
            return
        session = request.cookies.get(session_cookie(addresses), "")
        if not await self._services.db.read(is_signed_in, session):
            raise NotAuthorised("Sign in, or send the API token as `Authorization: Bearer TOKEN`.")
        if is_write and origin is None:
            raise Forbidden("A change made with a session must come from one of Wakeful's pages.")
