"""The "Reference solution" switch, and the callback that assets/js/play/reference.js polls."""

from dataclasses import asdict
from typing import Any

from dash import Dash, html
from dash.development.base_component import Component

from engine.games.build import build_game
from engine.games.files import RULES, GameFile
from engine.inputs import Input, InputError, validated
from engine.runs.links import read_link
from engine.runs.spec import PlaySpec, SolveSpec

from ..controls.fields import button, marks
from ..controls.questions import Data, answer
from ..server.context import cached, service, visitor
from .reference_figures import reference_overlays


class Question(Input):
    link: str  # of the run on screen
    viewer: str
    key: str | None = None  # of the solver's job, once it has been started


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
    spec = read_link(link, service().game)
    if not isinstance(spec, PlaySpec):
        raise InputError("Only a game has a reference solution.")
    rules = spec.game.model_dump(include=set(RULES))
    return SolveSpec(game=validated(GameFile, rules))


def _paint(key: str, index: int, finished: bool) -> dict[str, Any] | None:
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
        """Answer with the solver's latest step, if it has taken one."""
        key = question.key or service().submit(_solving(question.link), visitor(), listed=False)
        service().watch(key, question.viewer, visitor())
        status = service().status(key)
        if status is None or status.state == "failed":
            raise InputError(status.error if status else "This server no longer has the job.")
        step = key, status.frames - 1, status.state == "finished"
        found = status.frames and cached("reference/{}/{}/{}".format(*step), lambda: _paint(*step))
        return {"key": key} | (found or {})
