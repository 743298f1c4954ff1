"""Saving, exporting and sharing the sweep on screen."""

import json
import shlex
from collections.abc import Callable
from typing import Any

from dash import Dash, Output, State, html
from dash.development.base_component import Component
from flask import Response

from engine.inputs import InputError, quoted, validated
from engine.runs.links import TOO_LARGE, fits_in_link, write_link
from engine.runs.lists import saved_name
from engine.runs.spec import SweepSpec
from engine.sweeps.sweep import Sweep

from ..controls.dialogs import dialog, opened, opener
from ..controls.fields import button, field, marks
from ..controls.questions import Data
from ..exports.dialog import download_button, picture_line
from ..exports.files import file_stem
from ..exports.routes import attachment
from ..playback.own_runs import private_routes
from ..report.tables import write_rows
from ..server.address import room_address
from ..server.context import service, visitor
from ..sharing.share import qr_code
from .jobs import GONE, stored_sweep


def _curves(sweep: Sweep) -> bytes:
    if not (rows := sweep.curve_rows()):
        raise InputError("This sweep has no curves: they come from self-play.")
    return write_rows(rows)


# By the end of the file's name: a label, a hint and the content.
FILES: dict[str, tuple[str, str, Callable[[Sweep], bytes]]] = {
    "rows.csv": ("Rows (CSV)", "One for each run", lambda sweep: write_rows(sweep.rows)),
    "curves.csv": ("Curves (CSV)", "Each run's gaps and regrets, frame by frame", _curves),
    "sweep.json": (
        "Result (JSON)",
        "The whole sweep, which can be imported again",
        lambda sweep: json.dumps(sweep.as_json(), allow_nan=False).encode(),
    ),
}


def buttons() -> list[Component]:
    return [
        button("Save", "saveRun", icon="save", className="quiet"),
        button("Export", "exportSweep", icon="download", className="quiet"),
        opener("Share", "sweep-share", icon="share", className="quiet"),
    ]


def dialogs() -> list[Component]:
    files, links = (html.Div(id=name, className="stack") for name in ("sweep-files", "sweep-links"))
    copied = html.P(id="share-copied", className="copied", **marks(aria_live="polite"))
    return [
        dialog("sweep-export", "Export this sweep", files, className="exports"),
        dialog("sweep-share", "Share this sweep", links, copied),
    ]


def _to_copy(label: str, name: str, text: str) -> Component:
    box = html.Textarea(text, id=name, key=text, readOnly="readOnly", rows=1, wrap="off")
    copier = button(
        "Copy", "copy", icon="copy", **marks(data_source=name, aria_label=f"Copy {label}")
    )
    return field(label, name, html.Div([box, copier], className="copy-row"))


def _on_screen(run: Any) -> tuple[str, SweepSpec]:
    key = str(validated(Data, run or {}).get("key"))
    if not isinstance(spec := service().spec(key), SweepSpec):
        raise InputError(GONE)
    return key, spec


def register(app: Dash) -> None:
    routes = private_routes("sweeps")

    @routes.get("/<key>/<ending>")
    def send_export(key: str, ending: str) -> Response:
        sweep = stored_sweep(key)
        if ending not in FILES:
            raise InputError(f"A sweep cannot be exported as {quoted(ending)}.")
        if not sweep.points:
            raise InputError("There is nothing to export yet: no run has finished.")
        stem = file_stem(saved_name(service().database, visitor(), key) or sweep.spec.game.title)
        name = f"{stem}{'-unfinished' * (not sweep.finished)}-{ending}"
        return attachment(FILES[ending][2](sweep), name)

    app.server.register_blueprint(routes)

    @app.callback(
        Output("sweep-files", "children"),
        opened("sweep-export"),
        State("run", "data"),
        prevent_initial_call=True,
    )
    def offer_files(about: Any, run: Any) -> list[Component]:
        key, spec = _on_screen(run)
        status = service().status(key)
        titles: dict[str, str] = validated(dict[str, str], validated(Data, about).get("titles", {}))
        plots = [picture_line(name, title, "sweepPicture") for name, title in titles.items()]
        files = [
            html.Li(
                [
                    download_button(label, f"sweeps/{key}/{ending}"),
                    html.Span(hint, className="hint"),
                ]
            )
            for ending, (label, hint, _write) in FILES.items()
            if ending != "curves.csv" or spec.run.kind == "play"
        ]
        data = [html.H3("Data"), html.Ul(files, className="files")]
        if not status or status.state != "finished":
            data.insert(
                1, html.P("These hold the runs that have finished.", className="aside-note")
            )
        return [
            html.Section([html.H3("Plots"), html.Ul(plots)] if plots else []),
            html.Section(data),
        ]

    @app.callback(
        Output("sweep-links", "children"),
        opened("sweep-share"),
        State("run", "data"),
        prevent_initial_call=True,
    )
    def offer_links(_: Any, run: Any) -> list[Component]:
        (_key, spec), room = _on_screen(run), room_address()
        query, whole = write_link(spec), fits_in_link(spec.game)
        link, command = f"{room.url}sweep?{query}", shlex.join(["regretlab", "sweep", query])
        words = "The link holds the whole sweep on screen." if whole else TOO_LARGE
        return [
            html.Div(qr_code(link), className="code"),
            html.P(f"{words} {room.advice}", className="hint"),
            _to_copy("Link", "sweep-link", link),
            *[_to_copy("Command that repeats it", "sweep-command", command)] * whole,
        ]
