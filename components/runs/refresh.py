"""The callback that fills the Runs page. The page polls it, and only what has changed is sent."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from dash import Dash, set_props
from flask import Response, request
from pydantic import Field

from engine.inputs import validated
from engine.jobs.limits import is_guest
from engine.runs.lists import Entry

from ..controls.boards import board_data
from ..controls.fields import button, marks
from ..controls.questions import Data, answer
from ..exports.routes import attachment
from ..playback.own_runs import private_routes
from ..report.tables import write_csv
from ..server.context import service, settings, visitor
from .changes import Deletion
from .figures import overlay_chart, shown_curves
from .listing import dropped_whole, row_of
from .overlay import Choice, Chosen, as_table, chosen_curves, chosen_runs
from .table import DELETED, table_row

PAGE_LENGTH = 20
FILTERS = {"all": "All", "saved": "Saved"}
MEASURE_TABS = {"gap": "Gap", "regret_x": "Player 1", "regret_y": "Player 2"}


class View(Choice):
    filter: str = "all"
    page: Annotated[int, Field(ge=0)] = 0
    deleted: Annotated[tuple[Deletion, ...], Field(max_length=1000)] = ()  # on this visit
    stamps: tuple[str, str] = ("", "")  # of the list and of the plot that the page has


def register(app: Dash) -> None:
    @answer(app, "runs", View)
    def refresh(view: View) -> Data:
        entries = service().runs(visitor())
        chosen = chosen_runs(view, entries)
        keys = [entry.key for entry, _ in chosen]
        busy = any(entry.status.state in ("queued", "running") for entry in entries)
        busy |= any(dropped_whole(entry) for entry, _ in chosen)
        return {
            "stamps": (_show_list(view, entries, keys), _show_plot(view, chosen, busy)),
            "keys": keys,
            "gone": [key for key in view.keys or () if key not in keys],
            "busy": busy,
        }

    routes = private_routes("overlay")

    @routes.post("/table.csv")
    def download_table() -> Response:
        choice: Choice = validated(Choice, request.get_json())
        curves = chosen_curves(chosen_runs(choice, service().runs(visitor())), choice.measure)
        table = as_table(shown_curves(curves, choice.hidden), choice.measure)
        return attachment(write_csv(table), "chosen-runs.csv")

    app.server.register_blueprint(routes)


def _stamp(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _tabs(name: str, labels: dict[str, str], current: str) -> Data:
    tabs = [
        button(label, "viewRuns", name=name, value=value, **marks(aria_pressed=pressed))
        for value, label in labels.items()
        for pressed in [str(value == current).lower()]
    ]
    return {"children": tabs}


def _with_deleted(entries: Sequence[Entry], deleted: Sequence[Deletion]) -> list[Entry]:
    known = {
        each.key: Entry(each.key, service().spec(each.key), "", each.name, each.opened, status, {})
        for each in deleted
        if (status := service().status(each.key))
    } | {entry.key: entry for entry in entries}
    return sorted(known.values(), key=lambda entry: -entry.opened)


def _show_list(view: View, entries: Sequence[Entry], chosen: Sequence[str]) -> str:
    every, listed = _with_deleted(entries, view.deleted), {entry.key for entry in entries}
    passing = [entry for entry in every if entry.saved or view.filter != "saved"]
    last = max(math.ceil(len(passing) / PAGE_LENGTH) - 1, 0)
    page = min(view.page, last)
    first = page * PAGE_LENGTH
    rows = [
        row if row.key in listed else replace(row, state=DELETED, remark="", gap="–")
        for row in map(row_of, passing[first : first + PAGE_LENGTH])
    ]
    saved = sum(entry.saved for entry in entries)
    stamp = _stamp(rows, chosen, view.filter, page, saved, len(entries), len(every))
    if stamp == view.stamps[0]:
        return stamp
    note = (
        f"{saved} of {settings().max_saved_runs} saved. "
        f"Unsaved runs stay until you have {settings().max_listed_runs} newer ones."
    )
    if is_guest(visitor()):
        note = "This browser sends no cookie, so the server cannot keep a list for it."
    changes: dict[str, Data] = {
        "rows": {"children": [table_row(row, row.key in chosen) for row in rows]},
        "note": {"children": note},
        "filters": _tabs("filter", FILTERS, view.filter),
        "empty": {"hidden": bool(every)},
        "body": {"hidden": not every},
        "none": {"hidden": bool(rows)},
        "clear": {"hidden": saved == len(entries) or view.filter == "saved"},
        "pages": {"hidden": not last},
        "range": {"children": f"{first + 1} to {first + len(rows)} of {len(passing)}"},
        "newer": {"value": page - 1, "disabled": page == 0},
        "older": {"value": page + 1, "disabled": page == last},
    }
    for part, properties in changes.items():
        set_props(f"runs-{part}", properties)
    return stamp


def _show_plot(view: View, chosen: Chosen, busy: bool) -> str:
    runs = [(entry.key, entry.name, entry.status.frames) for entry, _ in chosen]
    stamp = _stamp(runs, view.measure, sorted(view.hidden), busy)
    if stamp == view.stamps[1]:
        return stamp
    charts, hint = [], "Tick runs in the list to plot them together."
    if curves := chosen_curves(chosen, view.measure):
        rounds = max(spec.rounds for _, spec in chosen)
        charts, hint = [overlay_chart(curves, rounds, view.hidden)], ""
    elif chosen:
        hint = "Waiting for the first round…" if busy else "These runs have no rounds to plot."
    played = any(spec.kind == "play" for _, spec in chosen)
    set_props({"board": "overlay"}, {"data": board_data(charts)})
    set_props("overlay-hint", {"children": hint})
    set_props("overlay-measures", _tabs("measure", MEASURE_TABS if played else {}, view.measure))
    set_props("overlay-export", {"disabled": not charts})
    return stamp
