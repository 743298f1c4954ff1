"""Rooms, in which viewers follow a presenter's round.

A room's name is the hash of a secret that stays in the presenter's tab, so only that tab can
drive it. Its state is sent again every two seconds, so the shared cache may hold it.
"""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Literal

from flask import Flask, Response, abort, jsonify, request
from pydantic import Field

from engine.inputs import Input, InputError, validated
from engine.runs.links import read_link, write_link

from ..server.context import cache, service

KEPT_SECONDS = 90  # a browser slows a hidden tab's timers to one a minute


class Lead(Input):
    """Where the presenter is. No link means that they have stopped leading."""

    secret: Annotated[str, Field(min_length=32, max_length=64)]
    link: str | None = None
    index: Annotated[int, Field(ge=0, le=10_000)] = 0
    view: Annotated[str, Field(max_length=40)] = ""
    mode: Literal["playing", "paused", "stopped"] = "paused"


def _is_result_of(spec_key: str, key: str) -> bool:
    """A result's key begins with its spec's, unless an earlier release keyed specs otherwise."""
    if key.startswith(spec_key):
        return True
    return (spec := service().spec(key)) is not None and spec.key == spec_key


def add_room_routes(server: Flask, paths: Mapping[str, str]) -> None:
    """`paths` gives the page of each kind of run."""

    @server.post("/api/rooms")
    def lead_room() -> Response:
        try:
            lead: Lead = validated(Lead, request.get_json())
            spec = read_link(lead.link, service().game) if lead.link else None
        except InputError as error:
            abort(400, str(error))
        room = hashlib.sha256(lead.secret.encode()).hexdigest()[:20]
        if spec is None or spec.kind not in paths:
            cache().delete(f"room/{room}")
        else:
            run = {"key": spec.key, "page": paths[spec.kind][1:], "link": write_link(spec)}
            place = lead.model_dump(include={"index", "view", "mode"})
            cache().set(f"room/{room}", run | place, timeout=KEPT_SECONDS)
        return jsonify(room=room)

    @server.get("/api/rooms/<room>")
    def follow_room(room: str) -> Response:
        """A link can be long, so it is left out for a viewer who already has that run."""
        place = cache().get(f"room/{room}")
        if place and _is_result_of(place["key"], request.args.get("have", "")):
            place = place | {"link": None}
        response = jsonify(place)
        response.cache_control.no_store = True
        return response
