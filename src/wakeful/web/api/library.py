"""The built-in agents."""

from wakeful.web.api.routing import api_router

router = api_router("Library")
