"""Vercel: production deploys and domains."""

from wakeful.sources.providers.deploys import not_production
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Post, Provider, Signature, Told, one, unknown_type
from wakeful.sources.providers.signatures import mac, same

_COMMITS = [f"payload.deployment.meta.{host}CommitSha" for host in ("github", "gitlab", "bitbucket", "git")]


def _fits(given: str, post: Post, secret: str) -> bool:
    return same(given, mac(secret, post.body, algorithm="sha1").hex())


def _name(_: Headers, body: Payload) -> str:
    return body.text("id")


def _tell(_: Headers, body: Payload) -> Told:
    # Vercel's reference has `project.domain-created` where its API has `project.domain.created`.
    match body.text("type").replace("-", "."):
        case "deployment.succeeded" | "deployment.ready":
            return _published(body, usual_target="preview")
        case "deployment.promoted":
            return _published(body, usual_target="production")
        case "deployment.rollback":
            return one("site.published")
        case "deployment.error":
            event_id = f"vercel/{_in_production(body, 'preview')}/error"
            message = f"The production deployment failed. {body.text('payload.links.deployment')}"
            commit = body.text(*_COMMITS)
            return one(
                "site.publish_failed", id=event_id, code="error", message=message.strip(), commit=commit
            )
        case "project.domain.created" | "domain.created":
            return one("domain.added", hostname=body.required("payload.domain.name"))
        case "project.domain.deleted":
            return one("domain.removed", hostname=body.required("payload.domain.name"))
        case _:
            raise unknown_type(body.text("type"))


def _published(body: Payload, usual_target: str) -> Told:
    """Three types tell of one deploy, so the event is named for the deploy."""
    event_id = f"vercel/{_in_production(body, usual_target)}/ready"
    host = body.text("payload.deployment.url").removeprefix("https://")
    return one("site.published", id=event_id, url=host and f"https://{host}", commit=body.text(*_COMMITS))


def _in_production(body: Payload, usual_target: str) -> str:
    """The deployment's id."""
    target = body.text("payload.target", "payload.deployment.target") or usual_target
    if target != "production":
        raise not_production(target)
    return body.required("payload.deployment.id")


PROVIDER = Provider("Vercel", _tell, _name, Signature("x-vercel-signature", _fits))
