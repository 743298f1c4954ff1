"""The game's controls.

The store "game" holds the game file being edited, as JSON that may not be valid yet. Whatever
writes it sees the fields follow. Writing anything new to "game-ready" then runs it.
"""

from itertools import groupby
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.runs.links import catalogue_id

from .fields import field, marks, message, text_box

OWN = "own"
STARTER = {
    "payoff": "sin(6x)cos(5y) + (x-y)^2",
    "domain_x": {"kind": "box", "bounds": [[0, 1]]},
    "domain_y": {"kind": "box", "bounds": [[0, 1]]},
}
_BOUNDS = [f"{player}-{end}" for player in "xy" for end in ("from", "to")]


def picker(shown: GameFile) -> Component:
    """The list of games. The store "shown-game" sets which one it shows."""
    chosen = catalogue_id(shown) or OWN

    def option(name: str, title: str) -> Component:
        return html.Option(title, value=name, selected=name == chosen)

    groups = groupby(catalogue().items(), lambda item: item[1].gallery and item[1].gallery.group)
    options = [
        html.Optgroup([option(name, game.title) for name, game in games], label=group)
        for group, games in groups
    ]
    own = html.Optgroup(option(OWN, "Your own game"), label="Write your own")
    select = html.Select([*options, own], id="picker", disable_n_clicks=True)
    stores = [dcc.Store("picked"), dcc.Store("shown-game")]
    return field("Game", "picker", html.Div([select, *stores]))


def editor(game: GameFile) -> Component:
    formula = dcc.Textarea(id="payoff", value=game.payoff, rows=1, spellCheck=False)
    return html.Div(
        [
            field("Payoff formula: x maximises, y minimises", "payoff", formula, "game"),
            html.Div([_interval("x"), _interval("y")], className="pair"),
            dcc.Store("game", data=game.model_dump(mode="json")),
            dcc.Store("game-ready"),
        ],
        className="stack",
    )


def _interval(player: str) -> Component:
    ends = [
        html.Div(
            [html.Label(label, htmlFor=f"{player}-{end}"), text_box(f"{player}-{end}", "")],
            className="field",
        )
        for end, label in (("from", f"{player} from"), ("to", f"{player} to"))
    ]
    place = marks(data_field=f"game.domain_{player}")
    parts = [html.Div(ends, className="bounds"), message(f"{player}-bounds")]
    return html.Div(parts, id=f"{player}-bounds", className="field", **place)


def register(app: Dash) -> None:
    boxes = [(name, "value") for name in ("payoff", *_BOUNDS)]
    app.clientside_callback(
        ClientsideFunction("game", "sync"),
        Output("game", "data"),
        *(Output(*box) for box in boxes),
        *(Output(f"{player}-bounds", "hidden") for player in "xy"),
        Input("game", "data"),
        *(Input(*box) for box in boxes),
    )
    app.clientside_callback(
        ClientsideFunction("game", "pick"), Input("shown-game", "data"), prevent_initial_call=True
    )

    @app.callback(
        Output("game", "data", allow_duplicate=True),
        Output("game-ready", "data", allow_duplicate=True),
        Input("picked", "data"),
        prevent_initial_call=True,
    )
    def load_game(picked: dict[str, str]) -> tuple[dict[str, Any], dict[str, str]]:
        own = picked["id"] == OWN
        return STARTER if own else find_game(picked["id"]).model_dump(mode="json"), picked
