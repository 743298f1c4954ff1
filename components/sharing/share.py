"""The Share dialog and the presenter's corner.

assets/js/sharing/share.js writes the dialog's first link, which is copied as the dialog opens.
"""

from html import escape
from urllib.parse import urlsplit

import segno
from dash import Dash, Output, dcc, html
from dash import Input as Trigger
from dash.development.base_component import Component

from engine.inputs import Input, validated
from engine.runs.links import TOO_LARGE, link_fields

from ..controls.dialogs import dialog
from ..controls.fields import button, marks
from . import room_field
from .rooms import lead_switch
from .short_links import short_link

# A longer link needs a code of over 45 modules a side, too fine to scan across a room.
LONGEST_SCANNED = 154
EMBED_HEIGHT = 760


class Shared(Input):
    link: str  # the whole address of the run on screen
    key: str
    view: str | None = None  # unless it is the first
    room: str | None  # that this tab leads


def share_dialog() -> Component:
    content = [
        html.P(
            "This is the run on screen. To share your changes too, press Run first.",
            className="aside-note unrun",
        ),
        html.Div(id="share-code", className="stack"),
        _copy_box("Link", "share-link"),
        html.P(id="share-copied", className="copied", **marks(aria_live="polite")),
        html.Div(id="share-more", className="stack"),
        room_field.room_field(),
        dcc.Store("shared"),
    ]
    return dialog("share-dialog", "Share this run", *content)


def presenter_corner() -> Component:
    return html.Div(
        [
            html.Div(id="present-code", className="stack"),
            room_field.room_note("corner"),
            lead_switch(),
            button("Leave presenter mode", "present", className="quiet small"),
            html.P("Space pauses, ← and → step, Esc leaves.", className="hint"),
            dcc.Store("presented"),
        ],
        className="corner",
    )


def _copy_box(label: str, name: str, text: str | None = None) -> Component:
    box = html.Textarea(text, id=name, key=text, readOnly="readOnly", rows=1, wrap="off")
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


def _with_option(link: str, option: str) -> str:
    """Add to the query of a link, which may end in a fragment.

    >>> _with_option("/?v=1#custom=abc", "embed=1")
    '/?v=1&embed=1#custom=abc'
    """
    address, mark, fragment = link.partition("#")
    return f"{address}&{option}{mark}{fragment}"


def scanned_link(shared: Shared) -> str:
    """Return the whole link if its code would be easy to scan, and a short one otherwise."""
    query = short_link(shared.key) + f"&view={shared.view}" * bool(shared.view)
    short = urlsplit(shared.link)._replace(query=query, fragment="").geturl()
    whole, short = (
        _with_option(link, f"follow={shared.room}") if shared.room else link
        for link in (shared.link, short)
    )
    return whole if len(whole) <= LONGEST_SCANNED else short


def _what_it_opens(shared: Shared) -> str:
    if shared.room:
        return "Whoever opens this link follows your screen, for as long as you lead."
    if "large" in link_fields(shared.link):
        return f"This link works only while this server keeps the run. {TOO_LARGE}"
    words = "The link holds the whole run, and plays it from round 1."
    if scanned_link(shared) != shared.link:
        words += " The QR code is a short link, which works while this server keeps the run."
    return words


def _frame(link: str) -> str:
    source = escape(_with_option(link, "embed=1"))
    size = f'width="100%" height="{EMBED_HEIGHT}"'
    return f'<iframe src="{source}" title="Regret Lab" {size}></iframe>'


def register(app: Dash) -> None:
    room_field.register(app)

    @app.callback(
        Output("share-code", "children"),
        Output("share-more", "children"),
        Trigger("shared", "data"),
        prevent_initial_call=True,
    )
    def fill_dialog(sent: object) -> tuple[list[Component], list[Component | None]]:
        shared: Shared = validated(Shared, sent)
        code = html.Div(qr_code(scanned_link(shared)), className="code")
        alone = _copy_box("The run alone, from round 1", "share-run", shared.link)
        embed = [
            html.Summary("Put it in slides or a course page"),
            _copy_box("HTML", "share-embed", _frame(shared.link)),
        ]
        more = [alone if shared.room else None, html.Details(embed)]
        return [code, html.P(_what_it_opens(shared), className="hint")], more

    @app.callback(
        Output("present-code", "children"), Trigger("presented", "data"), prevent_initial_call=True
    )
    def fill_corner(sent: object) -> list[Component]:
        shared: Shared = validated(Shared, sent)
        words = "Scan to follow on your phone" if shared.room else "Scan to watch on your phone"
        code = html.Div(qr_code(scanned_link(shared)), className="code")
        return [code, html.P(words)]
