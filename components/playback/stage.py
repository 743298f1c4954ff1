"""The stage of a playback page: the heading, the controls and the charts.

It is only laid out here. assets/js/playback/ fills it from the page's state.
"""

from collections.abc import Sequence

from dash import dcc, html
from dash.development.base_component import Component

from ..controls.fields import button, marks, text_field
from ..sharing.share import presenter_corner, share_dialog
from .scenes import Scene

SPEEDS = {"0.2": "0.2×", "0.5": "0.5×", "1": "1×", "2": "2×", "4": "4×", "20": "20×"}


def rounds_and_seed() -> Component:
    """The fields "rounds" and "seed". "Run longer" writes to the first."""
    return html.Div([text_field("Rounds", "rounds"), text_field("Seed", "seed")], className="pair")


def settings_card(*fields: Component) -> Component:
    """On a phone this card can be docked under the charts."""
    close = button("Hide the settings", "dock", className="small")
    return html.Div([close, *fields], className="card stack settings")


def stage(scene: Scene, tools: Sequence[Component] = ()) -> Component:
    """`tools` are a page's own buttons, which sit beside Save, Export, Present and Share."""
    tabs = [button(view.label, "view", **marks(data_view=view.name)) for view in scene.views]
    actions = [
        button("Settings", "dock", icon="settings", className="quiet"),
        button("Save", "saveRun", icon="save", className="quiet"),
        button("Export", "exportRun", icon="download", className="quiet"),
        button("Present", "present", icon="present", id="present", className="quiet"),
        button("Share", "share", icon="share", className="quiet"),
        button("Open in Regret Lab", "expand", icon="expand", className="quiet embed-only"),
    ]
    name = [html.H1("No run yet", id="run-title"), html.P(id="run-subtitle")]
    heading = [
        html.Div(name, className="run-name"),
        html.Div(tabs, className="tabs", role="group", **marks(aria_label="View")),
        html.Div(list(tools), className="tools own"),
        html.Div(actions, className="tools"),
    ]
    return html.Div(
        [
            html.Div(heading, className="stage-head"),
            html.P(id="cue", className="cue", hidden=True),
            dcc.Store("lesson"),
            _transport(),
            html.Div(id="run-board", className="board"),
            presenter_corner(),
            share_dialog(),
        ],
        id="stage",
        className="stage",
        disable_n_clicks=True,
    )


def _transport() -> Component:
    buttons = [
        button("Run", "run", icon="run", className="primary", **marks(data_submit="")),
        button("Pause", "pause", icon="pause", id="pause", title="Pause or carry on (Space)"),
        button("Step", "step", icon="step", title="One frame on (→), or back with ←"),
        button("Stop", "stop", icon="stop"),
    ]
    unrun = [
        html.Span("Your changes are not run yet."),
        button("Revert", "revert", className="small"),
    ]
    state = [
        html.P(unrun, className="unrun"),
        html.P("Queued", id="status", role="status"),
        button("Run longer", "longer", icon="longer", className="small"),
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
        tabIndex=-1,
        disable_n_clicks=True,
        **marks(aria_label="Playback"),
    )
