"""Any run as a series of slices: pure functions from a checkpoint to frames and a checkpoint."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from ..games.catalogue import find_game
from ..learners.base import compiled
from ..learners.registry import LEARNERS
from ..types import Arrays
from .frames import Frame, Slice
from .sources import RESULT_VERSION
from .spec import CompareSpec, PlaySpec, RunSpec, SolveSpec

SLICE_SECONDS = 0.25
Progress = Callable[[float], None]  # is told the share that has been computed


def _runner(spec: RunSpec) -> ModuleType:
    """Return the module named after the spec's kind. A run pays for no other kind's imports."""
    return import_module(f"{__package__}.{spec.kind}")


def advance(spec: RunSpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    """Work for about `seconds`, and always a little. Frames do not depend on the slicing."""
    piece: Slice = _runner(spec).advance(spec, checkpoint, seconds)
    return piece


def summary(spec: RunSpec, frames: list[Frame], seconds: float) -> dict[str, Any]:
    """Summarise a run as JSON. Middle frames need no arrays."""
    return dict(_runner(spec).result(spec, frames, seconds))


def result(spec: RunSpec, frames: list[Frame], seconds: float) -> dict[str, Any]:
    """Return a run's `summary` with its spec, so that it can be opened again."""
    numbers = summary(spec, frames, seconds)
    return {"version": RESULT_VERSION, **numbers, "spec": spec.model_dump(mode="json")}


def complete(spec: RunSpec, on_progress: Progress = lambda share: None) -> dict[str, Any]:
    """Compute a whole run in this process, and return its `result`."""
    return result(spec, *to_the_end(partial(advance, spec), on_progress))


def to_the_end(
    work: Callable[[Arrays | None, float], Slice], on_progress: Progress
) -> tuple[list[Frame], float]:
    """Return a whole run's frames, of which the first and last have arrays, and its seconds."""
    frames: list[Frame] = []
    checkpoint, seconds = None, 0.0
    while True:
        piece = work(checkpoint, SLICE_SECONDS)
        frames += piece.frames
        frames[1:-1] = [Frame(frame.numbers) for frame in frames[1:-1]]
        checkpoint, seconds = piece.checkpoint, seconds + piece.seconds
        on_progress(piece.progress)
        if checkpoint is None:
            return frames, seconds


def warm_up(everything: bool = False) -> None:
    """Load, or compile, the kernels of a default run, or of every run."""
    specs: list[RunSpec] = [PlaySpec(game=find_game(name), rounds=101) for name in ("g2", "g3")]
    if everything:
        for learner in LEARNERS:
            for form in filter(None, (learner, learner.on_finite)):
                compiled(form.step)
        specs.append(PlaySpec(game=find_game("g2"), rounds=1, learner_x="gp"))
        specs += [SolveSpec(game=game) for game in map(find_game, ("g2", "g3"))]
        specs += [CompareSpec(scenario=name, rounds=2) for name in ("quadratics", "random-signs")]
    for spec in specs:
        advance(spec, None, float("inf"))
