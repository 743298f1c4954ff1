"""The loops that put one learner through a stretch of a reward sequence.

Each round begins with the step that the last round called for, so between stretches a learner is
no more than its rows of `memories`, which are loaded into the part of its seat that is `kept`, and
of `positions`. Both loops return the expected reward of each round, and add the rewards of the
actions drawn to `earned`, which has one entry a repetition. They are compiled if the step is.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import types

from ..kernels import njit
from ..learners.base import SEAT, STEP, Dependence, Seat, Step
from ..learners.checks import BadStrategyError, is_distribution
from ..simd import inner
from ..types import Floats, Integers

TOTAL_AND_LAST, HISTORY = int(Dependence.TOTAL_AND_LAST), int(Dependence.HISTORY)


@njit(cache=True, nogil=True)
def _draw(strategies: Floats, chosen: Integers, uniforms: Floats) -> Integers:
    """Draw a node for each repetition from its own row of `strategies`.

    All repetitions bisect in step and without branches, since no processor can predict a draw.
    """
    size = strategies.shape[1]
    ladder = np.empty(strategies.size)
    for row in range(len(strategies)):
        summed = 0.0
        for node in range(size):
            summed += strategies[row, node]
            ladder[row * size + node] = summed
    rungs, remaining = (chosen * size).astype(np.uint64), size
    while remaining > 1:
        half, last = np.uint64(remaining // 2), np.uint64(remaining // 2 - 1)
        for run in range(len(rungs)):
            rungs[run] += half * np.uint64(ladder[rungs[run] + last] <= uniforms[run])
        remaining -= remaining // 2
    return rungs.view(np.int64) - chosen * size


@njit(cache=True, nogil=True)
def _check(masses: Floats, position: Floats, picks_point: bool) -> None:
    valid = picks_point or is_distribution(masses)
    for axis in range(len(position) if picks_point else 0):
        valid &= abs(position[axis]) <= 0.5 + 1e-9
    if not valid:
        raise BadStrategyError


# These two are several times as fast as assigning to slices, which are counted references.
@njit(cache=True, nogil=True)
def _load(table: Floats, row: int, values: Floats) -> None:
    for column in range(len(values)):
        values[column] = table[row, column]


@njit(cache=True, nogil=True)
def _store(table: Floats, row: int, values: Floats) -> None:
    for column in range(len(values)):
        table[row, column] = values[column]


@njit(cache=True, nogil=True)
def tabulate(forms: Floats, coordinates: Floats) -> Floats:
    """Return ½·zᵀFz, shaped (rounds, n), for `coordinates` (d + 1, n) whose last row is ones."""
    table = np.zeros((len(forms), coordinates.shape[1]))
    for row in range(len(forms)):
        for i in range(len(coordinates)):
            for j in range(i + 1):
                factor = forms[row, i, j] / (2 if i == j else 1)
                for node in range(coordinates.shape[1]):
                    table[row, node] += factor * coordinates[i, node] * coordinates[j, node]
    return table


@njit(cache=True, nogil=True)
def _evaluate(form: Floats, position: Floats, gradient: Floats) -> float:
    """Return the reward at a point, and write its gradient."""
    reward = form[-1, -1] / 2
    for i in range(len(position)):
        gradient[i] = form[i, -1] + inner(form[i, :-1], position)
        reward += position[i] * (gradient[i] + form[i, -1]) / 2
    return float(reward)


def _follow_forms(
    step: Step,
    seat: Seat,
    kept: Floats,
    picks_point: bool,
    memories: Floats,
    positions: Floats,
    earned: Floats,
    start: int,
    rates: Floats,
    forms: Floats,
    rewards: Floats,
    totals: Floats,
    uniforms: Floats,
) -> Floats:
    """Row k of `forms`, `rewards` and `totals` is round start + k, so row 0 is already played."""
    expected = np.empty(len(rates))
    _load(memories, 0, kept)
    _load(positions, 0, seat.position)
    strategy, chosen = seat.masses.reshape(1, -1), np.zeros(len(earned), np.int64)
    for k in range(len(rates)):
        _load(totals, k, seat.total)
        _load(rewards, k, seat.reward)
        _evaluate(forms[k], seat.position, seat.gradient)
        step(seat, start + k, rates[k])
        _check(seat.masses, seat.position, picks_point)
        if picks_point:
            expected[k] = _evaluate(forms[k + 1], seat.position, seat.gradient)
            earned += expected[k]
        else:
            expected[k] = inner(seat.masses, rewards[k + 1])
            nodes = _draw(strategy, chosen, uniforms[k])
            for run in range(len(earned)):
                earned[run] += rewards[k + 1, nodes[run]]
    _store(memories, 0, kept)
    _store(positions, 0, seat.position)
    return expected


@njit(cache=True, nogil=True)
def _distance(position: Floats, apex: Floats) -> float:
    squared = 0.0
    for axis in range(len(apex)):
        squared += (position[axis] - apex[axis]) ** 2
    return float(np.sqrt(squared))


@njit(cache=True, nogil=True, error_model="numpy")
def _cone_gradient(position: Floats, apex: Floats, slope: float, gradient: Floats) -> None:
    """The apex itself has no gradient, and takes that of the centre."""
    distance = _distance(position, apex)
    for axis in range(len(apex)):
        if distance > 1e-12:
            gradient[axis] = slope * (position[axis] - apex[axis]) / distance
        else:
            gradient[axis] = slope / np.sqrt(len(apex))


@njit(cache=True, nogil=True)
def _group(walk: Integers, sign: Integers, depends: int, groups: Integers) -> Integers:
    """Number the sets of repetitions that must play alike; return one member of each, in order."""
    lowest = walk.min()
    for run in range(len(walk)):
        # All walks have the parity of the round, which leaves the last bit for the sign.
        key = walk[run] - lowest + (1 if depends == TOTAL_AND_LAST and sign[run] > 0 else 0)
        groups[run] = run if depends == HISTORY else key
    members = np.full(groups.max() + 1, -1)
    for run in range(len(walk)):
        members[groups[run]] = run
    ranks = np.cumsum(members >= 0) - 1
    for run in range(len(walk)):
        groups[run] = ranks[groups[run]]
    return members[members >= 0]


@njit(cache=True, nogil=True)
def _share(rows: Floats, members: Integers, groups: Integers) -> None:
    for run in range(len(rows)):
        for column in range(rows.shape[1]):
            rows[run, column] = rows[members[groups[run]], column]


def _follow_signs(
    step: Step,
    seat: Seat,
    kept: Floats,
    picks_point: bool,
    memories: Floats,
    positions: Floats,
    earned: Floats,
    start: int,
    rates: Floats,
    signs: Integers,
    walks: Integers,
    depends: int,
    needs_gradient: bool,
    needs_rewards: bool,
    apex: Floats,
    slope: float,
    heights: Floats,
    uniforms: Floats,
) -> tuple[Floats, Floats, Integers]:
    """Row k of `signs` and of their sums `walks` is round start + k, with a column a repetition.

    Only about 3·√t walks differ, so a learner that depends on the total steps once for each.
    Also return the last round's distinct strategies, and which one each repetition played.
    """
    runs = len(earned)
    expected, means, groups = np.zeros(len(rates)), np.empty(runs), np.zeros(runs, np.int64)
    strategies = np.empty((runs, 0 if picks_point else len(heights)))
    for k in range(len(rates)):
        members = _group(walks[k], signs[k], depends, groups)
        for group in range(len(members)):
            run = members[group]
            _load(memories, run, kept)
            _load(positions, run, seat.position)
            if needs_gradient:
                _cone_gradient(seat.position, apex, signs[k, run] * slope, seat.gradient)
            if needs_rewards:
                np.multiply(heights, walks[k, run], seat.total)
                np.multiply(heights, signs[k, run], seat.reward)
            step(seat, start + k, rates[k])
            _check(seat.masses, seat.position, picks_point)
            _store(memories, run, kept)
            _store(positions, run, seat.position)
            if picks_point:
                means[group] = slope * _distance(seat.position, apex)
            else:
                means[group] = inner(seat.masses, heights)
                _store(strategies, group, seat.masses)
        if depends != HISTORY:
            _share(memories, members, groups)
            _share(positions, members, groups)
        nodes = groups if picks_point else _draw(strategies[: len(members)], groups, uniforms[k])
        paid = means if picks_point else heights
        for run in range(runs):
            expected[k] += signs[k + 1, run] * means[groups[run]]
            earned[run] += signs[k + 1, run] * paid[nodes[run]]
    return expected / runs, strategies[: groups.max() + 1], groups


_ROW, _TABLE, _COUNTS = types.float64[::1], types.float64[:, ::1], types.int64[:, ::1]
_LEARNER = (
    types.FunctionType(STEP),
    SEAT,
    _ROW,
    types.boolean,
    _TABLE,
    _TABLE,
    _ROW,
    types.int64,
    _ROW,
)


@cache
def forms_loop(compiled: bool) -> Callable[..., Floats]:
    if not compiled:
        return _follow_forms
    signature = (*_LEARNER, types.float64[:, :, ::1], _TABLE, _TABLE, _TABLE)
    return njit(signature, cache=True, nogil=True, error_model="numpy")(_follow_forms)


@cache
def signs_loop(compiled: bool) -> Callable[..., tuple[Floats, Floats, Integers]]:
    if not compiled:
        return _follow_signs
    cone = (_ROW, types.float64, _ROW)
    signature = (
        *_LEARNER,
        _COUNTS,
        _COUNTS,
        types.int64,
        types.boolean,
        types.boolean,
        *cone,
        _TABLE,
    )
    return njit(signature, cache=True, nogil=True, error_model="numpy")(_follow_signs)
