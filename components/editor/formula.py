"""The formula box, and all that follows typing: typesetting, hints, parameters and the preview.

assets/js/editor/formula.js asks after a pause in typing. No answer ever writes to the box.
"""

from contextlib import suppress
from dataclasses import asdict

from dash import Dash, html
from dash.development.base_component import Component

from engine.formula.hints import read_formula
from engine.games.files import MOST_PARAMETERS, GameFile
from engine.inputs import Input, InputError, read_number

from ..charts.payoff import payoff_chart
from ..controls.boards import board_data
from ..controls.fields import button, marks, message
from ..controls.questions import Data, answer
from ..controls.typesetting import mathml, typeset_box
from ..server.context import cached
from .draft import check_game, parameter_values, read_game_draft
from .matrix_draft import is_matrix

LANGUAGE = {
    "Players": ("x", "y", "x1", "x2", "y1", "y2"),
    "Arithmetic": ("2xy", "(1+x)/(1-y)", "x^2", "|x-y|", "pi", "e"),
    "Functions": ("sqrt", "exp", "log", "sin", "cos", "tanh", "min", "max", "sign", "floor"),
    "Branches": ("where(x<y, 2x, 1-y)", "(x>y) - (x<y)"),
    "Points": ("distance(x, y)", "geodesic(x, (0, 0))", "dot(x, y)"),
    "Parameters": ("beta*(x-y)^2",),
    "Sums": (r"\sum_{n=1}^{5} x^n y^n",),
    "Matrices": ("[0 -1; 1 0]",),
    "Pasted": (r"\frac{x}{1+y}", "√x · (x − y)²"),
}


class Formula(Input):
    payoff: str
    parameters: Data


def formula_box() -> Component:
    bound = marks(data_draft="game.payoff", spellCheck="false")
    text = html.Textarea(id="payoff", rows=1, disable_n_clicks=True, **bound)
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
            button("Edit this matrix in a grid", "editAsGrid", className="link"),
            html.Div(id="parameters", className="parameters", disable_n_clicks=True),
        ],
        className="payoff",
    )


def preview() -> Component:
    parts = [
        html.Div(id="payoff-picture", className="board inset"),
        html.P(id="story", className="story"),
    ]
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


def _picture(game: GameFile) -> list[Data]:
    check_game(game)
    return board_data([payoff_chart(game)])


def register(app: Dash) -> None:
    @answer(app, "formula", Formula)
    def read(typed: Formula) -> Data | None:
        """What is wrong with a formula is for the preview to say."""
        if is_matrix(typed.payoff):
            return {"matrix": True, "mathml": "", "parameters": [], "hints": []}
        try:
            reading = read_formula(typed.payoff)
            values = parameter_values(typed.payoff, typed.parameters)
        except InputError:
            return None
        parameters = [
            {"name": name, "text": str(value).removesuffix(".0"), "number": _number(value)}
            for name, value in list(values.items())[:MOST_PARAMETERS]
        ]
        hints = [asdict(hint) for hint in reading.hints]
        return {"mathml": mathml(f"u = {reading.latex}"), "parameters": parameters, "hints": hints}

    @answer(app, "preview")
    def draw(typed: Data) -> Data:
        game = read_game_draft(typed)
        charts = cached(f"preview/{game.digest}", lambda: _picture(game))
        return {"charts": charts, "story": game.story}
