"""Jobs about the game on screen, which a script polls: the reference solution, and a score."""

from collections.abc import Callable

from engine.games.files import RULES, GameFile
from engine.inputs import Input, InputError, validated
from engine.runs.spec import PlaySpec, RunSpec

from ..controls.questions import Data
from ..server.context import cached, service, visitor

Paint = Callable[[str, int, bool], Data | None]


class Question(Input):
    run: str  # the key of the run on screen
    viewer: str
    key: str | None = None  # of the job, once it has been started


def follow(question: Question, start: Callable[[GameFile], RunSpec], paint: Paint) -> Data:
    """Start the job if need be, and answer with `paint(key, frame, finished)` of its last frame."""
    key = question.key or service().submit(start(_rules(question.run)), visitor(), listed=False)
    service().watch(key, question.viewer, visitor())
    status = service().status(key)
    if status is None or status.state == "failed":
        raise InputError(status.error if status else "This server no longer has the job.")
    step = key, status.frames - 1, status.state == "finished"
    name = "/".join(map(str, (paint.__name__, *step)))
    return {"key": key} | ((status.frames and cached(name, lambda: paint(*step))) or {})


def _rules(run: str) -> GameFile:
    """Leave the title and the story out, so that every copy of a game shares one job."""
    spec = service().spec(run)
    if not isinstance(spec, PlaySpec):
        raise InputError("This server no longer has the run on screen. Press Run first.")
    return validated(GameFile, spec.game.model_dump(include={*RULES, "actions_x", "actions_y"}))
