"""A plain HTML form. Anyone can post to it, so whatever they send is only ever the answers."""

from wakeful.errors import TooLarge
from wakeful.fetch.urls import origin_of, resolve_if_valid, site_url
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Headers, Ignored, Provider, Told, one
from wakeful.triggers.wording import one_line

MOST_FIELDS = 100
_NAME, _NEXT, _HONEYPOT = "_form", "_next", "_gotcha"


def _tell(_: Headers, posted: Payload) -> Told:
    if posted.get(_HONEYPOT):
        raise Ignored("The honeypot field was filled in, so a robot sent this.")
    answers = {name: value for name, value in posted.fields.items() if name not in (_NAME, _NEXT, _HONEYPOT)}
    if not answers:
        raise Ignored("It has no answers. Give each of the form's fields a `name`.")
    if len(answers) > MOST_FIELDS:
        raise TooLarge(f"The form has {len(answers):,} fields. Send at most {MOST_FIELDS}.")
    return one("form.submitted", formId=one_line(posted.text(_NAME)) or "website", answers=answers)


def way_back(site: str, posted: Payload, referrer: str) -> str:
    """Always a page of the project's own site."""
    home = site_url(site)
    wanted = (resolve_if_valid(home, url) for url in (posted.text(_NEXT), referrer) if 0 < len(url) <= 2000)
    return next((url for url in wanted if url and origin_of(url) == origin_of(home)), home)


PROVIDER = Provider("An HTML form", _tell, may_repeat_itself=True, is_public=True, per_minute=20)
