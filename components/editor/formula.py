"""The formula box, and all that follows typing: typesetting, hints, parameters and the preview.

After a pause in typing, assets/js/formula.js writes a token to the store "draft". Replies carry
it back so that stale ones are ignored, and none of them ever writes to the box.
"""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html, no_update
from dash.development.base_component import Component

from engine.formula.hints import read_formula
from engine.games.files import MOST_PARAMETERS, GameFile
from engine.inputs import InputError, read_number, validated
from engine.runs.links import catalogue_id

from ..charts.payoff import payoff_chart
from ..controls.boards import board, board_data
from ..controls.fields import marks, message
from ..controls.typesetting import typeset, typeset_box
from ..playback.launch import problem_of
from .draft import DRAFT, check_game, parameter_values, read_draft

LANGUAGE = {
    "Players": ("x", "y", "x1", "x2", "y1", "y2"),
    "Arithmetic": ("2xy", "(1+x)/(1-y)", "x^2", "|x-y|", "pi", "e"),
    "Functions": ("sqrt", "exp", "log", "sin", "cos", "tanh", "min", "max", "sign", "floor"),
    "Branches": ("where(x<y, 2x, 1-y)", "(x>y) - (x<y)"),
    "Points": ("distance(x, y)", "geodesic(x, (0, 0))", "dot(x, y)"),
    "Parameters": ("beta*(x-y)^2",),
    "Pasted": (r"\frac{x}{1+y}", "√x · (x − y)²"),
}


def formula_box(game: GameFile) -> Component:
    text = dcc.Textarea(id="payoff", value=game.payoff, rows=1, spellCheck=False)
    underlines = html.Div(id="payoff-marks", **marks(aria_hidden="true"))
    label = html.Label("Payoff: x maximises, y minimises", htmlFor="payoff")
    parts = [
        html.Div([label, _help()], className="formula-head"),
        html.Div([text, underlines], className="formula-box"),
        message("payoff"),
        html.Div(id="payoff-hints", className="hint", **marks(aria_live="polite")),
    ]
    return html.Div(
        [
            html.Div(parts, className="field", **marks(data_field="game")),
            typeset_box("typeset", "The payoff, typeset"),
            html.Div(id="parameters", className="parameters", disable_n_clicks=True),
            *map(dcc.Store, ("draft", "draft-reading", "draft-verdict")),
        ],
        className="payoff",
    )


def preview() -> Component:
    parts = [board("payoff-picture", style="inset"), html.P(id="story", className="story")]
    return html.Div(parts, className="card preview")


def _help() -> Component:
    rows = [
        part
        for topic, examples in LANGUAGE.items()
        for part in (html.Dt(topic), html.Dd([html.Code(example) for example in examples]))
    ]
    advice = (
        "Any other word is a parameter, and gets a slider. geodesic is the shortest walk inside "
        "the domains. Enter runs the game."
    )
    return html.Details(
        [
            html.Summary("Help", **marks(aria_label="Help with formulas")),
            html.Div([html.Dl(rows), html.P(advice, className="hint")], className="card"),
        ],
        id="formula-help",
        disable_n_clicks=True,
    )


def _number(typed: object) -> float | None:
    with suppress(InputError):
        return read_number(typed)
    return None


def register(app: Dash) -> None:
    for name in ("reading", "verdict"):
        app.clientside_callback(
            ClientsideFunction("formula", name),
            Input(f"draft-{name}", "data"),
            prevent_initial_call=True,
        )

    @app.callback(
        Output("typeset", "children"),
        Output("draft-reading", "data"),
        Input("draft", "data"),
        DRAFT["game"],
        prevent_initial_call=True,
    )
    def read(token: str, game: dict[str, Any]) -> tuple[Any, Any]:
        """This needs no domains, so it answers well before the preview does."""
        try:
            game = validated(dict[str, Any], game)
            text = str(game.get("payoff") or "")
            reading, values = read_formula(text), parameter_values(game)
        except InputError:
            return no_update, no_update
        parameters = [
            {"name": name, "text": str(typed).removesuffix(".0"), "number": _number(typed)}
            for name, typed in list(values.items())[:MOST_PARAMETERS]
        ]
        hints = [asdict(hint) for hint in reading.hints]
        about = {"token": token, "parameters": parameters, "hints": hints}
        return typeset(f"u = {reading.latex}", len(text)), about

    @app.callback(
        output=(
            Output({"board": "payoff-picture"}, "data"),
            Output("story", "children"),
            Output("draft-verdict", "data"),
        ),
        inputs={"token": Input("draft", "data")},
        state={"typed": DRAFT},
        prevent_initial_call=True,
    )
    def check(token: str, typed: dict[str, Any]) -> tuple[Any, Any, dict[str, Any]]:
        try:
            game = read_draft(typed)
            check_game(game)
            picture = board_data([payoff_chart(game)])
        except InputError as error:
            return no_update, no_update, {"token": token, "problem": problem_of(error)}
        return (
            picture,
            game.story,
            {"token": token, "listed": catalogue_id(game), "title": game.title},
        )
