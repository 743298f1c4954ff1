"""Where a person moves and sees the score. assets/js/playing/arena.js fills it in."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from engine.games.game import Side
from engine.pictures import Panel

from ..charts.canvas import Canvas
from ..charts.maps import coordinate
from ..controls.fields import button, marks, text_field
from ..controls.questions import Data
from .moves import panel_of

TILES = {"average": "Your average", "value": "Game's value", "own-regret": "Your regret"}


def _start(panel: Panel) -> list[float]:
    """Return where the keyboard's cursor starts: well inside the domain, whatever its shape."""
    if panel.kind == "line":
        return [float(panel.edges[0].mean())]
    import shapely

    shape = shapely.Polygon(panel.outline[0], panel.outline[1:])
    roomy = shape.buffer(-0.05 * shape.area**0.5)
    inner = shape if roomy.is_empty else roomy
    point = shape.centroid if inner.contains(shape.centroid) else inner.point_on_surface()
    return [point.x, point.y]


def _pad(side: Side) -> Data:
    """Return what it takes to draw a player's domain, in the coordinates of its plot."""
    panel, canvas = panel_of(side.domain), Canvas(side.domain, side.player)
    if panel.listed:
        return {"kind": "listed", "letter": canvas.letter, "labels": panel.listed.names}
    names = [coordinate(canvas.letter, index) for index in panel.axes]
    return {
        "kind": panel.kind,
        "letter": canvas.letter,
        "names": [canvas.line_name] if canvas.is_line else names,
        "ranges": [edges[[0, -1]].tolist() for edges in panel.edges],
        "rings": [ring.tolist() for ring in panel.outline],
        "start": _start(panel),
    }


def pad_data(side: Side) -> Data:
    return {
        "pads": [_pad(side), _pad(side.opponent)],
        "shared": side.domain == side.opponent.domain,
    }


def blank(name: str, style: str = "", **properties: Any) -> Component:
    return html.Div(id=name, className=style, disable_n_clicks=True, **properties)


def tiles(more: Mapping[str, str]) -> Component:
    parts = [
        [html.Dt(label), html.Dd(id=name), html.Dd(id=f"{name}-note", className="hint")]
        for name, label in {**TILES, **more}.items()
    ]
    return html.Dl([html.Div(part) for part in parts], id="tiles", className="card tiles")


def arena(side: Side, banner: Component, other: str | None = "Learner") -> Component:
    """`banner` stands above the domain. With no name for the `other`, the script writes one."""
    own, opposing = "xy"[side.player], "xy"[1 - side.player]
    aim = html.H2(f"Pick {own} to make u {'low' if side.player else 'high'}")
    figures = [
        (html.Span("You", className=f"person {own}"), "last-own"),
        (html.Span(other, id="last-who", className=f"learner {opposing}"), "last-other"),
        (html.Span("Payoff u"), "last-payoff"),
    ]
    names = _pad(side).get("names", ["a name"])
    typing = text_field("Your move", "move", placeholder=f"or type {', '.join(names)}")
    parts = [
        html.Div([aim, html.P(id="match-status", role="status")], className="aim"),
        html.Progress(id="match-progress", value="0", **marks(aria_label="Rounds played")),
        banner,
        blank("pads", "pads"),
        html.Div(
            [html.P([label, " ", html.B(id=name)]) for label, name in figures],
            className="last-round",
            **marks(aria_live="polite", aria_atomic="true"),
        ),
        html.Div([typing, button("Play it", "typedMove")], className="typing"),
    ]
    return html.Section(parts, id="arena", className="card arena", disable_n_clicks=True)


def record_card(other: str = "Learner") -> Component:
    """Callbacks fill #record with `Record.rows`, and #proof with `Record.seals`."""
    heads = [html.Th(text, scope="col") for text in ("Round", "You", other, "Payoff", "Regret")]
    table = html.Table([html.Thead(html.Tr(heads)), html.Tbody(id="record")])
    proof = [
        html.Summary("How do I know that the learner does not peek?"),
        html.P(
            "The learner draws its move from earlier moves and a secret seed. Before you play, it "
            "publishes a seal: the SHA-256 hash of a note that holds the move. Afterwards it shows "
            "the note, and anyone can check the hash."
        ),
        blank("proof", "proof"),
    ]
    rounds = html.Details([html.Summary("Every round"), table])
    return html.Div([rounds, html.Details(proof)], className="card stack record")
