"""The charts of a stored run's frames. Each is painted once, however many people watch."""

import json
import logging
from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Any

from engine.inputs import InputError

from ..charts.theme import Chart
from ..server.context import cached, service
from .patches import patch
from .scenes import Moment, Scene

_compact = partial(json.dumps, separators=(",", ":"), allow_nan=False, ensure_ascii=False)

log = logging.getLogger("regretlab.server")


def first_frame(scene: Scene, key: str) -> str | None:
    """Return the reply that a run opens with, if it is ready, to save the page a request."""
    try:
        return painted({scene.kind: scene}, key, scene.views[0].name, range(1))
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


def painted(scenes: Mapping[str, Scene], key: str, view: str, indices: range) -> str | None:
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
