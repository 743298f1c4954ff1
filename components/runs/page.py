"""The Runs page. refresh.py fills the list, and the plot beside it."""

from dash import Dash, html
from dash.development.base_component import Component

from ..controls.boards import board
from ..controls.dialogs import dialog, opener
from ..controls.fields import button, marks, page_link
from ..controls.questions import opening
from ..exports.dialog import picture_line
from ..server.context import settings
from ..shell.page import Page
from . import changes, refresh
from .overlay import MOST_CHOSEN
from .table import COLUMNS

SUGGESTIONS = {
    "Play a game with a known equilibrium": "/?game=g2",
    "Play hide and seek": "/?game=g3",
    "Compare learners": "/compare?scenario=alternating",
}


def layout(address: str) -> Component:
    heading = [
        html.H1("Runs"),
        html.P(id="runs-note", className="hint"),
        button("Import", "importRun", icon="upload", title="Import a result, game or matrix"),
    ]
    return html.Div(
        [
            html.Div(heading, className="runs-head"),
            html.P(id="runs-news", className="news", role="status"),
            _empty(),
            html.Div(
                [_list(), _overlay()],
                id="runs-body",
                className="runs-body",
                hidden=True,
                disable_n_clicks=True,
            ),
            *changes.dialogs(),
            _export_dialog(),
            opening(most=MOST_CHOSEN, megabytes=settings().max_game_mb),
        ],
        className="stack runs",
        disable_n_clicks=True,
    )


def _empty() -> Component:
    links = [html.Li(page_link(text, address)) for text, address in SUGGESTIONS.items()]
    words = (
        "Each run that you start in this browser is listed here. Come back to reopen it, save it "
        "under a name, plot it against others, repeat it over many seeds, or export it."
    )
    parts = [html.H2("No runs yet"), html.P(words), html.Ul(links)]
    parts.append(html.P("Have a result that was exported earlier? Import it.", className="hint"))
    return html.Div(parts, id="runs-empty", className="card runs-empty", hidden=True)


def _tabs(label: str, name: str) -> Component:
    return html.Div(id=name, className="tabs", role="group", **marks(aria_label=label))


def _list() -> Component:
    bar = [
        _tabs("Which runs", "runs-filters"),
        opener("Clear unsaved", "clear-dialog", id="runs-clear", className="quiet"),
    ]
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in COLUMNS]))
    rows = html.Tbody(id="runs-rows", disable_n_clicks=True)
    pages = [
        button("Newer", "viewRuns", id="runs-newer", name="page"),
        html.Span(id="runs-range", className="hint"),
        button("Older", "viewRuns", id="runs-older", name="page"),
    ]
    parts = [
        html.Div(bar, className="runs-bar"),
        html.Table([head, rows], **marks(aria_label="Your runs")),
        html.P("Nothing is saved yet. Press Save on a run to keep it.", id="runs-none"),
        html.Div(pages, id="runs-pages", className="runs-bar"),
    ]
    return html.Div(parts, className="card runs-list")


def _overlay() -> Component:
    export = opener(
        "Export plot", "plot-dialog", icon="download", id="overlay-export", className="quiet"
    )
    parts = [
        html.Div(
            [_tabs("What is plotted of a game", "overlay-measures"), export], className="runs-bar"
        ),
        board("overlay"),
        html.P(id="overlay-hint", className="overlay-hint"),
    ]
    return html.Div(parts, className="card runs-overlay")


def _export_dialog() -> Component:
    table = button(
        "CSV", "overlayTable", className="small", **marks(aria_label="Chosen runs as CSV")
    )
    line = picture_line("overlay", "Chosen runs", "overlayPicture", table)
    note = html.P("It holds the curves on the plot, as far as they are computed.", className="hint")
    return dialog("plot-dialog", "Export this plot", html.Ul(line), note, className="exports")


def register(app: Dash) -> None:
    refresh.register(app)
    changes.register(app)


PAGE = Page("/runs", "Runs", layout, register)
