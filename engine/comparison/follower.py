"""A learner that follows a sequence of rewards, and what the loops that drive it have in common.

Each round begins with the step that the last round called for, so between stretches a learner is
no more than its rows of `memories` and `positions`. A loop returns the expected reward of each
round, and adds the rewards of the actions drawn to `earned`. It is compiled if the step is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types
from numba.extending import register_jitable

from ..kernels import njit
from ..learners.base import STEP, Dependence, Learner, Seat, compiled, pointer
from ..learners.checks import BadStrategyError, check_points, check_strategy, is_distribution
from ..schedules import Schedule
from ..types import Arrays, Floats, Integers
from .scenarios import Cone, Problem


class FollowerArrays(NamedTuple):
    """A learner as a loop sees it. It has a row for each history of rewards that it may meet."""

    seat: Seat  # lends what all histories share, and the shapes of the rest
    memories: Floats  # (histories, m): its memory, its state, and its strategy if it `remembers`
    positions: Floats  # (histories, d)
    earned: Floats  # (repetitions,), or (1,) if all must earn the same
    depends_on: int
    remembers: bool
    picks_point: bool
    needs_gradient: bool
    needs_rewards: bool


@dataclass(frozen=True, slots=True, eq=False)
class Stretch:
    """What one learner did in a stretch."""

    regrets: Floats  # (rounds,) the expected R_t
    realised: Floats  # (repetitions,) the last round's R_t, for the actions drawn
    strategies: Floats | None  # (k, n) the distinct x_t of the last round; None for a point
    chosen: Integers  # (repetitions,) which of them each repetition played
    position: Floats  # (d,) the first repetition's point, or the mean of its strategy


# The expected reward of each round, then the `strategies` and `chosen` of a `Stretch`.
Followed = tuple[Floats, Floats, Integers]


def dependence(learner: Learner) -> Dependence:
    return Dependence.HISTORY if learner.needs_gradient else learner.depends_on


@register_jitable(forceinline=True)
def seat_of(follower: FollowerArrays, history: int) -> Seat:
    """Return a seat through which a step reads and writes one history's rows."""
    seat, kept = follower.seat, follower.memories[history]
    state_at, masses_at = len(seat.memory), len(seat.memory) + seat.state.size
    state = kept[state_at:masses_at].reshape(seat.state.shape) if len(seat.state) else seat.state
    masses = kept[masses_at:] if follower.remembers else seat.masses
    shared = seat.nodes, seat.weights, seat.total, seat.reward, seat.gradient
    return Seat(*shared, kept[:state_at], masses, follower.positions[history], state)


@register_jitable(forceinline=True)
def check_step(seat: Seat, picks_point: bool) -> None:
    valid = picks_point or is_distribution(seat.masses)
    for axis in range(len(seat.position) if picks_point else 0):
        valid &= abs(seat.position[axis]) <= 0.5 + 1e-9
    if not valid:
        raise BadStrategyError


@njit(cache=True, nogil=True)
def draw_nodes(strategies: Floats, chosen: Integers, uniforms: Floats) -> Integers:
    """Draw a node for each repetition from its own row of `strategies`.

    All repetitions bisect in step and without branches, since no processor can predict a draw.
    """
    size = strategies.shape[1]
    cumulative = np.empty(strategies.size)
    for row in range(len(strategies)):
        summed = 0.0
        for node in range(size):
            summed += strategies[row, node]
            cumulative[row * size + node] = summed
    entries, remaining = (chosen * size).astype(np.uint64), size
    while remaining > 1:
        half, last = np.uint64(remaining // 2), np.uint64(remaining // 2 - 1)
        for run in range(len(entries)):
            entries[run] += half * np.uint64(cumulative[entries[run] + last] <= uniforms[run])
        remaining -= remaining // 2
    return entries.view(np.int64) - chosen * size


@cache
def _compiled_loop(loop: Callable[..., Followed], *kinds: Any) -> Callable[..., Followed]:
    signature = (types.FunctionType(STEP), *kinds)
    return njit(signature, cache=True, nogil=True, error_model="numpy")(loop)


class Follower:
    """One learner's side of a comparison."""

    def __init__(self, learner: Learner, schedule: Schedule, problem: Problem, repetitions: int):
        self.learner, self._schedule, self._domain = learner, schedule, problem.setting.domain
        self._kernel, seat = compiled(learner.step), learner.seat(problem.mesh, problem.setting)
        remembers = dependence(learner) is Dependence.HISTORY and not learner.picks_point
        kept = (seat.memory, seat.state, seat.masses if remembers else ())
        self._fresh = np.concatenate(kept, axis=None)
        histories = repetitions if isinstance(problem.rewards, Cone) else 1
        self._arrays = FollowerArrays(
            seat=seat,
            memories=np.tile(self._fresh, (histories, 1)),
            positions=np.tile(seat.position, (histories, 1)),
            earned=np.zeros(histories if learner.picks_point else repetitions),
            depends_on=int(dependence(learner)),
            remembers=remembers,
            picks_point=learner.picks_point,
            needs_gradient=learner.needs_gradient,
            needs_rewards=learner.needs_rewards,
        )
        self._expected = np.zeros(1)
        self._loop: Callable[..., Followed] | None = None

    def follow(
        self, loop: Callable[..., Followed], start: int, best: Floats, *rewards: Any,
        in_python: bool = False,
    ) -> Stretch:  # fmt: skip
        """Play the rounds after `start`. `best` is max U_t: a row a round, a column a history."""
        arrays, step = self._arrays, self._kernel or self.learner.step
        # A step may start a search from its last strategy, which is not saved: forget it.
        arrays.seat.masses[:] = 0
        rates = self._schedule(np.arange(start, start + len(best), dtype=float))
        arguments = arrays, start, rates, *rewards
        if self._kernel and not in_python:
            # Finding the arguments' types takes longer than a short stretch does.
            self._loop = self._loop or _compiled_loop(loop, *map(typeof, arguments))
            loop, step = self._loop, pointer(self._kernel)
        try:
            expected, strategies, chosen = loop(step, *arguments)
        except BadStrategyError:
            self._check()
            raise
        if in_python:
            self._check()
        summed = np.cumsum(np.append(self._expected, expected))[1:]
        self._expected = summed[-1:]
        regrets, realised = best.mean(axis=1) - summed, best[-1] - arrays.earned
        if self.learner.picks_point:
            return Stretch(regrets, realised, None, chosen, arrays.positions[0].copy())
        mean = strategies[chosen[0]] @ arrays.seat.nodes
        return Stretch(regrets, realised, strategies, chosen, mean)

    def _check(self) -> None:
        """Refuse what the learner last wrote, if it cannot be played."""
        if self.learner.picks_point:
            check_points(self.learner, self._domain, self._arrays.positions)
        for history in () if self.learner.picks_point else range(len(self._arrays.memories)):
            check_strategy(self.learner, seat_of(self._arrays, history).masses)

    def save(self) -> Arrays:
        arrays = self._arrays
        # Most of a memory describes the domain, and never changes.
        changed = (arrays.memories != self._fresh).any(axis=0)
        state = {"changed": changed, "memories": arrays.memories[:, changed], "sum": self._expected}
        return state | {"positions": arrays.positions, "earned": arrays.earned}

    def restore(self, state: Arrays) -> None:
        arrays, self._expected = self._arrays, state["sum"]
        arrays.memories[:, state["changed"]] = state["memories"]
        arrays.positions[:], arrays.earned[:] = state["positions"], state["earned"]
