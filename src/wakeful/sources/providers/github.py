"""GitHub: pushes, merged pull requests, deployments and Pages builds."""

from wakeful.sources.providers.deploys import is_production, not_an_end, not_production
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import (
    Headers,
    Ignored,
    Post,
    Provider,
    Signature,
    Told,
    draft,
    one,
    unknown_type,
)
from wakeful.sources.providers.pushes import tell_push
from wakeful.sources.providers.signatures import mac, same


def _fits(given: str, post: Post, secret: str) -> bool:
    return same(given, f"sha256={mac(secret, post.body).hex()}")


def _name(headers: Headers, _: Payload) -> str:
    return headers.get("x-github-delivery", "")


def _tell(headers: Headers, payload: Payload) -> Told:
    match headers.get("x-github-event", ""):
        case "push":
            return tell_push(payload)
        case "pull_request":
            return _merge(payload)
        case "deployment_status":
            return _deployment(payload)
        case "page_build":
            return _page_build(payload)
        case "ping":
            raise Ignored("GitHub's ping arrived, so the hook works.")
        case other:
            raise unknown_type(other)


def _merge(payload: Payload) -> Told:
    if payload.required("action") != "closed" or payload.get("pull_request.merged") is not True:
        raise Ignored("This is not the merge of a pull request.")
    source, target = payload.required("pull_request.head.ref"), payload.required("pull_request.base.ref")
    return one("branch.merged", sourceBranch=source, branch=target)


def _deployment(payload: Payload) -> Told:
    state, status = payload.required("deployment_status.state"), payload.part("deployment_status")
    environment = payload.text("deployment_status.environment", "deployment.environment")
    if payload.get("deployment.production_environment") is not True and not is_production(environment):
        raise not_production(environment)
    commit = payload.text("deployment.sha")
    if state == "success":
        return one("site.published", url=status.text("environment_url"), commit=commit)
    if state in ("failure", "error"):
        return one("site.publish_failed", code=state, message=status.text("description"), commit=commit)
    raise not_an_end(state)


def _page_build(payload: Payload) -> Told:
    state, commit = payload.required("build.status"), payload.text("build.commit")
    if state == "built":
        event = draft("site.published", commit=commit)
    elif state == "errored":
        message = payload.text("build.error.message")
        event = draft("site.publish_failed", code=state, message=message, commit=commit)
    else:
        raise not_an_end(state)
    # The same build also comes as a deployment to `github-pages`.
    return Told([event], channel="pages")


PROVIDER = Provider("GitHub", _tell, _name, Signature("x-hub-signature-256", _fits), is_git_host=True)
