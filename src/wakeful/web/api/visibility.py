"""Visibility in AI answers."""

from wakeful.web.api.routing import api_router

router = api_router("Visibility")
