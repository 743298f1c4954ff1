"""The reference solver as a run: one frame a step, resumable between steps."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..games.build import build_game
from ..solver.solver import Roster, Solution, begin, improve
from ..types import Mixture
from .frames import Arrays, Frame, Slice
from .spec import SolveSpec


def advance(spec: SolveSpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    """Take steps for about `seconds`, and at least one."""
    game = build_game(spec.game)
    started = time.perf_counter()
    solution = begin(game) if checkpoint is None else _restore(checkpoint)
    frames: list[Frame] = []
    while not solution.finished and (not frames or time.perf_counter() - started < seconds):
        solution = improve(game, solution)
        frames.append(_frame(solution))
    saved = None if solution.finished else _save(solution)
    return Slice(frames, saved, solution.progress, time.perf_counter() - started)


def result(spec: SolveSpec, frames: Sequence[Frame], seconds: float) -> dict[str, Any]:
    """Return the object that `regretlab solve --json` prints."""
    last = frames[-1]
    return {
        "seconds": seconds,
        "steps": last.numbers["round"],
        **{key: value for key, value in last.numbers.items() if key != "round"},
        **{
            name: {part: last.arrays[f"{name}_{part}"].tolist() for part in ("points", "weights")}
            for name in "xy"
        },
    }


def _frame(solution: Solution) -> Frame:
    numbers = {
        "round": solution.step,
        "mesh": [len(player.actions) for player in solution.players],
        "value_lower": solution.lower,
        "value_upper": solution.upper,
        "gap": solution.gap,
        "converged": solution.converged,
    }
    return Frame(numbers, _mixtures(solution))


def _mixtures(solution: Solution) -> Arrays:
    x, y = solution.x, solution.y
    return {
        "x_points": x.points,
        "x_weights": x.weights,
        "y_points": y.points,
        "y_weights": y.weights,
    }


def _save(solution: Solution) -> Arrays:
    arrays = {name: np.array(getattr(solution, name)) for name in ("step", "work", "exhausted")}
    for name, player in zip("xy", solution.players, strict=True):
        for part in ("actions", "basis", "idle", "conceded"):
            arrays[f"{name}_{part}"] = np.asarray(getattr(player, part))
    return arrays | _mixtures(solution)


def _restore(arrays: Arrays) -> Solution:
    x, y = (
        Roster(
            arrays[f"{name}_actions"],
            arrays[f"{name}_basis"],
            arrays[f"{name}_idle"],
            Mixture(arrays[f"{name}_points"], arrays[f"{name}_weights"]),
            float(arrays[f"{name}_conceded"]),
        )
        for name in "xy"
    )
    return Solution((x, y), int(arrays["step"]), float(arrays["work"]), bool(arrays["exhausted"]))
