"""The stage of the Challenge page. assets/js/challenge/ fills it in."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from engine.games.game import Side

from ..charts.canvas import Canvas
from ..charts.maps import coordinate
from ..controls.fields import button, marks, message
from .moves import panel_of

_TILES = {
    "average": "Your average",
    "value": "Game's value",
    "own-regret": "Your regret",
    "other-regret": "Learner's regret",
}


def pad_data(side: Side) -> dict[str, Any]:
    """Return what it takes to draw a player's domain, in the coordinates of its plot."""
    panel, canvas = panel_of(side.domain), Canvas(side.domain, side.player)
    names = [coordinate(canvas.letter, index) for index in panel.axes]
    return {
        "kind": panel.kind,
        "letter": canvas.letter,
        "names": [canvas.line_name] if canvas.is_line else names,
        "ranges": [edges[[0, -1]].tolist() for edges in panel.edges],
        "rings": [ring.tolist() for ring in panel.outline],
    }


def _blank(name: str, style: str = "", **properties: Any) -> Component:
    return html.Div(id=name, className=style, disable_n_clicks=True, **properties)


def _arena() -> Component:
    typing = [
        html.Label("Your move", htmlFor="move"),
        _blank("move-box"),
        button("Play it", "typedMove"),
    ]
    parts = [
        html.Div([html.H2(id="aim"), html.P(id="match-status", role="status")], className="aim"),
        html.Progress(id="match-progress", value="0", **marks(aria_label="Rounds played")),
        html.P(id="seal", className="seal"),
        _blank("pads", "pads"),
        _blank("last-round", "last-round", **marks(aria_live="polite", aria_atomic="true")),
        html.Div(typing, className="typing"),
        message("move"),
    ]
    return html.Section(parts, id="arena", className="card arena", disable_n_clicks=True)


def _record() -> Component:
    heads = [html.Th(text, scope="col") for text in ("Round", "You", "Learner", "Payoff")]
    table = html.Table([html.Thead(html.Tr(heads)), html.Tbody(id="record")])
    proof = [
        html.Summary("How do I know that it does not peek?"),
        html.P(
            "The learner draws its move from your earlier moves and a secret seed. Before you "
            "play, it publishes a seal: the SHA-256 hash of a note that holds the move. Afterwards "
            "it shows the note, and anyone can check the hash."
        ),
        _blank("proof", "proof"),
    ]
    rounds = html.Details([html.Summary("Every round"), table])
    return html.Div([rounds, html.Details(proof)], className="card stack record")


def _debrief() -> Component:
    again = button("Play again", "playAgain", className="primary")
    words = [
        html.Div([html.H2(id="verdict", tabIndex=-1), again], className="dialog-head"),
        html.P(id="exploit"),
        html.P(id="advice"),
    ]
    return html.Section(words, id="debrief", className="card stack debrief", hidden=True)


def stage() -> Component:
    tiles = [
        html.Div([html.Dt(label), html.Dd("–"), html.Dd(className="hint")], id=f"tile-{name}")
        for name, label in _TILES.items()
    ]
    columns = [
        html.Div([_arena(), _record()], className="stack"),
        html.Div([_debrief(), _blank("debrief-board", "board")], className="stack results"),
        _blank("match-board", "board"),
    ]
    parts = [
        html.Div(html.H1("Challenge", id="match-title"), className="stage-head"),
        html.Dl(tiles, id="tiles", className="card tiles"),
        html.Div(columns, className="match"),
    ]
    return html.Div(parts, className="stage", disable_n_clicks=True)
