"""Starting a run: from an address, or from the draft that a page's form holds."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from dash import Dash
from dash.development.base_component import Component

from engine.inputs import Input, InputError, count_between, validated
from engine.runs.links import link_fields, write_link
from engine.runs.lists import saved_key, saved_name
from engine.runs.store import result_key
from engine.timeline import frame_rounds

from ..controls.questions import Data, Name, answer, opening, problem_of
from ..server.context import cached, service, settings, visitor
from ..sharing.short_links import read_address
from .naming import figures_of, subtitle_of, title_of
from .painting import first_frame
from .scenes import Scene


@dataclass(frozen=True, slots=True)
class Opening:
    """What a page shows on arrival."""

    scene: Scene
    spec: Any
    run: Data | None
    problem: Data | None

    def store(self, **more: Any) -> Component:
        """Hand it to the page's scripts, with any `more` that they need."""
        run = {"run": self.run, "first": self.run and first_frame(self.scene, self.run["key"])}
        draft = self.scene.write_draft(self.spec)
        return opening(kind=self.scene.kind, draft=draft, problem=self.problem, **run, **more)


class Request(Input):
    kind: str
    draft: Data
    listed: bool = True
    # The run on screen, if the draft is still its own. A link may hold more than the form shows.
    unchanged: Name = ""


def register(app: Dash, scenes: Mapping[str, Scene]) -> None:
    @answer(app, "launch", Request)
    def launch(request: Request) -> Data:
        if (scene := scenes.get(request.kind)) is None:
            raise InputError("This page cannot play that kind of run.")
        spec = service().spec(request.unchanged)
        if spec is None or spec.kind != scene.kind:
            with _server_limits(request.draft):
                spec = scene.read_draft(request.draft)
        return _submit(scene, spec, request.listed)


def open_address(scene: Scene, address: str, default: Any) -> Opening:
    """Start the run that an address holds, or the default if it holds none or is damaged."""
    problem = None
    try:
        if fields := link_fields(address):
            with _server_limits(fields):
                spec = read_address(address)
            if spec.kind != scene.kind:
                raise InputError(f"It holds a '{spec.kind}' run, which belongs on another page.")
            # What a course page or a presenter shows is not the visitor's own run.
            shown = parse_qs(urlsplit(address).query).keys() & {"embed", "follow"}
            return Opening(scene, spec, _submit(scene, spec, listed=not shown), None)
    except InputError as error:
        message = f"The link could not be opened, so this is the usual first run. {error}"
        problem = {"field": "", "message": message}
    try:
        return Opening(scene, default, _submit(scene, default, listed=False), problem)
    except InputError as error:
        return Opening(scene, default, None, problem_of(error))


@contextmanager
def _server_limits(typed: Mapping[str, Any]) -> Iterator[None]:
    """A spec's own limits are wider than a server's, and a refusal must name those that bind."""
    try:
        yield
    except InputError as error:
        limit = {
            "rounds": count_between("Rounds", 1, settings().max_rounds),
            "mesh": count_between("The mesh", 2, settings().max_mesh),
        }.get(error.field)
        try:
            if limit and error.field in typed:
                validated(Annotated[int, limit], typed[error.field])
        except InputError as binding:
            raise InputError(str(binding), error.field) from None
        raise


def _submit(scene: Scene, spec: Any, listed: bool) -> Data:
    """Return the `Run` of assets/js/shell/types.d.ts."""
    saved = saved_key(service().database, visitor(), spec)
    if rounds := _rounds_as_saved(saved, spec):
        shared = _described(scene, spec, title_of(spec), rounds)
    else:
        shared = cached(
            f"run/{spec.key}",
            lambda: _described(scene, spec, scene.prepare(spec), frame_rounds(spec.rounds)),
        )
    return shared | {
        "key": service().submit(spec, visitor(), listed=listed),
        "name": saved and saved_name(service().database, visitor(), saved),
        "saved": bool(saved),
    }


def _described(scene: Scene, spec: Any, title: str, rounds: list[int]) -> Data:
    """Return the part of a `Run` that is the same for every visitor."""
    return {
        "kind": spec.kind,
        "link": write_link(spec),
        "title": title,
        "subtitle": " · ".join(filter(None, [figures_of(spec), subtitle_of(spec)])),
        "facts": scene.facts(spec),
        "views": [view.name for view in scene.views],
        "rounds": rounds,
    }


def _rounds_as_saved(key: str | None, spec: Any) -> list[int]:
    """Another release's saved result has its own frames, and is past this release's checks."""
    status = key and key != result_key(spec) and service().status(key)
    if not key or not status or status.state != "finished":
        return []
    return [numbers["round"] for numbers in service().numbers(key, status.frames)]
