"""A project's open findings."""

from wakeful.web.api.routing import api_router

router = api_router("Findings")
