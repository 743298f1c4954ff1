"""Choosing a game: from the list, from the gallery, or as a copy to edit."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.games.catalogue import find_game, groups
from engine.games.files import GameFile
from engine.inputs import InputError, validated
from engine.runs.links import catalogue_id

from ..controls.fields import field
from .draft import LOADING, loading
from .gallery import gallery_button

OWN = "own"
STARTER = {
    "payoff": "sin(6x)cos(5y) + (x-y)^2",
    "domain_x": {"kind": "box", "bounds": [[0, 1]]},
    "domain_y": {"kind": "box", "bounds": [[0, 1]]},
}


def picker(shown: GameFile) -> Component:
    chosen = catalogue_id(shown) or OWN

    def option(name: str, title: str) -> Component:
        return html.Option(title, value=name, selected=name == chosen)

    options = [
        html.Optgroup([option(name, game.title) for name, game in games.items()], label=group)
        for group, games in groups().items()
    ]
    own = html.Optgroup(option(OWN, "Your own game"), label="Write your own")
    select = html.Select([*options, own], id="picker", disable_n_clicks=True)
    row = html.Div([select, gallery_button(), dcc.Store("picked")], className="picker-row")
    return field("Game", "picker", row)


def _picked(name: str, copy: bool) -> GameFile:
    if name == OWN:
        return validated(GameFile, STARTER)
    game = find_game(name)
    return game.edited(title=f"Copy of {game.title}", gallery=None) if copy else game


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("game", "sync"),
        Output("game", "data"),
        Output("payoff", "value"),
        Input("game", "data"),
        Input("payoff", "value"),
        Input("game-title", "value"),
        prevent_initial_call=True,
    )

    @app.callback(
        *LOADING,
        Output("game-ready", "data", allow_duplicate=True),
        Input("picked", "data"),
        prevent_initial_call=True,
    )
    def load_game(picked: dict[str, Any]) -> tuple[Any, ...]:
        try:
            picked = validated(dict[str, Any], picked)
            game = _picked(str(picked.get("id")), bool(picked.get("copy")))
        except InputError:
            raise PreventUpdate from None
        return *loading(game), {"press": picked.get("press")}
