"""The loop for a cone with random signs, where each repetition meets a sequence of its own."""

import numpy as np

from ..arrays import borrowed
from ..kernels import njit
from ..learners.base import Dependence, Step
from ..simd import inner
from ..types import Floats, Integers
from .follower import Followed, FollowerArrays, check_step, draw_nodes, seat_of

TOTAL_AND_LAST, HISTORY = int(Dependence.TOTAL_AND_LAST), int(Dependence.HISTORY)

_kernel = njit(cache=True, nogil=True, error_model="numpy")


@_kernel
def _distance(position: Floats, apex: Floats) -> float:
    squared = 0.0
    for axis in range(len(apex)):
        squared += (position[axis] - apex[axis]) ** 2
    return float(np.sqrt(squared))


@_kernel
def _cone_gradient(position: Floats, apex: Floats, slope: float, gradient: Floats) -> None:
    """The apex itself has no gradient, and takes that of the centre."""
    distance = _distance(position, apex)
    for axis in range(len(apex)):
        if distance > 1e-12:
            gradient[axis] = slope * (position[axis] - apex[axis]) / distance
        else:
            gradient[axis] = slope / np.sqrt(len(apex))


@_kernel
def _multiple(values: Floats, factor: float, product: Floats) -> None:
    for node in range(len(values)):
        product[node] = factor * values[node]


@_kernel
def _group(walk: Integers, sign: Integers, last_matters: bool, groups: Integers) -> Integers:
    """Number the sets of repetitions that must play alike; return one member of each, in order."""
    lowest = highest = walk[0]
    for run in range(len(walk)):
        lowest, highest = min(lowest, walk[run]), max(highest, walk[run])
    members = np.full(highest - lowest + 2, -1)
    for run in range(len(walk)):
        # All walks have the parity of the round, which leaves the last bit for the sign.
        groups[run] = walk[run] - lowest + (last_matters & (sign[run] > 0))
        members[np.uint64(groups[run])] = run
    ranks = np.cumsum(members >= 0) - 1
    for run in range(len(walk)):
        groups[run] = ranks[np.uint64(groups[run])]
    return members[members >= 0]


@_kernel
def _share(rows: Floats, members: Integers, groups: Integers) -> None:
    """Give each repetition the row of the member that stepped for its group."""
    for run in range(len(rows) if rows.shape[1] else 0):
        member = np.uint64(members[np.uint64(groups[run])])
        for column in range(rows.shape[1]):
            rows[run, column] = rows[member, column]


def follow_signs(
    step: Step, follower: FollowerArrays, start: int, rates: Floats,
    signs: Integers, walks: Integers, apex: Floats, slope: float, heights: Floats, uniforms: Floats,
) -> Followed:  # fmt: skip
    """Row k of `signs` and of their sums `walks` is round start + k, with a column a repetition.

    Only about 3·√t walks differ, so a learner that depends on the total steps once for each.
    """
    follower, apex, heights = borrowed((follower, apex, heights))
    runs, picks_point, earned = len(follower.earned), follower.picks_point, follower.earned
    expected, means, groups = np.zeros(len(rates)), np.empty(runs), np.arange(runs)
    members, strategies = np.arange(runs), np.empty((runs, 0 if picks_point else len(heights)))
    for k in range(len(rates)):
        if follower.depends_on != HISTORY:
            members = _group(walks[k], signs[k], follower.depends_on == TOTAL_AND_LAST, groups)
        for group in range(len(members)):
            run = members[group]
            seat = seat_of(follower, run)
            if follower.needs_gradient:
                _cone_gradient(seat.position, apex, signs[k, run] * slope, seat.gradient)
            if follower.needs_rewards:
                _multiple(heights, float(walks[k, run]), seat.total)
                _multiple(heights, float(signs[k, run]), seat.reward)
            step(seat, start + k, rates[k])
            check_step(seat, picks_point)
            if picks_point:
                means[group] = slope * _distance(seat.position, apex)
            else:
                means[group] = inner(seat.masses, heights)
                _multiple(seat.masses, 1.0, borrowed(strategies)[group])
        if follower.depends_on != HISTORY:
            _share(follower.memories, members, groups)
            if picks_point:
                _share(follower.positions, members, groups)
        nodes, paid = groups, means
        if not picks_point:
            nodes, paid = draw_nodes(strategies[: len(members)], groups, uniforms[k]), heights
        mean = 0.0
        for run in range(runs):
            mean += signs[k + 1, run] * means[np.uint64(groups[run])]
            earned[run] += signs[k + 1, run] * paid[np.uint64(nodes[run])]
        expected[k] = mean / runs
    return expected, strategies[: len(members)], groups
