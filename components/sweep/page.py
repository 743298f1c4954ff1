"""The Sweep page: many runs of one game, with plots that fill in as the runs finish."""

from dash import Dash, html
from dash.development.base_component import Component

from engine.inputs import InputError
from engine.runs.axes import axis_names
from engine.runs.links import link_fields, read_link, write_link
from engine.runs.sources import run_of_game
from engine.runs.spec import PlaySpec, SolveSpec, SweepSpec
from engine.sweeps.usual import race, usual_sweep

from ..controls.fields import button, marks, page_link
from ..controls.questions import Data, opening, problem_of
from ..server.context import service
from ..shell.page import Page
from . import exports, form, jobs, table
from .examples import examples

MEASURES = {
    "gap": "Gap",
    "last_gap": "Last iterate",
    "regret_x": "Regret of x",
    "regret_y": "Regret of y",
}


def _opened(address: str) -> SweepSpec:
    """A link that varies nothing gets a sweep of its game's first parameter, or else a race."""
    spec = read_link(address, service().game)
    if isinstance(spec, SweepSpec):
        return spec
    run = run_of_game(spec)
    run = run if isinstance(run, PlaySpec) else PlaySpec(game=run.game)
    parameters = axis_names(SolveSpec(game=run.game))
    return usual_sweep(run, parameters[0]) if parameters else race(run)


def layout(address: str) -> Component:
    spec, linked, problem, run = next(iter(examples().values())), False, None, None
    try:
        if linked := bool(link_fields(address)):
            spec = _opened(address)
    except InputError as error:
        message = f"The link could not be opened, so this is the usual first sweep. {error}"
        problem, linked = {"field": "", "message": message}, False
    try:
        run = jobs.submit(spec, listed=linked)
    except InputError as error:
        problem = problem_of(error) | {"field": ""}
    data: Data = {"draft": form.write_draft(spec), "suggested": form.suggestions(spec)}
    cards = [form.game_card(spec), form.vary_card(spec), _examples()]
    parts = [html.Div(cards, className="setup"), _results(), *exports.dialogs()]
    return html.Div(
        [*parts, opening(sweep=run, problem=problem, **data)], className="workbench sweep"
    )


def _examples() -> Component:
    links = [
        html.Li(page_link(name, f"/sweep?{write_link(one)}")) for name, one in examples().items()
    ]
    return html.Div([html.H2("Examples"), html.Ul(links)], className="card sweep-examples")


def _results() -> Component:
    name = [
        html.H1("No sweep yet", id="sweep-title"),
        html.P(id="sweep-subtitle", className="hint"),
    ]
    tabs = [button(label, "measureSweep", value=measure) for measure, label in MEASURES.items()]
    change = button("Settings", "editSweep", icon="settings", className="quiet")
    heading = [
        html.Div(name, className="run-name"),
        html.Div(
            tabs, id="sweep-measures", className="tabs", role="group", **marks(aria_label="Measure")
        ),
        html.Div([change, *exports.buttons()], className="tools"),
    ]
    bar = [
        button("Run", "runSweep", icon="run", className="primary"),
        button("Stop", "stopSweep", icon="stop", id="sweep-stop"),
        html.Progress(id="sweep-progress", max=1, **marks(aria_label="Runs computed")),
        html.P("Your changes are not run yet.", className="unrun"),
        html.P("Queued", id="status", role="status"),
    ]
    parts = [
        html.Div(heading, className="stage-head"),
        html.Div(bar, id="sweep-bar", className="card sweep-bar"),
        html.P(id="sweep-trouble", className="sweep-trouble"),
        html.Div(id="sweep-board", className="board"),
        html.P("Press a point to open its run.", className="hint sweep-press"),
        table.runs_table(),
    ]
    return html.Div(parts, id="stage", className="stage", disable_n_clicks=True)


def register(app: Dash) -> None:
    for part in (jobs, table, exports):
        part.register(app)


PAGE = Page("/sweep", "Sweep", layout, register)
