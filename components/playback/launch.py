"""From a spec to the two stores that a playback page listens to: "run" and "problem"."""

import secrets
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

from dash import Output, no_update

from engine.inputs import InputError
from engine.runs.links import link_fields, read_link, write_link
from engine.runs.lists import saved_key
from engine.runs.store import result_key
from engine.timeline import frame_rounds

from ..server.context import service, visitor
from .naming import title_of
from .scenes import Scene

Data = dict[str, Any]
# The outputs of any callback that returns `launch(...)`.
LAUNCHED = (
    Output("run", "data", allow_duplicate=True),
    Output("problem", "data", allow_duplicate=True),
)


@dataclass(frozen=True, slots=True)
class Opening:
    """What a page shows on arrival. `spec` fills its fields."""

    spec: Any
    run: Data | None
    problem: Data | None


def launch(
    scene: Scene, read: Callable[[], Any], start_round: int = 1, listed: bool = True
) -> tuple[Any, Data | None]:
    """Start the run that `read` returns. If it is refused, the run on screen stays."""
    try:
        return _submit(scene, read(), start_round, listed), None
    except InputError as error:
        return no_update, problem_of(error)


def open_address(scene: Scene, address: str, default: Any) -> Opening:
    """Start the run that an address holds, or the default if it holds none or is damaged."""
    problem = None
    try:
        if link_fields(address):
            spec = read_link(address)
            if spec.kind != scene.kind:
                raise InputError(f"It holds a '{spec.kind}' run, which belongs on another page.")
            embedded = "embed" in parse_qs(urlsplit(address).query)
            run = _submit(scene, spec, listed=not embedded)
            return Opening(spec, run | {"arrival": True}, None)
    except InputError as error:
        message = f"The link could not be opened, so this is the usual first run. {error}"
        problem = {"field": "", "message": message}
    try:
        run = _submit(scene, default, listed=False)
    except InputError as error:
        return Opening(default, None, problem_of(error))
    # A substitute leaves the address as it is, so that the person can mend it.
    return Opening(default, run | {"arrival": not problem, "substitute": bool(problem)}, problem)


def problem_of(error: InputError) -> Data:
    return {"field": error.field, "message": str(error), "span": error.span} | _fresh()


def _submit(scene: Scene, spec: Any, start_round: int = 1, listed: bool = True) -> Data:
    saved = saved_key(service().database, visitor(), spec)
    if rounds := _rounds_as_saved(saved, spec):
        title = title_of(spec)
    else:
        title, rounds = scene.prepare(spec), frame_rounds(spec.rounds)
    return {
        "key": service().submit(spec, visitor(), listed=listed),
        "kind": spec.kind,
        "link": write_link(spec),
        "title": title,
        "saved": bool(saved),
        "views": [view.name for view in scene.views],
        "rounds": rounds,
        "start": bisect_left(rounds, start_round),
    } | _fresh()


def _rounds_as_saved(key: str | None, spec: Any) -> list[int]:
    """Another release's saved result has its own frames, and is past this release's checks."""
    status = key and key != result_key(spec) and service().status(key)
    if not key or not status or status.state != "finished":
        return []
    return [numbers["round"] for numbers in service().numbers(key, status.frames)]


def _fresh() -> Data:
    """Dash drops an output that has not changed, and a second press of Run must be heard too."""
    return {"press": secrets.token_hex(4)}
