"""The Play page: two learners play a game against each other."""

from typing import Any

from dash import Dash, Input, State, ctx, html
from dash.development.base_component import Component

from engine.games.catalogue import find_game
from engine.runs.spec import PlaySpec, RunSpec, read_spec

from ..charts.play import cumulative_charts, inside_charts, overview_charts
from ..editor import about, domains, formula, gallery, game_files, picker
from ..editor.draft import DRAFT, check_game, draft_parts, read_draft
from ..playback.launch import LAUNCHED, launch, open_address
from ..playback.scenes import Scene, View
from ..playback.stage import register_longer, rounds_and_seed, run_button, stage
from ..shell.page import Page
from . import reference
from .learner_fields import ADVANCED, advanced, read_advanced

FIRST_GAME = "g2"
# Moving a parameter shows the same round of the new run, unless that would be a long wait.
LATEST_RESUMED = 100_000


def _prepare(spec: PlaySpec) -> str:
    check_game(spec.game)
    return spec.game.title


SCENE = Scene(
    "play",
    "/",
    (
        View("overview", "Overview", lambda at: overview_charts(*at)),
        View("cumulative", "Cumulative", lambda at: cumulative_charts(*at)),
        View("inside", "Inside the learner", lambda at: inside_charts(*at)),
    ),
    _prepare,
)


def layout(address: str) -> Component:
    opening = open_address(SCENE, address, PlaySpec(game=find_game(FIRST_GAME)))
    spec = opening.spec
    lead = [picker.picker(spec.game), formula.formula_box(spec.game), *draft_parts(spec.game)]
    settings = [rounds_and_seed(spec), advanced(spec), game_files.file_buttons()]
    cards = [
        html.Div(lead, className="card stack lead game"),
        formula.preview(),
        html.Div([domains.editor(spec.game), *settings], className="card stack"),
    ]
    shown = [stage(SCENE, opening, [reference.switch()]), about.theory()]
    return html.Div(
        [html.Div(cards, className="setup"), html.Div(shown, className="stack")],
        className="workbench",
    )


def register(app: Dash) -> None:
    for control in (picker, formula, domains, gallery, game_files, about, reference):
        control.register(app)
    register_longer(app, SCENE)
    basic = {name: State(name, "value") for name in ("rounds", "seed")}

    @app.callback(
        output=LAUNCHED,
        inputs={"_press": run_button(SCENE), "ready": Input("game-ready", "data")},
        state={"draft": DRAFT, "basic": basic, "typed": ADVANCED},
        prevent_initial_call=True,
    )
    def run(
        _press: int, ready: Any, draft: dict[str, Any], basic: dict[str, Any], typed: dict[str, Any]
    ) -> tuple[Any, Any]:
        def read() -> RunSpec:
            return read_spec({"game": read_draft(draft)} | basic | read_advanced(typed))

        match ready if ctx.triggered_id == "game-ready" else None:
            case {"resume": int(shown)}:
                started, problem = launch(SCENE, read, min(shown, LATEST_RESUMED), listed=False)
                return started if problem else started | {"replaces": True}, problem
        return launch(SCENE, read)


PAGE = Page(SCENE.path, "Play", layout, register, SCENE)
