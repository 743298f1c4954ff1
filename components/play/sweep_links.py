"""The ways from Play to the Sweep page: a sweep of each slider, and a race of the learners."""

from typing import Any

from dash import Dash, Input, Output, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.runs.axes import axis_names
from engine.runs.links import write_link
from engine.runs.spec import PlaySpec, SolveSpec, SweepSpec
from engine.sweeps.usual import race, usual_sweep

from ..controls.fields import marks, page_link
from ..controls.prebuilt import prebuilt
from ..server.context import service

# Each link holds the whole game, and the Sweep page offers every parameter.
MOST_LINKS = 8


def slider_sweeps(spec: PlaySpec) -> Component:
    return html.Div(_sweeps(spec), id="slider-sweeps", className="sweep-links")


def race_link(spec: PlaySpec) -> Component:
    return html.Div(_race(spec), id="race", className="contents")


def _link(text: Any, sweep: SweepSpec, hint: str) -> Component:
    look = {"className": "button", "title": hint} | marks(data_icon="sweep")
    return page_link(text, f"/sweep?{write_link(sweep)}", **look)


def _sweeps(spec: PlaySpec) -> list[Component]:
    hint = "Plot the value and the equilibrium over the slider's range"
    return [
        _link(f"Sweep {name.removeprefix('set.')}", usual_sweep(spec, name), hint)
        for name in axis_names(SolveSpec(game=spec.game))[:MOST_LINKS]
    ]


def _race(spec: PlaySpec) -> Component:
    # A phone has room for the first word only.
    return _link(
        ["Race", html.Span(" learners")], race(spec), "Let every suitable learner play this game"
    )


def register(app: Dash) -> None:
    @app.callback(
        Output("slider-sweeps", "children"),
        Output("race", "children"),
        Input("run", "data"),
        prevent_initial_call=True,
    )
    def follow(run: Any) -> Any:
        spec = service().spec(str(run.get("key"))) if isinstance(run, dict) else None
        if not isinstance(spec, PlaySpec):
            raise PreventUpdate
        return prebuilt(f"sweep-links/{spec.key}", lambda: [_sweeps(spec), _race(spec)])
