"""The "Reference solution" switch, and the routes that assets/js/reference.js polls."""

from dataclasses import asdict
from typing import Any

from dash import Dash, html
from dash.development.base_component import Component
from flask import Response, abort, jsonify, request

from engine.games.build import build_game
from engine.games.files import RULES, GameFile
from engine.inputs import Input, InputError, validated
from engine.runs.links import read_link
from engine.runs.spec import PlaySpec, SolveSpec

from ..controls.fields import button, marks
from ..server.context import cached, service, visitor
from .reference_figures import reference_overlays


class Question(Input):
    link: str  # of the run on screen


def switch() -> Component:
    control = button(
        "Reference solution",
        "reference",
        id="reference",
        role="switch",
        **marks(aria_checked="false"),
    )
    state = html.Span(id="reference-state", className="hint", **marks(aria_live="polite"))
    return html.Div([control, state], className="reference")


def _solving(link: str) -> SolveSpec:
    """Leave the game's words out, so that every copy of it shares one job."""
    spec = read_link(link)
    if not isinstance(spec, PlaySpec):
        raise InputError("Only a game has a reference solution.")
    rules = spec.game.model_dump(include=set(RULES))
    return SolveSpec(game=validated(GameFile, rules))


def _paint(key: str, index: int, finished: bool) -> dict[str, Any] | None:
    spec, frame = service().spec(key), service().frame(key, index)
    if not isinstance(spec, SolveSpec):
        abort(404, "This is no reference solution.")
    if frame is None:
        return None
    overlays = reference_overlays(build_game(spec.game), frame, finished)
    return {
        "overlays": {name: asdict(overlay) for name, overlay in overlays.items()},
        "finished": finished,
        "converged": frame.numbers["converged"],
    }


def register(app: Dash) -> None:
    @app.server.post("/api/reference")
    def start_reference() -> Response:
        try:
            question: Question = validated(Question, request.get_json())
            return jsonify(key=service().submit(_solving(question.link), visitor(), listed=False))
        except InputError as error:
            return jsonify(error=str(error))

    @app.server.get("/api/reference/<key>")
    def send_reference(key: str) -> Response:
        """Answer with the solver's latest step, if it has taken one."""
        service().watch(key, request.args.get("viewer", ""), visitor())
        status = service().status(key)
        answer = None
        if status is None or status.state == "failed":
            answer = {"error": status.error if status else "This server no longer has the job."}
        elif status.frames:
            step = key, status.frames - 1, status.state == "finished"
            answer = cached("reference/{}/{}/{}".format(*step), lambda: _paint(*step))
        response = jsonify(answer or {})
        response.cache_control.no_store = True
        return response
