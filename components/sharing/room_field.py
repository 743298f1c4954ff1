"""The room's address, to see and correct. Scripts find it in `state.site.room`."""

from typing import Any
from urllib.parse import urlsplit

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from ..controls.fields import button, field
from ..controls.questions import follow_store, tell
from ..server.address import RoomAddress, correct_address, is_local, room_address


def room_field() -> Component:
    """A page may hold one. `Input("room-url", "data")` tells a callback of each change."""
    room = room_address()
    box = dcc.Input(
        _shown(room),
        "text",
        id="room-address",
        placeholder="such as 192.168.1.20",
        inputMode="url",
        autoComplete="off",
        spellCheck=False,
    )
    row = html.Div([box, button("Use it", id="room-use")], className="copy-row")
    labelled = field("Address in the room", "room-address", row, "address")
    return html.Div([labelled, room_note("field"), dcc.Store("room-url")], className="stack")


def room_note(place: str) -> Component:
    """Says so if nobody else can open the links. `place` tells a page's notes apart."""
    return html.Div(_advice(room_address()), id={"room-note": place}, className="contents")


def _shown(room: RoomAddress) -> str:
    return "" if is_local(urlsplit(room.url).hostname or "") else room.url.removesuffix("/")


def _advice(room: RoomAddress) -> Component | None:
    words, colon, command = room.advice.rpartition(": ")
    parts: list[Any] = [words + colon, html.Code(command)]
    return html.P(parts, className="aside-note") if room.advice else None


def register(app: Dash) -> None:
    follow_store(app, "room-url", on_arrival=False)

    @app.callback(
        Output("room-url", "data"),
        Output("room-address", "value"),
        Output({"room-note": ALL}, "children"),
        Input("room-address", "n_submit"),
        Input("room-use", "n_clicks"),
        State("room-address", "value"),
        prevent_initial_call=True,
    )
    def correct(_entered: int, _pressed: int, typed: str | None) -> tuple[str, str, list[Any]]:
        room = correct_address(typed or "")
        tell("problem")
        return room.url, _shown(room), [_advice(room)] * len(ctx.outputs_list[2])
