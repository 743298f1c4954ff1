"""The "Reference solution" switch, and the callback that assets/js/play/reference.js polls."""

from dataclasses import asdict
from typing import Any

from dash import Dash, html
from dash.development.base_component import Component

from engine.games.build import build_game
from engine.inputs import InputError
from engine.runs.spec import SolveSpec

from ..controls.fields import button, marks
from ..controls.questions import Data, answer
from ..server.context import service
from .reference_figures import reference_overlays
from .side_jobs import Question, follow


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


def _paint_reference(key: str, index: int, finished: bool) -> dict[str, Any] | None:
    spec, frame = service().spec(key), service().frame(key, index)
    if not isinstance(spec, SolveSpec):
        raise InputError("This is no reference solution.")
    if frame is None:
        return None
    overlays = reference_overlays(build_game(spec.game), frame, finished)
    return {
        "overlays": {name: asdict(overlay) for name, overlay in overlays.items()},
        "done": finished,
        "words": "Converged" if frame.numbers["converged"] else "Not converged",
    }


def register(app: Dash) -> None:
    @answer(app, "reference", Question)
    def solve(question: Question) -> Data:
        return follow(question, lambda game: SolveSpec(game=game), _paint_reference)
