"""What is said about the game on screen: its payoff typeset, its story and its picture."""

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
from .game import OWN


def typeset_payoff() -> Component:
    marks: dict[str, Any] = {"aria-label": "The payoff, typeset"}
    return html.Div(id="typeset", className="typeset", role="group", **marks)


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
        Input("run", "data"),
    )
    def describe(run: dict[str, Any] | None) -> tuple[Any, ...]:
        spec = run and read_link(run["link"])
        if not isinstance(spec, PlaySpec):
            raise PreventUpdate
        game = spec.game
        # The LaTeX is printed from the parsed formula, so none of it is a person's own markup.
        formula = dcc.Markdown(f"$$\nu = {to_latex(parse(game.payoff))}\n$$", mathjax=True)
        return formula, _words(game), board_data([payoff_chart(game)]), catalogue_id(game) or OWN
