"""The dialog for any kind of domain. assets/js/editor/domains/dialog.js holds the choice."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from dash import Dash, Output, html
from dash.development.base_component import Component

from engine.domains.base import Domain
from engine.inputs import Input, InputError, validated

from ...controls.dialogs import dialog, opened
from ...controls.fields import button, field, marks, message
from ...controls.questions import Data, answer
from .choices import SIZES, Choice
from .column import number_field
from .pictures import outline_of, picture
from .words import coordinates, counted, naming

KINDS = ("interval", "box", "ball", "simplex", "polygon", "points")
ABOUT = {
    "interval": "Every number between two bounds.",
    "box": "Each coordinate lies between bounds of its own.",
    "ball": "Every point within the radius of the centre.",
    "simplex": "The ways to split a budget: shares that are not negative and add up to 1.",
    "points": "Only the listed actions can be played.",
}
POINT_FORMS = (
    "Numbers such as 1, 2, 5 or 0..10, or a point on each line, such as 0, 1. "
    "A line may begin with a name, as in Low: 1/4."
)
KEYS = (
    "Arrows move the cursor or the selected corner, further with Shift. Enter clicks, C closes "
    "the shape, N and P select the next and the previous corner, A adds one after it, Delete "
    "removes it, and Ctrl+Z undoes. The wheel, a pinch, + and − zoom. Drag outside the outline, "
    "or with Shift, to pan."
)


class Question(Input):
    player: Literal["x", "y"]
    choice: Choice
    final: bool = False  # so a drawing must be complete


class Opening(Question):
    other: Choice | None  # None if both players get the one on view
    stamp: str  # tells the script when this content is on the page
    press: str


def domain_dialog() -> Component:
    body = html.Div(id="domain-body", disable_n_clicks=True)
    return dialog("domain-dialog", "Domains", body, className="editor")


def _tabs(label: str, name: str, options: Mapping[str, str], chosen: object) -> Component:
    tabs = [
        button(
            text,
            "chooseDomain",
            name=name,
            value=value,
            **marks(aria_pressed=json.dumps(value == str(chosen))),
        )
        for value, text in options.items()
    ]
    return html.Div(tabs, className="tabs", role="group", **marks(aria_label=label))


def _body(opening: Opening) -> Component:
    choice, linked = opening.choice, opening.other is None
    switch = marks(role="switch", name="linked", aria_checked=json.dumps(linked))
    players = _tabs("Player", "player", {"x": "Player x", "y": "Player y"}, opening.player)
    head = [
        button("Same for both players", "chooseDomain", **switch),
        None if linked else players,
        _tabs("Kind of domain", "kind", {kind: kind.title() for kind in KINDS}, choice.kind),
    ]
    panel = _plan_panel(opening) if choice.kind == "polygon" else _fields_panel(opening)
    foot = [
        button("Cancel", "cancelDomains", className="quiet"),
        button("Done", "applyDomains"),
        button(
            "Play hide and seek here", "hideAndSeek", className="primary", **marks(data_icon="run")
        ),
    ]
    parts = [
        html.Div(head, className="domain-head"),
        html.Div(panel, className="domain-panel"),
        html.Div(foot, className="domain-foot"),
    ]
    stamped = marks(data_stamp=opening.stamp, data_player=opening.player)
    return html.Div(parts, key=opening.stamp, **stamped)


def _fields_panel(opening: Opening) -> list[Component]:
    choice, kind = opening.choice, opening.choice.kind
    side: list[Component] = [
        html.P(ABOUT.get(kind, "Choose a kind of domain to replace this one."))
    ]
    if kind in SIZES:
        noun = "share" if kind == "simplex" else "dimension"
        sizes = {size: counted(int(size), noun) for size in SIZES[kind]}
        side.append(_tabs(f"Number of {noun}s", f"{kind}.size", sizes, choice.size))
    side += _fields(choice, coordinates(opening.player, choice.size))
    side.append(html.P(id="domain-naming", className="aside-note"))
    return [html.Div(id="domain-figure"), html.Div(side, className="stack")]


def _fields(choice: Choice, names: list[str]) -> list[Component]:
    def row(path: str, labels: Mapping[str, str]) -> Component:
        boxes = [
            number_field(label, f"number-{name}", name=name, value=choice.fields[name])
            for name, label in labels.items()
        ]
        parts = [html.Div(boxes, className="ends"), message(path)]
        return html.Div(parts, className="field", **marks(data_field=path))

    if choice.kind in ("interval", "box"):
        return [
            row(f"bounds.{k}", {f"bounds.{k}.0": f"{name} from", f"bounds.{k}.1": f"{name} to"})
            for k, name in enumerate(names)
        ]
    if choice.kind == "ball":
        centre = {f"center.{k}": f"Centre {name}" for k, name in enumerate(names)}
        return [row("center", centre), row("radius", {"radius": "Radius"})]
    if choice.kind == "points":
        return [_text_area("Points", "points", choice.fields["points"], POINT_FORMS)]
    return []


def _text_area(label: str, name: str, text: str | None, hint: str, **more: Any) -> Component:
    box = html.Textarea(text, id=name, name=name, spellCheck="false", disable_n_clicks=True, **more)
    return field(label, name, box, hint=hint)


def _rings(domain: Domain) -> str:
    return json.dumps([ring.tolist() for ring in outline_of(domain)])


def _tool(label: str, name: str, icon: str = "", **more: Any) -> Component:
    return button(label, "sketch", icon, name=name, className="icon" * bool(icon), **more)


def _plan_panel(opening: Opening) -> list[Component]:
    # Building them loads Shapely, which a server that is starting can do without.
    from engine.domains.presets import PRESETS

    player, beside = opening.player, "[]"
    with suppress(InputError):
        beside = _rings(opening.other.domain()) if opening.other else beside
    zoom = [
        _tool("Zoom in", "nearer", "plus"),
        _tool("Zoom out", "further", "minus"),
        _tool("Fit to view", "fit", "fit"),
    ]
    tools = [
        _tool("Undo", "undo", "undo"),
        _tool("Redo", "redo", "redo"),
        _tool("Add a hole", "ring"),
        _tool("Delete corner", "remove"),
        _tool("Clear", "clear"),
        _tool("Snap to grid", "snap", role="switch", **marks(aria_checked="true")),
        html.Div(zoom, className="sketch-zoom"),
    ]
    notes = [message("sketch"), html.P(id="sketch-hint", **marks(aria_live="polite"))]
    canvas = [
        html.Div(tools, className="sketch-tools"),
        html.Div(id="sketch-frame", disable_n_clicks=True, **marks(data_beside=beside)),
        html.Div(notes, className="sketch-notes", **marks(data_field="plan")),
    ]
    presets = [
        html.Button(
            [html.Img(src=picture(plan, player), alt=""), name.title()],
            type="button",
            name="preset",
            value=_rings(plan),
            **marks(data_action="sketch"),
        )
        for name, plan in PRESETS.items()
    ]
    starts = html.Div(presets, className="presets", role="group", **marks(aria_label="Presets"))
    hint = (
        "Type or paste vertices or WKT. A blank line starts a hole. "
        f"In the formula they are {player}1 and {player}2."
    )
    example = "0, 0\n4, 0\n4, 3\n\nor POLYGON ((0 0, 4 0, 4 3))"
    side = [
        html.Div([html.Span("Start from", className="label"), starts], className="field"),
        _text_area("Vertices", "vertices", None, hint, placeholder=example),
        html.Details(
            [html.Summary("Keys and zoom"), html.P(KEYS, "sketch-keys", className="hint")]
        ),
    ]
    return [html.Div(canvas, className="sketch-column"), html.Div(side, className="stack")]


def register(app: Dash) -> None:
    @app.callback(
        Output("domain-body", "children"), opened("domain-dialog"), prevent_initial_call=True
    )
    def lay_out(sent: object) -> Component:
        return _body(validated(Opening, sent))

    @answer(app, "domain", Question)
    def check(question: Question) -> Data:
        """Answer with the domain and its picture, or refuse beside the field at fault."""
        if not question.final and question.choice.is_unfinished():
            return {}
        written = question.choice.written()
        domain, player = question.choice.domain(), question.player
        actions = "" if domain.actions is None else f"{counted(len(domain.actions), 'action')}. "
        return {
            "domain": written,
            "picture": picture(domain, player, labelled=True),
            "naming": f"{actions}In the formula, {naming(player, domain.coordinates)}.",
        }
