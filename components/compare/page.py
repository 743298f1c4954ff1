"""The Compare page: several learners face the same rewards."""

from dash import html
from dash.development.base_component import Component

from engine.comparison.scenarios import SCENARIOS
from engine.inputs import validated
from engine.runs.compare import check
from engine.runs.compare_frames import Strategies, compare_history
from engine.runs.paper import paper_figures
from engine.runs.spec import CompareSpec, RunSpec, read_spec

from ..charts import compare
from ..charts.slopes import regret_with_slopes
from ..charts.strategies import maps_chart, profile_chart
from ..charts.theme import Chart
from ..controls.fields import RATE_HINT, choice_field, text_field
from ..controls.prebuilt import prebuilt
from ..controls.questions import Data
from ..playback.launch import open_address
from ..playback.scenes import Moment, Scene, View
from ..playback.stage import rounds_and_seed, settings_card, stage
from ..shell.page import Page
from . import scenarios
from .hiding import charts_without
from .learner_picker import learner_picker, read_learners, write_learners

FIRST_FIGURE = "4a"
DIMENSIONS = {"1": "n = 1", "2": "n = 2", "3": "n = 3"}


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


def _write_draft(spec: CompareSpec) -> Data:
    counts = {name: f"{getattr(spec, name):,}" for name in ("rounds", "repetitions")}
    fields = spec.model_dump(mode="json", exclude={"kind", "version"})
    return fields | counts | write_learners(spec.learners)


def _read_draft(draft: Data) -> RunSpec:
    fields = {name: value for name, value in draft.items() if name not in ("rhos", "order")}
    for name in ("rate", "mesh"):
        if not str(fields.get(name) or "").strip():
            fields.pop(name, None)
    order: list[str] = validated(list[str], draft.get("order", []))
    learners = read_learners(draft.get("learners"), draft.get("rhos"), order)
    return read_spec(fields | {"kind": "compare", "learners": learners})


SCENE = Scene(
    kind="compare",
    path="/compare",
    views=(
        View("overview", "Overview", lambda at: _regret(at) + _concentration(at)),
        View("regret", "Regret", _regret),
        View("strategies", "Strategies", _strategies),
    ),
    prepare=_prepare,
    write_draft=_write_draft,
    read_draft=_read_draft,
    charts_without=charts_without,
)


def _settings(spec: CompareSpec) -> list[Component]:
    dimension = choice_field("Dimension", "dimension", DIMENSIONS, runs=True)
    advanced = [
        html.Summary("Advanced"),
        text_field("Rate", "rate", hint=RATE_HINT),
        text_field("Mesh nodes", "mesh", placeholder="automatic"),
    ]
    return [
        learner_picker(),
        html.Div([dimension, text_field("Repetitions", "repetitions")], className="pair"),
        rounds_and_seed(),
        html.Details(advanced, open=spec.rate != "paper" or spec.mesh is not None),
    ]


def layout(address: str) -> Component:
    opening = open_address(SCENE, address, paper_figures()[FIRST_FIGURE].spec)
    usual = {name: write_learners(scenario.learners) for name, scenario in SCENARIOS.items()}
    parts = prebuilt(f"compare/{opening.spec.key}", lambda: _parts(opening.spec))
    return html.Div([*parts, opening.store(scenarios=usual)], className="workbench compare")


def _parts(spec: CompareSpec) -> list[Component]:
    lead = [scenarios.scenario_picker(spec), scenarios.figure_links()]
    cards = [
        html.Div(lead, className="card stack lead"),
        settings_card(*_settings(spec)),
        html.Div(scenarios.scenario_story(spec), className="card"),
    ]
    return [html.Div(cards, className="setup"), stage(SCENE)]


PAGE = Page(SCENE.path, "Compare", layout, scenarios.register, SCENE)
