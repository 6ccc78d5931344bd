"""GitLab: pushes, merged merge requests and deployments."""

from wakeful.sources.providers import standard
from wakeful.sources.providers.deploys import is_production, not_an_end, not_production
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Ignored, Provider, Told, one, unknown_type
from wakeful.sources.providers.pushes import tell_push


def _name(headers: Headers, _: Payload) -> str:
    return headers.get("webhook-id", "")


def _tell(headers: Headers, payload: Payload) -> Told:
    named = headers.get("x-gitlab-event", "System Hook")
    match payload.text("object_kind", "event_name") if named == "System Hook" else named:
        case "Push Hook" | "push" | "Tag Push Hook" | "tag_push":
            return tell_push(payload)
        case "Merge Request Hook" | "merge_request":
            return _merge(payload)
        case "Deployment Hook" | "deployment":
            return _deployment(payload)
        case other:
            raise unknown_type(other)


def _merge(payload: Payload) -> Told:
    # The state is still `merged` at each later edit. Only a test delivery has no action.
    if payload.required("object_attributes.action", "object_attributes.state") not in ("merge", "merged"):
        raise Ignored("This is not the merge of a merge request.")
    request = payload.part("object_attributes")
    source, target = request.required("source_branch"), request.required("target_branch")
    return one("branch.merged", sourceBranch=source, branch=target)


def _deployment(payload: Payload) -> Told:
    state, environment = payload.required("status"), payload.text("environment")
    if not is_production(payload.text("environment_tier") or environment):
        raise not_production(environment)
    commit = payload.text("commit_url").rpartition("/")[2] or payload.text("short_sha")
    if state == "success":
        return one("site.published", url=payload.text("environment_external_url"), commit=commit)
    if state == "failed":
        message = f"The deployment to {environment} failed. {payload.text('deployable_url')}"
        return one("site.publish_failed", code=state, message=message.strip(), commit=commit)
    raise not_an_end(state)


PROVIDER = Provider(
    "GitLab",
    _tell,
    _name,
    standard.SIGNATURE,
    token_header="x-gitlab-token",
    secret_prefix=standard.SECRET_PREFIX,
    is_git_host=True,
)
