"""The Runs page. assets/js/runs/list.js fills the list, and overlay.js the plot beside it."""

from dash import html
from dash.development.base_component import Component

from ..controls.fields import button, marks, page_link
from ..controls.questions import opening
from ..shell.page import Page
from .overlay import MOST_CHOSEN
from .repeats import MOST_SEEDS

COLUMNS = ("Plot", "Name and game", "Learners", "Rounds", "Status", "Gap", "Actions")
MEASURE_TABS = {"gap": "Both added", "regret_x": "Player 1", "regret_y": "Player 2"}
SUGGESTIONS = {
    "Play a game with a known equilibrium": "/?game=g2",
    "Play hide and seek": "/?game=g3",
    "Compare learners": "/compare?scenario=alternating",
}


def layout(address: str) -> Component:
    heading = [
        html.H1("Runs"),
        html.P(id="runs-note", className="hint"),
        button("Import", "importRun", icon="upload", title="Import a result or a game file"),
    ]
    return html.Div(
        [
            html.Div(heading, className="runs-head"),
            html.P(id="runs-news", className="news", role="status"),
            _empty(),
            html.Div([_list(), _overlay()], id="runs-body", className="runs-body", hidden=True),
            opening(limits={"chosen": MOST_CHOSEN, "seeds": MOST_SEEDS}),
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


def _tabs(label: str, action: str, names: dict[str, str]) -> Component:
    tabs = [button(text, action, value=name) for name, text in names.items()]
    return html.Div(tabs, className="tabs", role="group", **marks(aria_label=label))


def _list() -> Component:
    bar = [
        _tabs("Which runs", "filterRuns", {"all": "All", "saved": "Saved"}),
        button("Clear unsaved", "clearRuns", id="runs-clear", className="quiet"),
    ]
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in COLUMNS]))
    table = html.Table([head, html.Tbody(id="runs-rows")], **marks(aria_label="Your runs"))
    none = html.P("Nothing is saved yet. Press Save on a run to keep it.", id="runs-none")
    return html.Div([html.Div(bar, className="runs-bar"), table, none], className="card runs-list")


def _overlay() -> Component:
    bar = [
        _tabs("Whose regret", "measureRuns", MEASURE_TABS),
        button("Export plot", "exportOverlay", icon="download", id="plot-out", className="quiet"),
    ]
    return html.Div(
        [
            html.Div(bar, className="runs-bar"),
            html.Div(id="overlay-board", className="board"),
            html.P(id="overlay-hint", className="overlay-hint"),
            html.Ul(id="overlay-bands", className="bands"),
        ],
        className="card runs-overlay",
    )


PAGE = Page("/runs", "Runs", layout, lambda app: None)
