"""Jinja with only what needs no app, so that `wakeful check` can use the templates too."""

import jinja2

from wakeful.checks.causes import own_evidence
from wakeful.prose import clipped, counted, listed


def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        clipped=clipped, counted=counted, listed=listed, own_evidence=own_evidence, thousands="{:,}".format
    )
    return templates
