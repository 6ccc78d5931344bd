"""The models that agents call."""

from wakeful.web.api.routing import api_router

router = api_router("Models")
