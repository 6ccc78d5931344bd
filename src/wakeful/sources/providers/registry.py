"""Every provider, by the name that a hook's `source` gives it."""

from collections.abc import Mapping

from wakeful.sources.providers import (
    contentful,
    form,
    ghost,
    github,
    gitlab,
    netlify,
    sanity,
    standard,
    strapi,
    tally,
    typeform,
    vercel,
)
from wakeful.sources.providers.provider import Provider

PROVIDERS: Mapping[str, Provider] = {
    "github": github.PROVIDER,
    "gitlab": gitlab.PROVIDER,
    "netlify": netlify.PROVIDER,
    "vercel": vercel.PROVIDER,
    "strapi": strapi.PROVIDER,
    "contentful": contentful.PROVIDER,
    "sanity": sanity.PROVIDER,
    "ghost": ghost.PROVIDER,
    "typeform": typeform.PROVIDER,
    "tally": tally.PROVIDER,
    "form": form.PROVIDER,
    "standard": standard.PROVIDER,
}
