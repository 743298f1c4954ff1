"""Exponentially weighted online optimisation (Algorithm 2)."""

import numpy as np

from ..kernels import njit
from ..potentials.entropy import exponentiate
from ..schedules import Schedule
from ..types import Floats
from .base import Dependence, Learner, Seat, Setting
from .bounds import Bound

EXP_CONCAVE = "Table 1, exp-concave rewards"


@njit(cache=True, nogil=True, fastmath=True)
def _moment(masses: Floats, nodes: Floats, axis: int) -> float:
    """Return Σ mass·(s − the first node) along an axis."""
    origin, moment = nodes[0, axis], 0.0
    if nodes.shape[1] == 1:
        # The coordinates then lie side by side, and the loop vectorises.
        for node in range(len(masses)):
            moment += masses[node] * (nodes.flat[node] - origin)
    else:
        for node in range(len(masses)):
            moment += masses[node] * (nodes[node, axis] - origin)
    return moment


def mean_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) is the mean of the density proportional to exp(α·U_t)."""
    summed = exponentiate(seat.total, rate, seat.weights, seat.masses)
    for axis in range(len(seat.position)):
        seat.position[axis] = seat.nodes[0, axis] + _moment(seat.masses, seat.nodes, axis) / summed


def _exp_concave_rate(setting: Setting) -> Schedule:
    """η = α (Table 1). Where rewards have no α, a constant rate would turn greedy, so it decays."""
    if setting.exp_concavity:
        return Schedule(setting.exp_concavity, 0.0)
    return Schedule((8 * setting.domain.freedom) ** 0.5 / setting.spread, logarithmic=True)


def _bound(setting: Setting, schedule: Schedule) -> Bound | None:
    """The fourth row of Table 1. α-exp-concave rewards are so for every smaller α too."""
    alpha, rate, n = setting.exp_concavity, schedule.scale, setting.domain.freedom
    if not alpha or setting.concavity is None:
        return None
    if schedule != Schedule(rate, 0.0) or rate > alpha * (1 + 1e-9):
        return None
    head = n - np.log(setting.thinning)
    return Bound.of(
        EXP_CONCAVE, setting, lambda t: (head + n * np.log1p(t)) / (rate * t), α=rate, n=n
    )


def needs_exp_concave(setting: Setting) -> str | None:
    if setting.exp_concavity:
        return None
    return "These rewards are not exp-concave: there is no bound, and no α for the paper's rate."


EWOO = Learner(
    name="ewoo",
    title="Exponentially weighted online optimisation",
    step=mean_step,
    default_rate=_exp_concave_rate,
    picks_point=True,
    needs_convex=True,
    depends_on=Dependence.TOTAL,
    bound=_bound,
    caveat=needs_exp_concave,
)
