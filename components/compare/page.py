"""The Compare page: several learners face the same rewards."""

from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.comparison.scenarios import SCENARIOS
from engine.runs.compare import check, learner_names
from engine.runs.compare_frames import Strategies, compare_history
from engine.runs.links import read_link
from engine.runs.paper import paper_figures
from engine.runs.spec import CompareSpec, RunSpec, read_spec

from ..charts import compare
from ..charts.slopes import regret_with_slopes
from ..charts.strategies import maps_chart, profile_chart
from ..charts.theme import Chart
from ..controls.fields import choice_field, follow_store, text_field
from ..playback.launch import LAUNCHED, launch, open_address
from ..playback.scenes import Moment, Scene, View
from ..playback.stage import register_longer, rounds_and_seed, run_button, stage
from ..shell.page import Page
from . import scenarios
from .learner_picker import entrants, read_entrants, split_learners

FIRST_FIGURE = "4a"
DIMENSIONS = {"1": "n = 1", "2": "n = 2", "3": "n = 3"}
TYPED = ("rounds", "seed", "repetitions", "rate", "mesh")


def _prepare(spec: CompareSpec) -> str:
    check(spec)
    return f"{scenarios.scenario_title(spec.scenario)}, n\u00a0=\u00a0{spec.dimension}"


def _regret(at: Moment) -> list[Chart]:
    return [regret_with_slopes(compare_history(at.history))]


def _concentration(at: Moment) -> list[Chart]:
    history = compare_history(at.history)
    return [profile_chart(history, Strategies(**at.frame.arrays)), compare.entropy_chart(history)]


def _strategies(at: Moment) -> list[Chart]:
    shown = compare_history(at.history), Strategies(**at.frame.arrays)
    maps = [maps_chart(*shown)] if at.spec.dimension > 1 else []
    return _concentration(at) + maps


SCENE = Scene(
    "compare",
    "/compare",
    (
        View("overview", "Overview", lambda at: _regret(at) + _concentration(at)),
        View("regret", "Regret", _regret),
        View("strategies", "Strategies", _strategies),
    ),
    _prepare,
)


def _settings(spec: CompareSpec) -> list[Component]:
    dimension = choice_field("Dimension", "dimension", DIMENSIONS, str(spec.dimension))
    repetitions = text_field("Repetitions", "repetitions", f"{spec.repetitions:,}")
    advanced = [
        html.Summary("Advanced"),
        text_field("Rate", "rate", spec.rate, hint="paper, default, or scale,exponent"),
        text_field("Mesh nodes", "mesh", spec.mesh, placeholder="automatic"),
    ]
    return [
        entrants(learner_names(spec)),
        html.Div([dimension, repetitions], className="pair"),
        rounds_and_seed(spec),
        html.Details(advanced, open=spec.rate != "paper" or spec.mesh is not None),
    ]


def layout(address: str) -> Component:
    opening = open_address(SCENE, address, paper_figures()[FIRST_FIGURE].spec)
    spec = opening.spec
    lead = [scenarios.scenario_picker(spec), scenarios.figure_links()]
    cards = [
        html.Div(lead, className="card stack lead"),
        html.Div(_settings(spec), className="card stack"),
        html.Div(scenarios.scenario_story(spec), className="card"),
    ]
    return html.Div(
        [html.Div(cards, className="setup"), stage(SCENE, opening)], className="workbench compare"
    )


def _read(typed: dict[str, Any], learners: Any) -> RunSpec:
    empty = [name for name in ("rate", "mesh") if not str(typed[name] or "").strip()]
    fields = {name: value for name, value in typed.items() if name not in empty}
    return read_spec(fields | {"kind": "compare", "learners": learners})


def _on_screen(run: object) -> tuple[str, ...]:
    spec = read_link(str(run.get("link"))) if isinstance(run, dict) else None
    return learner_names(spec) if isinstance(spec, CompareSpec) else ()


def register(app: Dash) -> None:
    scenarios.register(app)
    register_longer(app, SCENE)
    follow_store(app, "entrants", "compare", "tick")
    fields = {name: State(name, "value") for name in TYPED}
    fields |= {name: State(name, "data") for name in ("scenario", "dimension")}

    @app.callback(
        output=LAUNCHED,
        inputs={"_presses": (run_button(SCENE), Input("dimension", "data"))},
        state={
            "typed": fields,
            "ticked": State("entrants", "data"),
            "rhos": State("rhos", "value"),
            "run": State("run", "data"),
        },
        prevent_initial_call=True,
    )
    def run_comparison(
        _presses: object, typed: dict[str, Any], ticked: object, rhos: object, run: object
    ) -> tuple[Any, Any]:
        return launch(SCENE, lambda: _read(typed, read_entrants(ticked, rhos, _on_screen(run))))

    @app.callback(
        output=(*LAUNCHED, Output("entrants", "data"), Output("rhos", "value")),
        inputs={"name": Input("scenario", "data")},
        state={"typed": fields},
        prevent_initial_call=True,
    )
    def change_scenario(name: object, typed: dict[str, Any]) -> tuple[Any, ...]:
        """Each scenario opens with the learners that it was made for."""
        if (scenario := SCENARIOS.get(str(name))) is None:
            raise PreventUpdate
        started = launch(SCENE, lambda: _read(typed, scenario.learners))
        return *started, *split_learners(scenario.learners)


PAGE = Page(SCENE.path, "Compare", layout, register, SCENE)
