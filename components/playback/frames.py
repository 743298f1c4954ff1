"""The Dash callback that streams frames. Each is painted once, however many people watch."""

import json
import logging
import threading
import time
from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Annotated, Any

from dash import Dash
from pydantic import Field

from engine.inputs import Input, InputError
from engine.runs.store import Status

from ..charts.theme import Chart
from ..controls.questions import Data, answer
from ..server.context import cached, service, visitor
from .patches import patch
from .scenes import Moment, Scene

MOST_FRAMES = 20  # in one reply
LONGEST_WAIT, LOOK_SECONDS = 0.5, 0.004
_waiting = threading.Lock()
_UNKNOWN = {
    "state": "failed",
    "frames": 0,
    "error": "This server no longer has the run. Press Run to compute it again.",
}
_compact = partial(json.dumps, separators=(",", ":"), allow_nan=False, ensure_ascii=False)

log = logging.getLogger("regretlab.server")

Name = Annotated[str, Field(max_length=100)]


class Claim(Input):
    """A viewer's interest in a job."""

    key: Name
    viewer: Name


class Wish(Claim):
    view: Name
    first: Annotated[int, Field(ge=0)]
    stride: Annotated[int, Field(ge=1)] = 1
    count: Annotated[int, Field(ge=1, le=MOST_FRAMES)] = 1


def register(app: Dash, scenes: Mapping[str, Scene]) -> None:
    @answer(app, "frames", Wish)
    def send_frames(wish: Wish) -> Data:
        """Answer with the job's state, and those of the frames that have been computed."""
        service().watch(wish.key, wish.viewer, visitor())
        if (status := _status_soon(wish)) is None:
            return {"job": _UNKNOWN}
        indices = range(wish.first, max(wish.first, status.frames), wish.stride)[: wish.count]
        return {
            "job": {
                "state": status.state,
                "frames": status.frames,
                "error": status.error,
                "field": status.error_field,
            },
            "frames": _reply(scenes, wish.key, wish.view, indices) if indices else None,
        }

    @answer(app, "release", Claim)
    def release(claim: Claim) -> None:
        service().release(claim.key, claim.viewer)


def _status_soon(wish: Wish) -> Status | None:
    """Wait a moment for a run's first frame, which spares the page a round of polls.

    Only one request waits at a time, so that a queue of runs cannot hold up the server's threads.
    """
    status = service().status(wish.key)
    if not _unstarted(status) or not _waiting.acquire(blocking=False):
        return status
    try:
        deadline = time.monotonic() + LONGEST_WAIT
        while _unstarted(status) and time.monotonic() < deadline:
            time.sleep(LOOK_SECONDS)
            status = service().status(wish.key)
        return status
    finally:
        _waiting.release()


def _unstarted(status: Status | None) -> bool:
    return status is not None and status.state in ("queued", "running") and not status.frames


def first_frame(scene: Scene, key: str) -> str | None:
    """Return the reply that a run opens with, if it is ready, to save the page a request."""
    try:
        return _reply({scene.kind: scene}, key, scene.views[0].name, range(1))
    except Exception:
        # The page still opens, and says what is wrong when it asks for the frame itself.
        log.exception("The first frame of run %s could not be painted", key)
        return None


def moment_of(key: str, index: int) -> Moment | None:
    """Return a stored run at one frame, or None if that frame is not there."""
    spec, first, frame = service().spec(key), service().frame(key, 0), service().frame(key, index)
    history = service().numbers(key, index + 1)
    if spec is None or first is None or frame is None or len(history) <= index:
        return None
    return Moment(spec, first, frame, history)


def encode(charts: list[Chart]) -> str:
    return _compact(
        [{part.name: getattr(one, part.name) for part in fields(one)} for one in charts]
    )


def _reply(scenes: Mapping[str, Scene], key: str, view: str, indices: range) -> str | None:
    """Return pairs of an index and a patch, as JSON. It is text, so Dash need not look inside."""
    name = f"frames/{key}/{view}/{indices[0]}/{indices[-1]}/{len(indices)}"
    return cached(name, partial(_patches, scenes, key, view, indices))


def _patches(scenes: Mapping[str, Scene], key: str, view: str, indices: range) -> str | None:
    patches: list[Any] = []
    before = None
    for index in indices:
        text = cached(f"frame/{key}/{index}/{view}", partial(_paint, scenes, key, index, view))
        if text is None:
            return None
        charts = json.loads(text)
        patches.append((index, patch(before, charts)))
        before = charts
    return _compact(patches)


def _paint(scenes: Mapping[str, Scene], key: str, index: int, name: str) -> str | None:
    moment = moment_of(key, index)
    if moment is None:
        return None
    scene = scenes.get(moment.spec.kind)
    views = {view.name: view for view in scene.views} if scene else {}
    name, *hidden = name.split("/")  # the places of hidden learners follow the view's name
    if name not in views or not all(place.isdecimal() for place in hidden):
        raise InputError("This run has no such view.")
    if hidden and scene and scene.charts_without:
        return encode(scene.charts_without(views[name], moment, set(map(int, hidden))))
    return encode(views[name].charts(moment))
