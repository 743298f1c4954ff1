"""Self-play as a run: slices, frames and the final result."""

import time
from typing import Any

import numpy as np

from ..games.build import build_game
from ..learners.registry import find_learner
from ..self_play.run import SelfPlay
from ..self_play.standing import Snapshot, Standing
from ..types import Arrays
from .frames import Frame, Slice
from .spec import PlaySpec

_MEASURES = ("round", "value_lower", "value_upper", "gap", "payoff", "regret_x", "regret_y")
_ACTIONS = ("played", "drawn", "best")


def start(spec: PlaySpec) -> SelfPlay:
    return SelfPlay(
        build_game(spec.game),
        (find_learner(spec.learner_x), find_learner(spec.learner_y)),
        (spec.rate_x, spec.rate_y),
        seed=spec.seed,
        expected=spec.feedback == "expected",
        mesh=spec.mesh,
    )


def advance(spec: PlaySpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    loop = start(spec)
    started = time.perf_counter()
    if checkpoint is not None:
        loop.restore(checkpoint)
    camera, frames = _Camera(loop), []
    for snapshot in loop.legs(spec.rounds):
        if snapshot:
            frames.append(camera.frame(snapshot))
        if time.perf_counter() - started >= seconds:
            break
    checkpoint = None if loop.t == spec.rounds else loop.checkpoint()
    return Slice(frames, checkpoint, loop.t / spec.rounds, time.perf_counter() - started)


class _Camera:
    """Turns snapshots into frames. Only the first holds the mesh, which is most of the bulk."""

    def __init__(self, loop: SelfPlay):
        self._game = loop.game
        self._contestants = {"x": loop.x, "y": loop.y}
        self._bounds = {name: each.bound() for name, each in self._contestants.items()}

    def frame(self, snapshot: Snapshot) -> Frame:
        t, spread = snapshot.round, self._game.spread
        numbers: dict[str, Any] = {name: getattr(snapshot, name) for name in _MEASURES}
        arrays: Arrays = {}
        for name, contestant in self._contestants.items():
            bound, standing = self._bounds[name], getattr(snapshot, name)
            numbers[f"bound_{name}"] = None if bound is None else float(bound(t)) * spread
            numbers[f"rate_{name}"] = float(contestant.schedule(t)) / spread
            arrays |= {f"{name}_{key}": array for key, array in _arrays(standing, t == 1).items()}
        if t == 1:
            numbers["about"] = self._about()
        return Frame(numbers, arrays)

    def _about(self) -> dict[str, Any]:
        game = self._game
        about: dict[str, Any] = {"low": game.low, "high": game.high, "can_jump": game.can_jump}
        for name, bound in self._bounds.items():
            about[f"bound_{name}"] = bound and bound.about()
        return about


def _arrays(standing: Standing, first: bool) -> Arrays:
    # U_t/t is only drawn, so single precision will do once its offset and scale are set aside.
    least, greatest = standing.average_reward.min(), standing.average_reward.max()
    shape = (standing.average_reward - least) / (greatest - least or 1.0)
    arrays: Arrays = {
        "added": standing.points[standing.base :],
        "counts": standing.counts,
        "reward": shape.astype(np.float32),
        "reward_range": np.array([least, greatest]),
        "masses": standing.masses.astype(np.float32),
        "actions": np.array([getattr(standing, action) for action in _ACTIONS]),
    }
    if first:
        arrays |= {"mesh": standing.points[: standing.base], "weights": standing.weights}
    return arrays


def players(first: Frame, frame: Frame) -> tuple[Standing, Standing]:
    """Read both players from a frame, given the run's first frame."""

    def standing(name: str) -> Standing:
        held = {key[2:]: array for key, array in frame.arrays.items() if key[0] == name}
        least, greatest = held["reward_range"]
        return Standing(
            points=np.vstack([first.arrays[f"{name}_mesh"], held["added"]]),
            weights=first.arrays[f"{name}_weights"],
            counts=held["counts"],
            average_reward=least + (greatest - least) * held["reward"].astype(float),
            masses=held["masses"].astype(float),
            **dict(zip(_ACTIONS, held["actions"], strict=True)),
        )

    return standing("x"), standing("y")


def result(spec: PlaySpec, frames: list[Frame], seconds: float) -> dict[str, Any]:
    last, standings = frames[-1].numbers, players(frames[0], frames[-1])
    about = frames[0].numbers["about"]
    summary = {
        "rounds": last["round"],
        "seconds": seconds,
        "mesh": [len(standing.points) for standing in standings],
        "range": about["high"] - about["low"],
        **{name: last[name] for name in ("value_lower", "value_upper", "gap", "payoff")},
    }
    for name, standing in zip("xy", standings, strict=True):
        summary[name] = {
            "points": standing.mixture.points.tolist(),
            "weights": standing.mixture.weights.tolist(),
            "regret": last[f"regret_{name}"],
            "bound": last[f"bound_{name}"],
        }
    return summary
