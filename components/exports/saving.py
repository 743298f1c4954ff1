"""Saving a run under a name, from any page (assets/js/exports/saving.js)."""

import json
from typing import Any

from dash import Dash, html
from dash.development.base_component import Component

from engine.inputs import Input, InputError
from engine.runs.exports import PlayedSpec
from engine.runs.lists import read_name, saved_name
from engine.runs.spec import SweepSpec

from ..controls.dialogs import dialog
from ..controls.fields import button, field, marks
from ..controls.questions import Name, answer
from ..playback.own_runs import GONE, own_entry
from ..server.context import service, visitor


class Keyed(Input):
    key: Name


class Naming(Keyed):
    name: str


def save_button(key: str, name: str | None, title: str, label: str, **properties: Any) -> Component:
    """For any run but the one on the stage. `name` is None until it is saved."""
    run = marks(data_key=key, data_name=name or "", data_title=title)
    return button(label, "saveRun", **run, **properties)


def save_dialog() -> Component:
    box = html.Div(**marks(data_text_box=json.dumps({"id": "saved-name"})))
    words = (
        "A saved run is computed to its end, and stays on this browser's Runs page until you "
        "delete it."
    )
    buttons = [button("Cancel", "close"), html.Button("Save", type="submit", className="primary")]
    parts = [
        html.P(words),
        field("Name of the run", "saved-name", box, "name"),
        html.Div(buttons, className="dialog-buttons"),
    ]
    return dialog("save-dialog", "Save this run", html.Form(parts, className="stack"))


def register(app: Dash) -> None:
    @answer(app, "save-run", Naming)
    def save_run(sent: Naming) -> str:
        """The run on screen may be in no list yet, as the first run of a visit is not."""
        name = read_name(sent.name)
        if own_entry(sent.key):
            service().save(visitor(), sent.key, name)
        elif isinstance(spec := service().spec(sent.key), PlayedSpec | SweepSpec):
            service().import_run(visitor(), spec, name)
        else:
            raise InputError(GONE)
        return name

    @answer(app, "saved-name", Keyed)
    def send_name(run: Keyed) -> str | None:
        return saved_name(service().database, visitor(), run.key)
