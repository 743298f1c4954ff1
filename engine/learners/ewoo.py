"""Exponentially weighted online optimisation (Algorithm 2)."""

import numpy as np

from ..schedules import Schedule
from .base import Learner, Seat, Setting


def mean_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) is the mean of the density proportional to exp(α·U_t)."""
    nodes, total, position = seat.nodes, seat.total, seat.position
    highest, mass = total.max(), 0.0
    position[:] = 0.0
    for node in range(len(total)):
        score = rate * (total[node] - highest)
        # Late in a run most nodes weigh less than rounding, and exp is most of the cost.
        if score > -50:
            weight = seat.weights[node] * np.exp(score)
            mass += weight
            for axis in range(len(position)):
                position[axis] += weight * (nodes[node, axis] - nodes[0, axis])
    for axis in range(len(position)):
        position[axis] = nodes[0, axis] + position[axis] / mass


def _exp_concave_rate(setting: Setting) -> Schedule:
    """η = α (Table 1). Where rewards have no α, a constant rate would turn greedy, so it decays."""
    if setting.exp_concavity:
        return Schedule(setting.exp_concavity, 0.0)
    return Schedule((8 * setting.domain.freedom) ** 0.5 / setting.spread, logarithmic=True)


EWOO = Learner(
    name="ewoo",
    title="Exponentially weighted online optimisation",
    step=mean_step,
    default_rate=_exp_concave_rate,
    paper_rate=_exp_concave_rate,
    picks_point=True,
    needs_convex=True,
)
