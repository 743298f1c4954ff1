"""The Export dialog. Pictures are drawn in the browser (assets/js/exports/dialog.js)."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from dash import Dash, html, set_props
from dash.development.base_component import Component

from engine.inputs import Input, InputError
from engine.runs.exports import PlayedSpec, command_line, read_record
from engine.runs.spec import CompareSpec

from ..controls.dialogs import dialog
from ..controls.fields import button, field, marks
from ..controls.questions import Data, Name, answer
from ..playback.own_runs import GONE
from ..playback.scenes import Scene
from ..server.context import service, visitor
from .files import DATA_FILES, file_stem
from .report import extent, last_charts, proof_of, summary_of
from .routes import REPORT, name_of, stored_record


class Screen(Input):
    """What the stage shows. `hidden` are places among a comparison's learners."""

    round: int
    charts: dict[str, str]  # titles by name
    hidden: frozenset[int] = frozenset()


class Wanted(Input):
    key: Name
    screen: Screen | None = None  # without one, the plots are of the last round computed


def export_button(key: str, **properties: Any) -> Component:
    """For any run but the one on the stage."""
    return button("Export", "exportRun", **marks(data_key=key), **properties)


def download_button(label: str, path: str, **properties: Any) -> Component:
    """Unlike a link, it says when the server cannot be reached. `path` is under /api/."""
    return button(label, "download", **marks(data_path=path), **properties)


def picture_line(name: str, title: str, action: str, *more: Component) -> Component:
    buttons = [
        button(form, action, className="small", value=form.lower(), name=name, **named)
        for form in ("PNG", "SVG")
        for named in [marks(aria_label=f"{title} as {form}")]
    ]
    return html.Li([html.Span(title), *buttons, *more])


def export_dialog() -> Component:
    body = html.Div(id="export-body", className="stack", disable_n_clicks=True)
    loading = html.P("Loading…", className="loading hint")
    return dialog("export-dialog", "Export this run", loading, body, className="exports")


def register(app: Dash, scenes: Mapping[str, Scene]) -> None:
    @answer(app, "export", Wanted)
    def fill_dialog(wanted: Wanted) -> Data:
        """Answer with the words that go around a picture, and whether more rounds are coming."""
        key, screen = wanted.key, wanted.screen
        spec, status = service().spec(key), service().status(key)
        if not isinstance(spec, PlayedSpec) or status is None:
            raise InputError(GONE)
        if status.dropped:
            service().watch(key, visitor(), visitor())
        busy = status.dropped or status.state in ("queued", "running")
        notes, plots, files = ["No round has been computed yet."], [], []
        if record := read_record(service(), key):
            notes, files = (
                [extent(record.reached, spec.rounds), proof_of(record)],
                _files(key, spec),
            )
            if screen:
                titles, at = screen.charts, f"as on screen, at round {screen.round:,}"
            else:
                views = last_charts(record, scenes[spec.kind]).values()
                titles = {chart.name: chart.title for view in views for chart in view}
                at = f"at round {record.reached:,}"
            lines = [picture_line(name, title, "picture") for name, title in titles.items()]
            plots = [html.H3(f"Plots {at}"), html.Ul(lines)]
        hidden = screen.hidden if screen else frozenset()
        notes += ["The rest is being computed."] * busy
        notes += ["Hidden learners are in these files too."] * bool(hidden)
        data = [html.H3("Data"), html.P(" ".join(filter(None, notes)), className="aside-note")]
        sections = [plots, [*data, html.Ul(files, className="files")], _command(spec)]
        set_props("export-body", {"children": [html.Section(each) for each in sections]})
        name = name_of(key, spec)
        summary = summary_of(_without(spec, hidden), name)
        return {"name": name, "stem": file_stem(name), "summary": summary, "busy": busy}

    @answer(app, "last-charts", Wanted)
    def send_charts(wanted: Wanted) -> Data:
        record = stored_record(wanted.key)
        views = last_charts(record, scenes[record.spec.kind]).values()
        return {"round": record.reached, "charts": [asdict(one) for view in views for one in view]}


def _without(spec: PlayedSpec, hidden: frozenset[int]) -> PlayedSpec:
    if not isinstance(spec, CompareSpec):
        return spec
    shown = (name for place, name in enumerate(spec.learners) if place not in hidden)
    return spec.model_copy(update={"learners": tuple(shown)})


def _files(key: str, spec: PlayedSpec) -> list[Component]:
    named = {ending: (form.label, form.hint) for ending, form in DATA_FILES[spec.kind].items()}
    report = {REPORT: ("Report (HTML)", "Plots, numbers and data in one page that works offline")}
    return [
        html.Li(
            [download_button(label, f"exports/{key}/{ending}"), html.Span(hint, className="hint")]
        )
        for ending, (label, hint) in (report | named).items()
    ]


def _command(spec: PlayedSpec) -> list[Component]:
    box = html.Textarea(
        command_line(spec), id="export-command", readOnly="readOnly", rows=2, key=spec.key
    )
    copy = button("Copy", "copyCommand", icon="copy", **marks(aria_label="Copy the command"))
    row = html.Div([box, copy], className="copy-row")
    said = html.P(id="export-copied", className="hint", **marks(aria_live="polite"))
    return [field("Command that repeats the whole run", "export-command", row), said]
