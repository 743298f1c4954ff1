"""What to watch for in a game, and what theory knows of it."""

import re
from contextlib import suppress

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from engine.games.files import GameFile, Known
from engine.inputs import InputError
from engine.runs.links import read_link
from engine.runs.spec import PlaySpec

from ..charts import words


def theory() -> Component:
    """It follows the run on screen, whose link assets/js/game.js writes to "described"."""
    return html.Div([html.Div(id="theory", className="card story"), dcc.Store("described")])


def facts(game: GameFile) -> list[Component]:
    known = game.known or Known()
    parts = {
        "Watch for: ": game.watch_for,
        "Known value: ": known_value(known),
        "Equilibrium: ": known.equilibrium,
    }
    return [html.P([html.Strong(head), text]) for head, text in parts.items() if text]


def known_value(known: Known) -> str:
    """Write a value as its formula, and as a decimal where that says more.

    >>> known_value(Known(value=1.2732395447, value_text="4/pi")), known_value(Known(value=-0.5))
    ('4/π ≈ 1.27324', '−0.5')
    """
    if known.value is None:
        ends = {"x secures": known.lower, "y concedes": known.upper}
        said = [f"{who} {words.short(end, 4)}" for who, end in ends.items() if end is not None]
        return f"None. At best {' and '.join(said)}." if said else ""
    exact = known.value == round(known.value, 5)
    decimal = words.short(known.value, 15 if exact else 6)
    formula = re.sub(r"sqrt\((\d+)\)", r"√\1", known.value_text or decimal)
    for typed, sign in (("pi", "π"), ("sqrt", "√"), ("*", "·"), ("-", "−"), ("^2", "²")):
        formula = formula.replace(typed, sign)
    return formula if formula == decimal else f"{formula} {'=' if exact else '≈'} {decimal}"


def register(app: Dash) -> None:
    @app.callback(
        Output("theory", "children"), Input("described", "data"), prevent_initial_call=True
    )
    def describe(link: str) -> list[Component]:
        with suppress(InputError):
            if isinstance(spec := read_link(str(link)), PlaySpec):
                return facts(spec.game)
        return []
