"""The lecturer's controls. A button names one of commands.py, and carries the value to send."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from engine.challenge.terms import MOST_ROUNDS
from engine.classroom.lecturer import MOST_SIMULATED
from engine.classroom.store import CLASS_DAYS, Header
from engine.classroom.students import Student

from ..controls.dialogs import dialog, opener
from ..controls.fields import button, marks, page_link
from ..controls.questions import Data
from ..server.context import settings
from ..sharing.room_field import room_field
from .downloads import FILES, file_name
from .standings import shown_name

SIMULATED_AT_ONCE = 20
MORE_ROUNDS = 5


def _command(label: str, command: str, **properties: Any) -> Component:
    """It stays disabled until `controls` has given it a value."""
    usual: Data = {"id": f"{command}-button", "disabled": True}
    return button(label, disable_n_clicks=True, **marks(data_command=command), **usual | properties)


def name_tag(student: Student, header: Header) -> Component:
    """The mark of a simulated student is no part of the name, so nobody can type it."""
    side = f"player-{'xy'[student.player]}" if header.pairs else ""
    mark = [html.Small("simulated", className="simulated")] * student.simulated
    return html.Span([html.Bdi(shown_name(student, header)), *mark], className=f"name {side}")


def main_buttons() -> list[Component]:
    return [
        _command("Start the timer", "timer", hidden=True),
        _command("Close round", "close", className="primary"),
        _command(f"Play {MORE_ROUNDS} more rounds", "rounds", id="more-button", hidden=True),
    ]


def toolbar(header: Header) -> Component:
    def step(label: str, way: int, icon: str) -> Component:
        named = marks(data_way=str(way)) | {"id": f"step-{icon}", "disabled": True}
        return button(label, "stepRound", icon, className="quiet icon", **named)

    def link(label: str, ending: str) -> Component:
        route = f"classes/{header.code}/{ending}"
        address: Data = {
            "href": f"{settings().path_prefix}api/{route}",
            "download": file_name(header, ending),
        }
        return html.A(
            label, className="button", **address, **marks(data_route=route, data_icon="download")
        )

    steps = [
        step("Earlier round", -1, "earlier"),
        html.Span(id="round-shown"),
        step("Later round", 1, "later"),
    ]
    parts = [
        page_link("Classes", "/class", className="button", **marks(data_icon="earlier")),
        html.Div(steps, className="steps"),
        _command("Equilibrium", "reveal", role="switch", **marks(aria_checked="false")),
        html.Span(className="spacer"),
        _command("Add simulated students", "simulate", className="quiet"),
        opener("Manage", "students", className="quiet"),
        *(link(label, ending) for ending, (label, _) in FILES.items()),
        button("Switch between light and dark", "theme", icon="theme", className="quiet icon"),
    ]
    return html.Div(
        parts, className="toolbar", role="group", **marks(aria_label="Lecturer's controls")
    )


def dialogs() -> list[Component]:
    switch = {"role": "switch", **marks(aria_checked="false")}
    switches = [
        _command("Hide names", "hide", **switch),
        _command("Let nobody else join", "lock", **switch),
    ]
    endings = [
        _command("Remove simulated students", "simulate", id="dismiss-button"),
        _command("End the class now", "rounds", id="end-button"),
        opener("Delete…", "deletion"),
    ]
    kept = f"Only this browser controls it. It is kept {CLASS_DAYS} days after its last round."
    choices = [
        button("Keep it", "close"),
        _command(
            "Delete the class",
            "delete",
            disabled=False,
            className="primary",
            **marks(data_value="1"),
        ),
    ]
    return [
        dialog(
            "students",
            "Manage the class",
            html.Div(switches, className="row"),
            html.Ul(id="roster", className="roster"),
            room_field(),
            html.Div(endings, className="row"),
            hint=kept,
        ),
        dialog(
            "deletion",
            "Delete this class?",
            html.P(
                "Every name and move in it goes for good. Download the CSV first if you want it."
            ),
            html.Div(choices, className="row"),
        ),
    ]


def _roster(students: list[Student], header: Header) -> list[Component]:
    def order(student: Student) -> tuple[int, str]:
        numbered = student.simulated or header.names_hidden
        return student.simulated, "" if numbered else student.name.casefold()

    rows: list[Component] = []
    for student in sorted(students, key=order):
        verb, command = ("Readmit", "readmit") if student.removed else ("Remove", "remove")
        named = marks(
            data_value=str(student.number), aria_label=f"{verb}: {shown_name(student, header)}"
        )
        press = _command(
            verb,
            command,
            id=f"student-{student.number}",
            disabled=False,
            className="small",
            **named,
        )
        if not (student.simulated and student.removed):
            rows.append(html.Li([name_tag(student, header), press], className=command))
    return rows or [html.Li("Nobody has joined yet.", className="hint")]


def controls(
    header: Header, students: list[Student], number: int, solving: bool, listed: bool
) -> dict[str, Data]:
    """Return the properties of each control, by its id, while round `number` is on screen."""

    def sends(value: int, usable: object = True, **more: Any) -> Data:
        return {"data-value": str(value), "disabled": not usable, **more}

    def switch(on: int, **more: Any) -> Data:
        return sends(int(not on), **marks(aria_checked=str(bool(on)).lower()), **more)

    over, timing = header.finished, header.deadline is not None
    simulated = sum(student.simulated and not student.removed for student in students)
    timer = "Stop the timer" if timing else "Start the timer"
    properties = {
        "close-button": sends(header.played + 1, hidden=over),
        "more-button": sends(
            min(header.played + MORE_ROUNDS, MOST_ROUNDS),
            header.played < MOST_ROUNDS,
            hidden=not over,
        ),
        "timer-button": sends(int(not timing), children=timer, hidden=over or not header.seconds),
        "reveal-button": switch(
            header.revealed, children="Solving…" if solving else "Equilibrium", hidden=not number
        ),
        "hide-button": switch(header.names_hidden),
        "lock-button": switch(header.locked),
        "simulate-button": sends(
            min(simulated + SIMULATED_AT_ONCE, MOST_SIMULATED),
            simulated < MOST_SIMULATED,
            hidden=over,
        ),
        "dismiss-button": sends(0, hidden=not simulated),
        "end-button": sends(0, header.played and not over),
        "step-earlier": {"disabled": number <= 1, "hidden": not number},
        "step-later": {"disabled": number >= header.played, "hidden": not number},
        "round-shown": {"children": f"After round {number}" if number else ""},
    }
    return properties | ({"roster": {"children": _roster(students, header)}} if listed else {})
