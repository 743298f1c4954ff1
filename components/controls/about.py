"""What is said about the game on screen: its payoff typeset, its story and its picture.

assets/js/game.js writes the run's link to the store "described" once the first frame is drawn, so
that loading MathJax does not hold the plots up.
"""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.formula.parser import parse
from engine.formula.printing import to_latex
from engine.games.files import GameFile
from engine.runs.links import catalogue_id, read_link
from engine.runs.spec import PlaySpec

from ..figures.payoff import payoff_chart
from .boards import board, board_data
from .fields import marks
from .game import OWN

# A formula up to this long shrinks to fit its card. A longer one scrolls, to stay legible.
LONGEST_FITTED = 50


def typeset_payoff() -> Component:
    formula = html.Div(
        id="typeset",
        className="typeset",
        role="group",
        tabIndex=0,
        **marks(aria_label="The payoff, typeset"),
    )
    return html.Div([formula, dcc.Store("described")])


def story() -> Component:
    words = html.Div(id="story", className="stack story")
    return html.Div([words, board("payoff-picture", style="inset")], className="stack")


def _words(game: GameFile) -> list[Component]:
    values = ", ".join(f"{name} = {value:g}" for name, value in game.parameters.items())
    parts = {"": game.story, "Watch for: ": game.watch_for, "Parameters: ": values}
    return [html.P([html.Strong(head), text]) for head, text in parts.items() if text]


def register(app: Dash) -> None:
    @app.callback(
        Output("typeset", "children"),
        Output("story", "children"),
        Output({"board": "payoff-picture"}, "data"),
        Output("shown-game", "data"),
        Input("described", "data"),
        prevent_initial_call=True,
    )
    def describe(link: str) -> tuple[Any, ...]:
        spec = read_link(link)
        if not isinstance(spec, PlaySpec):
            raise PreventUpdate
        game = spec.game
        # The LaTeX is printed from the parsed formula, so none of it is a person's own markup.
        latex = to_latex(parse(game.payoff))
        fitted = "fitted" if len(game.payoff) <= LONGEST_FITTED else ""
        formula = dcc.Markdown(f"$$\nu = {latex}\n$$", mathjax=True, className=fitted)
        return formula, _words(game), board_data([payoff_chart(game)]), catalogue_id(game) or OWN
