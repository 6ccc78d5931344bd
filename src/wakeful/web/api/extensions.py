"""MCP servers, skills and web search."""

from wakeful.web.api.routing import api_router

router = api_router("Extensions")
