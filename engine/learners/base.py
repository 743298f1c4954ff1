"""What every loop may ask of a learner.

A learner is one compiled `step`. A loop seats it, and calls `step(seat, t, rate)` with t = 0 and
then whenever a block of rounds ends. Loops receive the step as a function pointer, so each loop is
compiled once for all learners, and Python can call the same step directly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from ..domains.base import Domain
from ..inputs import InputError
from ..kernels import njit
from ..schedules import Schedule, read_schedule
from ..types import Floats, Mesh


class Seat(NamedTuple):
    """All that a learner sees and keeps. Arrays are contiguous; `step` writes the last three."""

    nodes: Floats  # (n, d)
    weights: Floats  # (n,) the measure μ of each node
    total: Floats  # (n,) U_t
    reward: Floats  # (n,) u_t, the last round's reward
    gradient: Floats  # (d,) of u_t at the point played, if the learner `needs_gradient`
    memory: Floats  # whatever `Learner.memory` laid out
    masses: Floats  # (n,) the next strategy, summing to 1
    position: Floats  # (d,) the next action instead, if the learner `picks_point`


_VECTOR = types.float64[::1]
SEAT = types.NamedTuple([types.float64[:, ::1], *[_VECTOR] * 7], Seat)
STEP = types.void(SEAT, types.int64, types.float64)
Step = Callable[[Seat, int, float], None]


@dataclass(frozen=True, slots=True)
class Setting:
    """What a learner may know of its problem in advance.

    Rewards reach the learner divided by `unit`, and the constants describe those rewards.
    """

    domain: Domain
    spread: float  # r: bounds max u_t − min u_t
    magnitude: float  # M: bounds |u_t|
    lipschitz: float | None  # G = L: bounds the gradient; None if rewards can jump
    concavity: float | None = None  # H: 0 if just concave, None if not concave
    exp_concavity: float | None = None  # α, where known to be positive
    dual_norm: Callable[[float], float] | None = None  # q ↦ a bound on ‖u_t‖_q, if below M
    unit: float = 1.0
    steady: bool = False  # rewards are averages over an opponent's strategy, so they move slowly
    estimated: bool = False  # the constants were measured on samples, not derived


@cache
def compiled(step: Step) -> Any:
    """Compile a step when it is first used, so that start-up pays only for learners that play."""
    return njit(STEP, cache=True, nogil=True, error_model="numpy")(step)


def no_memory(setting: Setting) -> Floats:
    return np.zeros(0)


@dataclass(frozen=True, slots=True)
class Learner:
    """Maximises reward without knowing who produces it."""

    name: str  # as typed: "norm:1.5"
    title: str  # as shown: "1.5-norm dual averaging"
    step: Step  # a plain function in numba's subset of Python; call `compiled(step)`
    default_rate: Callable[[Setting], Schedule]
    paper_rate: Callable[[Setting], Schedule]
    memory: Callable[[Setting], Floats] = no_memory
    picks_point: bool = False
    needs_gradient: bool = False
    needs_convex: bool = False
    # True only if masses ∝ μ·exp(rate·total): then a loop may draw by rejection in long blocks.
    exponential: bool = False

    def check(self, domain: Domain) -> None:
        """Refuse a domain on which this learner is not defined."""
        if self.needs_convex and domain.constraints is None:
            raise InputError(
                f"{self.title} needs a convex domain, and this one is not convex. "
                "Dual averaging (entropy, ρ-norm, optimistic) and greedy work on any domain."
            )

    def schedule(self, rate: str, setting: Setting) -> Schedule:
        """Return the rate `default`, `paper` or `SCALE,EXPONENT`, for rewards in `setting.unit`."""
        if rate == "default":
            return self.default_rate(setting)
        if rate == "paper":
            return self.paper_rate(setting)
        return read_schedule(rate).times(setting.unit)

    def seat(self, mesh: Mesh, setting: Setting) -> Seat:
        """Return the state before the first step."""
        size, coordinates = mesh.points.shape
        return Seat(
            nodes=np.array(mesh.points, order="C"),
            weights=mesh.weights.copy(),
            total=np.zeros(size),
            reward=np.zeros(size),
            gradient=np.zeros(coordinates),
            memory=self.memory(setting),
            masses=np.zeros(size),
            position=np.zeros(coordinates),
        )
