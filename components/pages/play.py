"""The Play page: two learners play a game against each other."""

from typing import Any

from dash import Dash, Input, State, html
from dash.development.base_component import Component

from engine.games.build import build_game, known_density
from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.runs.spec import PlaySpec, read_spec

from ..controls import about, game
from ..controls.learners import ADVANCED, advanced, read_advanced
from ..controls.transport import register_longer, rounds_and_seed, run_button, stage
from ..figures.play import inside_charts, overview_charts
from ..playback.launch import LAUNCHED, launch, open_address
from ..playback.scenes import Scene, View
from .base import Page

FIRST_GAME = "g2"


def _prepare(spec: PlaySpec) -> str:
    try:
        build_game(spec.game)
    except InputError as error:
        raise InputError(str(error), f"game.{error.field}", error.span) from None
    # A density that cannot be read is refused now, and not in the middle of playback.
    for player, domain in enumerate((spec.game.domain_x, spec.game.domain_y)):
        try:
            known_density(spec.game, player, domain.extent.mean(axis=0))
        except InputError as error:
            raise InputError(f"In the game's known density: {error}") from None
    return spec.game.title


SCENE = Scene(
    "play",
    (
        View("overview", "Overview", lambda at: overview_charts(*at)),
        View("inside", "Inside the learner", lambda at: inside_charts(*at)),
    ),
    _prepare,
)


def layout(address: str) -> Component:
    opening = open_address(SCENE, address, PlaySpec(game=find_game(FIRST_GAME)))
    spec = opening.spec
    cards = [
        html.Div([game.picker(spec.game), about.typeset_payoff()], className="card stack lead"),
        html.Div(
            [game.editor(spec.game), rounds_and_seed(spec), advanced(spec)], className="card stack"
        ),
        html.Div(about.story(), className="card"),
    ]
    return html.Div(
        [html.Div(cards, className="setup"), stage(SCENE, opening)], className="workbench"
    )


def register(app: Dash) -> None:
    game.register(app)
    about.register(app)
    register_longer(app, SCENE)
    basic = {"game": State("game", "data")} | {n: State(n, "value") for n in ("rounds", "seed")}

    @app.callback(
        output=LAUNCHED,
        inputs={"_presses": (run_button(SCENE), Input("game-ready", "data"))},
        state={"basic": basic, "typed": ADVANCED},
        prevent_initial_call=True,
    )
    def run(_presses: object, basic: dict[str, Any], typed: dict[str, Any]) -> tuple[Any, Any]:
        return launch(SCENE, lambda: read_spec(basic | read_advanced(typed)))


PAGE = Page("/", "Play", layout, register, SCENE)
