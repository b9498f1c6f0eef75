"""Adding the protocol's routes to the application."""

from collections import defaultdict

from fastapi import FastAPI
from fastapi.routing import APIRoute

from anylight.api.compreface import examples, looking, subjects


def mount(app: FastAPI) -> None:
    """They stay out of the OpenAPI document: CompreFace's own is their contract."""
    methods: defaultdict[str, set[str]] = defaultdict(set)
    app.state.unlisted_methods = methods
    for group in (looking, examples, subjects):
        app.include_router(group.router, include_in_schema=False)
        for route in group.router.routes:
            assert isinstance(route, APIRoute)
            methods[route.path_format].update(route.methods or ())
