"""Rooms, in which viewers follow a presenter's round.

A room's name is the hash of a secret that stays in the presenter's tab, so only that tab can
drive it. Its state is a file that all web workers see, and is sent again every two seconds.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from flask import Flask, Response, abort, jsonify, request
from flask_caching.backends import FileSystemCache
from pydantic import Field

from engine.inputs import Input, InputError, validated
from engine.runs.links import read_link, write_link
from engine.runs.store import result_key

from ..pages.base import Page

MOST_ROOMS = 500
KEPT_SECONDS = 90  # a browser slows a hidden tab's timers to one a minute


class Lead(Input):
    """Where the presenter is. No link means that they have stopped leading."""

    secret: Annotated[str, Field(min_length=32, max_length=64)]
    link: str | None = None
    index: Annotated[int, Field(ge=0, le=10_000)] = 0
    view: Annotated[str, Field(max_length=40)] = ""
    mode: Literal["playing", "paused", "stopped"] = "paused"


def add_room_routes(server: Flask, pages: Sequence[Page], folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    rooms = FileSystemCache(str(folder), threshold=MOST_ROOMS, default_timeout=KEPT_SECONDS)
    paths = {page.scene.kind: page.path.lstrip("/") for page in pages if page.scene}

    @server.post("/api/rooms")
    def lead_room() -> Response:
        try:
            lead: Lead = validated(Lead, request.get_json())
            spec = read_link(lead.link) if lead.link else None
        except InputError as error:
            abort(400, str(error))
        room = hashlib.sha256(lead.secret.encode()).hexdigest()[:20]
        if spec is None or spec.kind not in paths:
            rooms.delete(room)
        else:
            run = {"key": result_key(spec), "page": paths[spec.kind], "link": write_link(spec)}
            place = lead.model_dump(include={"index", "view", "mode"})
            rooms.set(room, run | place)
        return jsonify(room=room)

    @server.get("/api/rooms/<room>")
    def follow_room(room: str) -> Response:
        """A link can be long, so it is left out for a viewer who already has that run."""
        place = rooms.get(room)
        if place and request.args.get("have", "").startswith(place["key"]):
            place = place | {"link": None}
        response = jsonify(place)
        response.cache_control.no_store = True
        return response
