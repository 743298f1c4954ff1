"""Rooms, in which viewers follow a presenter (assets/js/sharing/lead.js and follow.js).

A room's name is the hash of a secret that stays in the presenter's tab, so only that tab can
drive it. Its state is sent again and again, so the shared cache may hold it.
"""

import hashlib
import time
from collections.abc import Mapping
from typing import Annotated, Literal

from dash import Dash, html
from dash.development.base_component import Component
from pydantic import Field

from engine.inputs import Input

from ..controls.fields import button, marks
from ..controls.questions import Data, Name, answer
from ..server.context import cache, service
from .short_links import short_link

KEPT_SECONDS = 90  # a browser slows a hidden tab's timers to one a minute
AWAY_SECONDS = 6  # four missed heartbeats
# Followers ask five times a second, or less often if one process would get more polls than this.
POLLS_A_SECOND = 400
SHORTEST_REST, LONGEST_REST = 0.2, 3.0


class Place(Input):
    """What a presenter's screen shows."""

    key: Name
    wanted: Annotated[int, Field(ge=0, le=10_000)]
    mode: Literal["playing", "paused", "stopped"]
    view: Name
    speed: Annotated[float, Field(ge=0.1, le=100)]
    reference: bool


class Lead(Input):
    secret: Annotated[str, Field(min_length=32, max_length=64)]
    # When the tab began to lead. A duplicated tab has the same secret, and the later one wins.
    since: float
    place: Place | None  # None ends the lead


class Follow(Input):
    room: Name
    key: Name = ""  # of the run on the viewer's screen
    viewer: Name = ""


class Pace:
    """Counts the followers, of any room, whom this process has heard from lately."""

    def __init__(self) -> None:
        self._since = time.monotonic()
        self._earlier: set[str] = set()
        self._latest: set[str] = set()

    def rest(self, viewer: str) -> int:
        """Return the milliseconds after which a follower should ask again."""
        if (passed := time.monotonic() - self._since) > LONGEST_REST:
            self._earlier = self._latest if passed < 2 * LONGEST_REST else set()
            self._since, self._latest = time.monotonic(), set()
        self._latest.add(viewer)
        seconds = max(len(self._earlier), len(self._latest)) / POLLS_A_SECOND
        return round(1000 * min(max(seconds, SHORTEST_REST), LONGEST_REST))


def room_bars() -> list[Component]:
    """They stand outside the page, so that neither role is ever out of sight."""
    leading = [html.Strong("You are leading."), lead_switch()]
    following = [
        button("Follow the presenter", "follow", id="follow", role="switch"),
        html.Span(id="follow-note", className="hint", **marks(aria_live="polite")),
    ]
    return [
        html.Aside(leading, id="leading", hidden=True, **marks(aria_label="Leading")),
        html.Aside(following, id="following", hidden=True, **marks(aria_label="Following")),
    ]


def lead_switch() -> Component:
    return button("Viewers follow my screen", "lead", role="switch", **marks(aria_checked="false"))


def _spec_key(key: str) -> str | None:
    spec = service().spec(key)
    return spec.key if spec else None


def register(app: Dash, paths: Mapping[str, str]) -> None:
    """`paths` gives the page of each kind of run."""
    pace = Pace()

    @answer(app, "lead", Lead)
    def lead(sent: Lead) -> str | None:
        """Answer with the room's name, or with None if this tab does not lead it."""
        name = hashlib.sha256(sent.secret.encode()).hexdigest()[:12]
        if (cache().get(f"room/{name}") or {}).get("since", 0) > sent.since:
            return None
        room: Data = {"since": sent.since, "heard": time.time()}
        spec = service().spec(sent.place.key) if sent.place else None
        if sent.place and spec and spec.kind in paths:
            address = f"{paths[spec.kind][1:]}?{short_link(sent.place.key)}"
            room |= {"place": sent.place.model_dump(), "address": address}
        cache().set(f"room/{name}", room, timeout=KEPT_SECONDS)
        return name if sent.place else None

    @answer(app, "follow", Follow)
    def follow(sent: Follow) -> Data:
        """Answer with the presenter's place, and its address if the viewer has another run."""
        room, rest = cache().get(f"room/{sent.room}") or {}, pace.rest(sent.viewer)
        if "place" not in room:
            return {"away": True, "rest": rest}
        key = room["place"]["key"]
        # A run that was saved with an earlier release has a key of its own.
        there = sent.key == key or _spec_key(sent.key) == _spec_key(key)
        return {
            "place": room["place"],
            "address": None if there else room["address"],
            "away": time.time() - room["heard"] > AWAY_SECONDS,
            "rest": rest,
        }
