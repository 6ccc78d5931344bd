"""The hook receiver. It has a listener to itself, so that it alone can face the internet."""

import asyncio
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from wakeful.errors import NotFound, WakefulError
from wakeful.projects.secrets import is_secret
from wakeful.routines.deliveries import Delivered, Delivery
from wakeful.routines.hooks import deliver, find_hook, wrong_secret
from wakeful.sources.deliveries import News, deliver_news, read_delivery
from wakeful.sources.hooks import provider_of
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Post, Provider
from wakeful.store.group_commit import GroupCommit
from wakeful.store.transactions import Row
from wakeful.web.payloads import read_form, read_payload, read_provider_payload
from wakeful.web.problems import HANDLED, problem_response
from wakeful.web.requests import MAX_BODY, bearer, read_body
from wakeful.web.services import Services
from wakeful.web.visitors import answer_visitor, preflight

MAX_FROM_A_GIT_HOST = 25 * MAX_BODY


def build_receiver(services: Services) -> Starlette:
    receive = _Receiver(services).receive
    receiver = Starlette(
        routes=[
            Route("/hooks/{id}", receive, methods=["POST"]),
            Route("/hooks/{id}/{secret}", receive, methods=["POST", "OPTIONS"]),
            Route("/health", _health),
        ],
        exception_handlers=dict.fromkeys(HANDLED, _on_error),
    )
    # Behind a proxy, the redirect would send a secret address on to plain HTTP.
    receiver.router.redirect_slashes = False
    return receiver


class _Receiver:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._runs = GroupCommit(services.db, deliver)
        self._news = GroupCommit(services.db, deliver_news)

    async def receive(self, request: Request) -> Response:
        hook = await self._services.db.read(find_hook, request.path_params["id"])
        provider = provider_of(hook) if hook else None
        if request.method == "OPTIONS":
            if hook and provider and provider.is_public and _has_the_secret(request, hook, provider):
                return preflight()
            raise HTTPException(405, headers={"Allow": "POST"})
        if hook is None:
            raise wrong_secret()
        try:
            return await (
                self._for_source(request, hook, provider) if provider else self._for_run(request, hook)
            )
        except NotFound:
            raise wrong_secret() from None

    async def _for_run(self, request: Request, hook: Row) -> Response:
        arrival: Delivery[object] | WakefulError
        try:
            if not _has_the_secret(request, hook, None):
                raise wrong_secret()
            payload = read_payload(request.headers.get("content-type", ""), await read_body(request))
            arrival = Delivery(request.headers.get("idempotency-key"), payload)
        except WakefulError as error:
            arrival = error
        return _response(await self._runs.submit(hook.id, arrival))

    async def _for_source(self, request: Request, hook: Row, provider: Provider) -> Response:
        arrival: Delivery[News] | WakefulError
        has_the_secret = _has_the_secret(request, hook, provider)
        try:
            post = await self._post(request, hook, provider, has_the_secret)
            payload, arrival = await asyncio.to_thread(_read, provider, post)
        except WakefulError as error:
            payload, arrival = Payload({}), error
        if isinstance(arrival, Delivery):
            await self._services.poller.catch_up_before(hook.project_id, arrival.payload.events)
        answer = await self._news.submit(hook.id, arrival)
        if provider.is_git_host and isinstance(answer, Delivered) and "commits" in payload.fields:
            # Also when the push made no event: a forced one may have taken commits away.
            self._services.poller.soon(hook.project_id, "git")
        if provider.is_public and has_the_secret:
            return answer_visitor(request, hook.site_url, payload, answer)
        return _response(answer)

    async def _post(self, request: Request, hook: Row, provider: Provider, has_the_secret: bool) -> Post:
        """Authenticated. The body is not read unless something could vouch for it."""
        signature = None if has_the_secret else provider.signature
        given = request.headers.get(signature.header, "") if signature else ""
        if not (has_the_secret or given):
            raise wrong_secret()
        body = await read_body(request, MAX_FROM_A_GIT_HOST if provider.is_git_host else MAX_BODY)
        path = urlsplit(self._services.addresses.hook(hook.id)).path
        post = Post(path, dict(request.headers), body, self._services.db.clock())
        if signature:
            secret = self._services.vault.unseal(hook.sealed_secret)
            if not await asyncio.to_thread(signature.fits, given, post, secret):
                raise wrong_secret()
        return post


def _has_the_secret(request: Request, hook: Row, provider: Provider | None) -> bool:
    token = request.headers.get(provider.token_header) if provider and provider.token_header else None
    offered = (request.path_params.get("secret"), bearer(request), token)
    return any(is_secret(secret, hook.secret_digest) for secret in offered if secret)


def _read(provider: Provider, post: Post) -> tuple[Payload, Delivery[News]]:
    content_type = post.headers.get("content-type", "")
    payload = read_form(content_type, post.body) if provider.is_public else read_provider_payload(post.body)
    return payload, read_delivery(provider, post, payload)


def _response(answer: Delivered | WakefulError) -> Response:
    return (
        problem_response(answer) if isinstance(answer, WakefulError) else JSONResponse(answer.to_json(), 202)
    )


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _on_error(_: Request, error: Exception) -> Response:
    return problem_response(error)
