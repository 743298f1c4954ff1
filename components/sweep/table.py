"""Every run of the sweep on screen, a page at a time, each with a link."""

from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from engine.inputs import validated
from engine.runs.spec import SweepSpec
from engine.sweeps.points import Point

from ..charts import words
from ..charts.sweeps.scales import in_words, name_of, value_in_words
from ..controls.fields import button, marks, page_link
from .jobs import run_address, stored_sweep

PAGE_ROWS = 15


def runs_table() -> Component:
    """Script writes the sweep's key to the store whenever more runs have finished."""
    turning = [
        html.Span(id="sweep-range", className="hint"),
        button("Earlier", id="sweep-earlier", className="small"),
        button("Later", id="sweep-later", className="small"),
    ]
    head = [html.H2("Runs"), html.Div(turning, className="turning")]
    scrolling = marks(role="group", tabIndex="0", aria_label="The runs of the sweep")
    parts = [
        html.Div(head, className="chart-head"),
        html.Div(id="sweep-table", **scrolling),
        dcc.Store("sweep-listed"),
        dcc.Store("sweep-first", data=0),
    ]
    return html.Div(parts, className="card sweep-runs")


def _row(spec: SweepSpec, point: Point) -> Component:
    settings = spec.settings(point.index)
    cells = [html.Td(value_in_words(*setting)) for setting in settings.items()]
    if point.error:
        return html.Tr([*cells, html.Td(point.error, colSpan=4, className="failure")])
    lower, upper, gap = map(point.number, ("value_lower", "value_upper", "gap"))
    numbers = [*words.bracket(lower, upper, point.spread), words.at_most(gap)]
    named = marks(aria_label=f"Open {in_words(spec, settings) or 'the run'}")
    link = page_link("Open", run_address(spec, point.index), **named)
    return html.Tr([*cells, *map(html.Td, numbers), html.Td(link)])


def register(app: Dash) -> None:
    @app.callback(
        Output("sweep-table", "children"),
        Output("sweep-range", "children"),
        Output("sweep-first", "data"),
        Output("sweep-earlier", "disabled"),
        Output("sweep-later", "disabled"),
        Input("sweep-listed", "data"),
        Input("sweep-earlier", "n_clicks"),
        Input("sweep-later", "n_clicks"),
        State("sweep-first", "data"),
        prevent_initial_call=True,
    )
    def list_runs(version: Any, earlier: Any, later: Any, first: Any) -> tuple[Any, ...]:
        sweep = stored_sweep(str(version).partition("/")[0])
        count, spec = len(sweep.points), sweep.spec
        turn = {"sweep-earlier": -1, "sweep-later": 1}.get(str(ctx.triggered_id), 0)
        first = validated(int, first) + turn * PAGE_ROWS
        first = first if 0 <= first < count else 0
        last = min(first + PAGE_ROWS, count)
        names = [*(name_of(axis.name) for axis in spec.vary), "Lower", "Upper", "Gap", "Run"]
        head = html.Thead(html.Tr([html.Th(name, scope="col") for name in names]))
        body = html.Tbody([_row(spec, point) for point in sweep.points[first:last]])
        shown = f"{first + 1:,}–{last:,} of {count:,}" if count else ""
        return html.Table([head, body]), shown, first, first == 0, last == count
