"""The stage of a playback page: the controls, the tabs and the charts.

A page puts `stage(scene, opening)` in its layout, answers `run_button(scene)` with `launch`, and
calls `register_longer`. Everything else happens in assets/js/{reel,player,transport}.js.
"""

from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from engine.runs.links import read_link
from engine.runs.spec import read_spec

from ..controls.fields import button, follow_store, marks, notice, text_field
from ..sharing.share import presenter_corner, share_dialog
from .launch import LAUNCHED, Data, Opening, launch
from .scenes import Scene

SPEEDS = {"0.2": "0.2×", "0.5": "0.5×", "1": "1×", "2": "2×", "4": "4×", "20": "20×"}
LONGER = 10


def run_button(scene: Scene) -> Input:
    return Input(f"{scene.kind}-run", "n_clicks")


def rounds_and_seed(spec: Any) -> Component:
    """The fields "rounds" and "seed". "Run longer" writes to the first."""
    rounds = text_field("Rounds", "rounds", f"{spec.rounds:,}")
    return html.Div([rounds, text_field("Seed", "seed", spec.seed)], className="pair")


def stage(scene: Scene, opening: Opening, tools: Sequence[Component] = ()) -> Component:
    """`tools` are a page's own buttons, which sit beside Save, Export, Present and Share."""
    tabs = [button(view.label, "view", **marks(data_view=view.name)) for view in scene.views]
    actions = [
        *tools,
        button("Save", "saveRun", icon="save", className="quiet"),
        button("Export", "exportRun", icon="download", className="quiet"),
        button("Present", "present", icon="present", id="present", className="quiet"),
        button("Share", "share", icon="share", className="quiet"),
        button("Open in Regret Lab", "expand", icon="expand", className="quiet embed-only"),
    ]
    heading = [
        html.H1(opening.run["title"] if opening.run else "No run yet", id="run-title"),
        html.Div(tabs, className="tabs", role="group", **marks(aria_label="View")),
        html.Div(actions, className="tools"),
    ]
    following = [
        button("Follow the presenter", "follow", id="follow", role="switch"),
        html.Span(id="follow-note", className="hint"),
    ]
    return html.Div(
        [
            notice(opening.problem),
            html.Div(heading, className="stage-head"),
            _transport(scene),
            html.Div(following, id="following", className="following", hidden=True),
            html.Div(id="run-board", className="board"),
            presenter_corner(),
            share_dialog(),
            dcc.Store("run", data=opening.run),
        ],
        className="stage",
    )


def _transport(scene: Scene) -> Component:
    buttons = [
        button("Run", "run", icon="run", id=f"{scene.kind}-run", className="primary"),
        button("Pause", "pause", icon="pause", id="pause", title="Pause or carry on (Space)"),
        button("Step", "step", icon="step", title="One frame on (→), or back with ←"),
        button("Stop", "stop", icon="stop"),
    ]
    state = [
        html.P("Queued", id="status", role="status"),
        button("Run longer", "longer", icon="longer", id=f"{scene.kind}-longer", className="small"),
    ]
    readout = [
        html.Label("Round", htmlFor="round"),
        html.Strong(id="round-now"),
        html.Span(id="round-last"),
    ]
    speeds = [
        html.Option(text, value=speed, selected=speed == "1") for speed, text in SPEEDS.items()
    ]
    progress = html.Progress(id="progress", max=1, **marks(aria_label="Frames computed"))
    return html.Div(
        [
            html.Div(buttons, className="buttons"),
            html.Div(readout, className="readout"),
            html.Div(state, className="state"),
            html.Div(progress, id="scrubber"),
            html.Select(speeds, id="speed", title="Playback speed", **marks(aria_label="Speed")),
        ],
        id="transport",
        className="card transport",
        role="group",
        disable_n_clicks=True,
        **marks(aria_label="Playback"),
    )


def register_longer(app: Dash, scene: Scene) -> None:
    @app.callback(
        *LAUNCHED,
        Output("rounds", "value", allow_duplicate=True),
        Input(f"{scene.kind}-longer", "n_clicks"),
        State("run", "data"),
        prevent_initial_call=True,
    )
    def run_longer(_: int, run: Data) -> tuple[Any, Data | None, Any]:
        """A run is a prefix of any longer one, so playback carries on from where it ended."""
        ended = run["rounds"][-1]
        longer = {"rounds": ended * LONGER}
        started, problem = launch(
            scene, lambda: read_spec(read_link(run["link"]).model_dump(mode="json") | longer), ended
        )
        return started, problem, no_update if problem else f"{ended * LONGER:,}"


def register(app: Dash) -> None:
    follow_store(app, "run", "player", "open")
