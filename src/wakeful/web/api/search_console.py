"""Search Console."""

from wakeful.web.api.routing import api_router

router = api_router("Search Console")
