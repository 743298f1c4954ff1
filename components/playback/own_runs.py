"""The runs of the visitor who is asking."""

from flask import Blueprint, Response

from engine.inputs import InputError
from engine.runs.lists import Entry

from ..server.context import service, visitor
from ..server.guards import refusal

GONE = "This server no longer has the run. Open it again to compute it."


def own_entry(key: str) -> Entry | None:
    return next((entry for entry in service().runs(visitor()) if entry.key == key), None)


def private_routes(name: str) -> Blueprint:
    """Return routes under /api/NAME whose answers are never cached, and whose refusals are text."""
    routes = Blueprint(name, __name__, url_prefix=f"/api/{name}")
    routes.register_error_handler(InputError, lambda error: refusal(str(error), 400))

    @routes.after_request
    def forbid_caching(response: Response) -> Response:
        response.cache_control.no_store = True
        return response

    return routes
