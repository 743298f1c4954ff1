"""The reference solver as a run: one frame a step, resumable between steps."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..games.build import build_game
from ..solver.solution import Player, Solution
from ..solver.solver import begin, improve
from ..solver.strategy import Strategy
from ..solver.words import describe
from .frames import Arrays, Frame, Slice
from .spec import SolveSpec

_PARTS = ("atoms", "weights", "edges", "masses")


def advance(spec: SolveSpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    """Take steps for about `seconds`, and at least one."""
    game = build_game(spec.game)
    started = time.perf_counter()
    solution = begin(game) if checkpoint is None else _restore(checkpoint)
    frames: list[Frame] = []
    while not solution.finished and (not frames or time.perf_counter() - started < seconds):
        solution = improve(game, solution)
        frames.append(frame_of(solution))
    saved = None if solution.finished else _save(solution)
    return Slice(frames, saved, solution.progress, time.perf_counter() - started)


def result(spec: SolveSpec, frames: Sequence[Frame], seconds: float) -> dict[str, Any]:
    """Return the object that `regretlab solve --json` prints."""
    last = frames[-1]
    x, y = strategies(last.arrays)
    return {
        "seconds": seconds,
        "steps": last.numbers["round"],
        **{key: value for key, value in last.numbers.items() if key != "round"},
        "x": _as_json(x, spec.game.domain_x),
        "y": _as_json(y, spec.game.domain_y),
    }


def strategies(arrays: Arrays) -> tuple[Strategy, Strategy]:
    """Return both players' strategies from the arrays of a frame."""
    x, y = (
        Strategy(
            **{part: arrays[f"{name}_{part}"] for part in _PARTS},
            grain=int(arrays[f"{name}_grain"]),
            heaviest=float(arrays[f"{name}_heaviest"]),
        )
        for name in "xy"
    )
    return x, y


def _as_json(strategy: Strategy, domain: Domain) -> dict[str, Any]:
    data = {
        "shape": strategy.shape,
        "words": describe(domain, strategy),
        "points": strategy.mixture.points.tolist(),
        "weights": strategy.mixture.weights.tolist(),
    }
    if strategy.shape != "density":
        return data
    return data | {
        "atoms": {"points": strategy.atoms.tolist(), "weights": strategy.weights.tolist()},
        "density": {"edges": strategy.edges.tolist(), "masses": strategy.masses.tolist()},
    }


def frame_of(solution: Solution) -> Frame:
    numbers = {
        "round": solution.step,
        "mesh": [len(player.actions) for player in solution.players],
        "value_lower": solution.lower,
        "value_upper": solution.upper,
        "gap": solution.gap,
        "proved": solution.proved,
        "converged": solution.converged,
    }
    return Frame(numbers, _strategy_arrays(solution))


def _strategy_arrays(solution: Solution) -> Arrays:
    return {
        f"{name}_{part}": np.asarray(getattr(player.strategy, part))
        for name, player in zip("xy", solution.players, strict=True)
        for part in (*_PARTS, "grain", "heaviest")
    }


def _save(solution: Solution) -> Arrays:
    kept = ("proved", "step", "work", "methods")
    arrays = {name: np.array(getattr(solution, name)) for name in kept}
    for name, player in zip("xy", solution.players, strict=True):
        for part in ("actions", "attained", "conceded"):
            arrays[f"{name}_{part}"] = np.asarray(getattr(player, part))
    return arrays | _strategy_arrays(solution)


def _restore(arrays: Arrays) -> Solution:
    x, y = (
        Player(
            arrays[f"{name}_actions"],
            strategy,
            float(arrays[f"{name}_attained"]),
            float(arrays[f"{name}_conceded"]),
        )
        for name, strategy in zip("xy", strategies(arrays), strict=True)
    )
    step, work, methods = int(arrays["step"]), float(arrays["work"]), arrays["methods"].tolist()
    return Solution((x, y), bool(arrays["proved"]), step, work, tuple(methods))
