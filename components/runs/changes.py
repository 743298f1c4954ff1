"""Deleting, restoring and importing. Each acts on the list of whoever asks, and no other."""

from collections.abc import Mapping
from typing import Annotated

from dash import Dash, html, set_props
from dash.development.base_component import Component
from flask import Flask, Response, jsonify, request
from pydantic import Field

from engine.inputs import Input, InputError
from engine.runs.exports import PlayedSpec
from engine.runs.lists import LONGEST_NAME, saved_key
from engine.runs.sources import read_named_run
from engine.runs.spec import PlaySpec, SweepSpec

from ..controls.dialogs import dialog, show_dialog
from ..controls.fields import button, marks
from ..controls.questions import Name, answer
from ..editor.game_files import ONE_FILE_AT_A_TIME
from ..playback.own_runs import own_entry, private_routes
from ..playback.scenes import Scene
from ..server.context import service, visitor
from .listing import describe


class Deletion(Input):
    """A run as the person saw it, which is all that Undo needs."""

    key: Name
    name: Annotated[str, Field(max_length=LONGEST_NAME)] | None = None
    opened: float = 0.0
    confirmed: bool = False


def dialogs() -> list[Component]:
    def buttons(*confirm: Component) -> Component:
        return html.Div([button("Cancel", "close"), *confirm], className="dialog-buttons")

    return [
        dialog(
            "delete-dialog",
            "Delete this saved run?",
            html.P(id="delete-words"),
            buttons(button("Delete", "deleteRun", id="delete-confirm", className="danger")),
        ),
        dialog(
            "clear-dialog",
            "Clear the unsaved runs?",
            html.P("Every run that is not saved leaves the list. Saved runs stay."),
            buttons(button("Clear", "clearRuns", className="danger")),
        ),
    ]


def register(app: Dash) -> None:
    @answer(app, "delete-run", Deletion)
    def delete_run(asked: Deletion) -> bool:
        """Say whether it is gone. A saved run asks first, even if another tab has just saved it."""
        entry = own_entry(asked.key)
        if entry and entry.saved and not asked.confirmed:
            seen = Deletion(key=entry.key, name=entry.name, opened=entry.opened, confirmed=True)
            words = f"“{entry.name}” is saved. You can undo deleting it until you leave this page."
            set_props("delete-words", {"children": words})
            set_props("delete-confirm", marks(data_run=seen.model_dump_json()))
            show_dialog("delete-dialog")
            return False
        service().delete(visitor(), asked.key)
        return True

    @answer(app, "restore-run", Deletion)
    def restore_run(deleted: Deletion) -> None:
        service().restore(visitor(), deleted.key, deleted.opened)
        if deleted.name:
            service().save(visitor(), deleted.key, deleted.name)

    @answer(app, "clear-runs")
    def clear_runs(_: object) -> None:
        for entry in service().runs(visitor()):
            if not entry.saved:
                service().delete(visitor(), entry.key)


def add_import_route(server: Flask, scenes: Mapping[str, Scene]) -> None:
    """A file may be far larger than the server lets any callback be, so it has a route."""
    routes = private_routes("runs")

    @routes.post("/import")
    def import_run() -> Response:
        file = request.files["file"]
        try:
            with ONE_FILE_AT_A_TIME:
                spec, name = read_named_run(file.read(), file.filename or "")
            if not isinstance(spec, PlayedSpec | SweepSpec):
                spec = PlaySpec(game=spec.game)
            if isinstance(spec, PlayedSpec):
                scenes[spec.kind].prepare(spec)
            if (key := saved_key(service().database, visitor(), spec)) and (own := own_entry(key)):
                return jsonify(f"It is already saved as “{own.name}”.")
            name = (" ".join(name.split()) or describe(spec).title)[:LONGEST_NAME]
            service().import_run(visitor(), spec, name)
        except InputError as error:
            raise InputError(f"That file was not imported. {error}") from None
        return jsonify(f"Imported and saved as “{name}”. Its numbers are computed again here.")

    server.register_blueprint(routes)
