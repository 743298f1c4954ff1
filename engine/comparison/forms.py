"""The loops for one sequence of rewards that all repetitions share: quadratic forms, or a table."""

import numpy as np

from ..arrays import borrowed
from ..kernels import njit
from ..learners.base import Step
from ..simd import inner
from ..types import Floats, Mesh
from .follower import Followed, FollowerArrays, check_step, draw_nodes, seat_of
from .scenarios import Table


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


# This is several times as fast as assigning to a slice.
@njit(cache=True, nogil=True)
def _load(table: Floats, row: int, values: Floats) -> None:
    for column in range(len(values)):
        values[column] = table[row, column]


def follow_forms(
    step: Step, follower: FollowerArrays, start: int, rates: Floats,
    forms: Floats, rewards: Floats, totals: Floats, uniforms: Floats,
) -> Followed:  # fmt: skip
    """Row k of `forms`, `rewards` and `totals` is round start + k, so row 0 is already played."""
    seat, earned, expected = seat_of(borrowed(follower), 0), follower.earned, np.empty(len(rates))
    strategy, chosen = seat.masses.reshape(1, -1), np.zeros(len(earned), np.int64)
    for k in range(len(rates)):
        _load(totals, k, seat.total)
        _load(rewards, k, seat.reward)
        _evaluate(forms[k], seat.position, seat.gradient)
        step(seat, start + k, rates[k])
        check_step(seat, follower.picks_point)
        if follower.picks_point:
            expected[k] = _evaluate(forms[k + 1], seat.position, seat.gradient)
            earned += expected[k]
        else:
            expected[k] = inner(seat.masses, rewards[k + 1])
            nodes = draw_nodes(strategy, chosen, uniforms[k])
            for run in range(len(earned)):
                earned[run] += rewards[k + 1, nodes[run]]
    return expected, strategy.copy(), chosen


def follow_between_nodes(
    step: Step, follower: FollowerArrays, start: int, rates: Floats,
    mesh: Mesh, table: Table, totals: Floats,
) -> Followed:  # fmt: skip
    """Drive a learner that picks points through a table. This loop is never compiled.

    Between nodes, a reward is the plane that fits it around the nearest one.
    """
    seat = seat_of(follower, 0)

    def reward(t: int) -> float:
        offsets = seat.position - mesh.points
        node = int(np.einsum("ij,ij->i", offsets, offsets).argmin())
        row = table.rewards[t - 1]
        seat.reward[:] = row
        seat.gradient[:] = table.slopes[node] @ (row[mesh.neighbours[node]] - row[node])
        return float(row[node] + seat.gradient @ offsets[node])

    earned = np.empty(len(rates))
    if start:
        reward(start)
    for k, rate in enumerate(rates.tolist()):
        seat.total[:] = totals[k]
        step(seat, start + k, rate)
        earned[k] = reward(start + k + 1)
    follower.earned[:] += earned.sum()
    return earned, np.zeros((1, 0)), np.zeros(1, np.int64)
