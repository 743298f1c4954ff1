"""What every loop may ask of a learner.

A learner is one `step`, and what it declares about that step. A loop seats it, and calls
`step(seat, t, rate)` with t = 0 and then after each round t. Loops receive a compiled step as a
function pointer, so each loop is compiled once for all learners. A step that numba cannot compile
is called from the same loop, run as plain Python.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.types import CompileResultWAP

from ..arrays import on_cache_line
from ..domains.base import Domain
from ..inputs import InputError
from ..kernels import njit
from ..schedules import Schedule, read_schedule
from ..types import Floats, Mesh
from .bounds import Bound
from .setting import Setting


class Seat(NamedTuple):
    """All that a learner sees and keeps. `step` writes into the last four, in place."""

    nodes: Floats  # (n, d)
    weights: Floats  # (n,) the measure μ of each node
    total: Floats  # (n,) U_t
    reward: Floats  # (n,) u_t, the last round's reward
    gradient: Floats  # (d,) of u_t at the point played, if the learner `needs_gradient`
    memory: Floats  # whatever `Learner.memory` laid out
    masses: Floats  # (n,) the last strategy, to be replaced by the next, which sums to 1
    position: Floats  # (d,) the last action and the next instead, if the learner `picks_point`
    state: Floats  # (`Learner.node_state`, n), from zero. A new node copies its nearest one's

    def aligned(self) -> "Seat":
        """Return a copy whose arrays each begin on a cache line."""
        return Seat(*map(on_cache_line, self))


_VECTOR, _TABLE = types.float64[::1], types.float64[:, ::1]
SEAT = types.NamedTuple([_TABLE, *[_VECTOR] * 7, _TABLE], Seat)
STEP = types.void(SEAT, types.int64, types.float64)
Step = Callable[[Seat, int, float], None]


class Dependence(IntEnum):
    """What a learner's next strategy depends on, beside the round and the rate."""

    TOTAL = 0  # U_t alone
    TOTAL_AND_LAST = 1  # U_t and u_t
    HISTORY = 2  # anything that it has seen or kept


class NearGibbs(NamedTuple):
    """Says that a strategy is at least G/(1 + odds) at every node, where G ∝ μ·exp(η·U_t).

    With rewards of range 1, the odds are exp(`per_rate`·η) − 1, plus `per_mass` times G's greatest
    mass. A loop may then draw from G, and needs the step only for what is left over.
    """

    per_rate: float = 0.0
    per_mass: float = 0.0


@cache
def compiled(step: Step) -> Any | None:
    """Compile a step when it is first used. None means that it must run as plain Python."""
    try:
        return njit(STEP, cache=True, nogil=True, error_model="numpy")(step)
    except (NumbaError, UnsupportedBytecodeError, TypeError):
        return None


@cache
def pointer(kernel: Any) -> Any:
    """Look up a kernel's address and type once. numba would do it again, slowly, at each call."""
    (result,) = kernel.overloads.values()
    wrapper: Any = CompileResultWAP(result)
    wrapper._numba_type_ = types.FunctionType(result.signature)
    return wrapper


def no_rate(setting: Setting) -> Schedule:
    """The rate of a learner whose step ignores it."""
    return Schedule(1.0, exponent=0.0)


def no_memory(setting: Setting) -> Floats:
    return np.zeros(0)


def no_bound(setting: Setting, schedule: Schedule) -> Bound | None:
    return None


def no_caveat(setting: Setting) -> str | None:
    return None


@dataclass(frozen=True, slots=True)
class Learner:
    """Maximises reward without knowing who produces it. Every default is the safe choice."""

    name: str  # as typed: "norm:1.5"
    title: str  # as shown: "1.5-norm dual averaging"
    step: Step
    default_rate: Callable[[Setting], Schedule] = no_rate
    paper_rate: Callable[[Setting], Schedule] | None = None  # None if it is the default
    memory: Callable[[Setting], Floats] = no_memory
    picks_point: bool = False
    needs_gradient: bool = False
    needs_convex: bool = False
    # True only if masses ∝ μ·exp(rate·total): then a loop may draw by rejection in long blocks.
    exponential: bool = False
    _: KW_ONLY
    node_state: int = 0  # how many numbers it keeps for each node
    depends_on: Dependence = Dependence.HISTORY
    near_gibbs: NearGibbs | None = None  # only if it depends on no more than U_t and u_t
    needs_rewards: bool = True  # if not, `total` and `reward` may be left at zero
    needs_smoothness: bool = False  # its rate reads `Setting.smoothness`, which is slow to measure
    # True if its first step keeps `masses` or `position`. Otherwise a start replaces `weights`.
    keeps_start: bool = False
    line_nodes: int | None = None  # a mesh that suits it on a line, with expected feedback
    on_finite: "Learner | None" = None  # its form on finitely many actions, if that is another
    # These are asked only where rewards are Lipschitz, or the actions finite.
    bound: Callable[[Setting, Schedule], Bound | None] = no_bound
    paper_bound: Callable[[Setting], Bound | None] | None = None  # a closed form that it prints
    caveat: Callable[[Setting], str | None] = no_caveat  # which assumption fails, if one does
    other_names: tuple[str, ...] = ()

    @property
    def uses_rate(self) -> bool:
        return self.default_rate is not no_rate

    def on(self, domain: Domain, bandit: bool = False) -> "Learner":
        """Return the form of this learner that plays on a domain, or refuse."""
        if domain.actions is not None and self.on_finite:
            return self.on_finite
        if self.needs_convex and domain.constraints is None:
            fault = "is not convex" if domain.actions is None else "is a finite set of actions"
            raise InputError(
                f"{self.title} needs a convex domain, and this one {fault}. Dual averaging "
                "(entropy, ρ-norm, optimistic), regret matching, ftpl and greedy work on any."
            )
        if bandit and (self.picks_point or self.needs_gradient):
            raise InputError(
                f"{self.title} needs a gradient or a whole reward function, and bandit feedback "
                "gives only one payoff. Choose a learner that draws its action, such as entropy."
            )
        return self

    def schedule(self, rate: str, setting: Setting) -> Schedule:
        """Return the rate `default`, `paper` or `SCALE,EXPONENT`, for rewards in `setting.unit`."""
        if rate == "paper" and self.paper_rate:
            return self.paper_rate(setting)
        if rate in ("default", "paper"):
            return self.default_rate(setting)
        schedule = read_schedule(rate).times(setting.unit)
        if not 1e-300 <= schedule.scale <= 1e300:
            raise InputError(
                "A rate times the payoff's range must be between 1e-300 and 1e300. "
                "Change the rate, or rescale the payoff.",
                "rate",
            )
        return schedule

    def seat(self, mesh: Mesh, setting: Setting) -> Seat:
        """Return the state before the first step: uniform play, or the domain's centre."""
        size, coordinates = mesh.points.shape
        convex = setting.domain.constraints
        return Seat(
            nodes=mesh.points,
            weights=mesh.weights,
            total=np.zeros(size),
            reward=np.zeros(size),
            gradient=np.zeros(coordinates),
            memory=np.array(self.memory(setting), dtype=float).ravel(),
            masses=mesh.weights,
            position=np.array(convex.center if convex else mesh.points[0], dtype=float),
            state=np.zeros((self.node_state, size)),
        ).aligned()
