"""The Share dialog and the presenter's corner. assets/js/sharing/share.js writes the link."""

import segno
from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from ..controls.dialogs import dialog
from ..controls.fields import button, marks
from . import room_field


def share_dialog() -> Component:
    content = [
        html.P(
            "This is the run on screen. To share your changes too, press Run first.",
            className="aside-note unrun",
        ),
        html.Div(id="share-code", className="code"),
        html.P("The link holds the whole run, and plays it from round 1.", className="hint"),
        _copy_box("Link", "share-link"),
        html.P(id="share-copied", className="copied", **marks(aria_live="polite")),
        html.Details(
            [html.Summary("Put it in slides or a course page"), _copy_box("HTML", "share-embed")]
        ),
        room_field.room_field(),
        dcc.Store("shared-link"),
    ]
    return dialog("share-dialog", "Share this run", *content)


def presenter_corner() -> Component:
    return html.Div(
        [
            html.Div(id="present-code", className="code"),
            html.P("Scan to watch on your phone"),
            room_field.room_note("corner"),
            button("Viewers follow my round", "lead", id="lead", role="switch"),
            button("Leave presenter mode", "present", className="quiet small"),
            html.P("Space pauses, ← and → step, Esc leaves.", className="hint"),
        ],
        className="corner",
    )


def _copy_box(label: str, name: str) -> Component:
    box = html.Textarea(id=name, readOnly="readOnly", rows=1, wrap="off")
    copy = button(
        "Copy", "copy", icon="copy", **marks(data_source=name, aria_label=f"Copy {label}")
    )
    return html.Div(
        [html.Label(label, htmlFor=name), html.Div([box, copy], className="copy-row")],
        className="field",
    )


def qr_code(link: str) -> Component:
    """Always dark on white, whatever the theme: many cameras cannot read the inverse."""
    try:
        code = segno.make_qr(link, error="l")
    except segno.DataOverflowError:
        return html.P("This game is too large for a QR code. Send the link instead.")
    return html.Img(src=code.svg_data_uri(light="#fff", omitsize=True), alt="QR code of the link")


def register(app: Dash) -> None:
    room_field.register(app)

    @app.callback(
        Output("share-code", "children"),
        Output("present-code", "children"),
        Input("shared-link", "data"),
        prevent_initial_call=True,
    )
    def show_code(link: str) -> tuple[Component, Component]:
        code = qr_code(link)
        return code, code
