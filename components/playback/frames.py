"""The Dash callback that streams frames."""

import threading
import time
from collections.abc import Mapping
from functools import partial
from typing import Annotated

from dash import Dash
from pydantic import Field

from engine.inputs import Input
from engine.runs.store import Status

from ..controls.questions import Data, Name, answer
from ..server.bulk import bulk
from ..server.context import service, visitor
from .painting import painted
from .scenes import Scene

MOST_FRAMES = 20  # in one reply
LONGEST_WAIT, LOOK_SECONDS = 0.5, 0.004
_waiting = threading.Lock()
_UNKNOWN = {
    "state": "failed",
    "frames": 0,
    "error": "This server no longer has the run. Press Run to compute it again.",
}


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
        paint = partial(painted, scenes, wish.key, wish.view, indices)
        return {
            "job": {
                "state": status.state,
                "frames": status.frames,
                "error": status.error,
                "field": status.error_field,
            },
            "frames": bulk(f"{wish.key}/{wish.view}/{list(indices)}", paint) if indices else None,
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
