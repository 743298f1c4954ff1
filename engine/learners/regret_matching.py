"""Regret matching: play each action in proportion to the regret for not having played it.

The plain form is Hart and Mas-Colell's (2000), the plus form Tammelin's (2014), and the predictive
form that of Farina, Kroer and Sandholm (2021). None has a rate. On a mesh, regret is a density
against μ, so a node's mass is its weight times its regret.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ..kernels import njit
from ..schedules import Schedule
from ..simd import inner, larger
from ..types import Floats
from .base import Learner, Seat, Setting
from .bounds import Bound, best_ball_bound


@njit(cache=True, nogil=True, fastmath=True)
def _match(weights: Floats, masses: Floats) -> None:
    """Turn the regrets in `masses` into a strategy, which is uniform if none is positive."""
    total = 0.0
    for node in range(len(masses)):
        masses[node] = weights[node] * larger(masses[node], 0.0)
        total += masses[node]
    if total > 1e-300:
        for node in range(len(masses)):
            masses[node] *= 1 / total
    else:
        for node in range(len(masses)):
            masses[node] = weights[node]


def matching_step(seat: Seat, t: int, rate: float) -> None:
    """x_(t+1) ∝ (R_t)₊, where R_t = U_t − Σ ⟨u_k, x_k⟩. Its memory is that sum."""
    if t:
        earned = seat.memory[0] = seat.memory[0] + inner(seat.masses, seat.reward)
        for node in range(len(seat.masses)):
            seat.masses[node] = seat.total[node] - earned
        _match(seat.weights, seat.masses)


@njit(cache=True, nogil=True, fastmath=True)
def _match_clipped(seat: Seat, forecast: float) -> None:
    """Q_t = (Q_(t−1) + r_t)₊ with r_t = u_t − ⟨u_t, x_t⟩, and x_(t+1) ∝ (Q_t + forecast·r_t)₊."""
    earned, clipped = inner(seat.masses, seat.reward), seat.state[0]
    for node in range(len(clipped)):
        regret = seat.reward[node] - earned
        clipped[node] = larger(clipped[node] + regret, 0.0)
        seat.masses[node] = clipped[node] + forecast * regret
    _match(seat.weights, seat.masses)


def plus_step(seat: Seat, t: int, rate: float) -> None:
    if t:
        _match_clipped(seat, 0.0)


def predictive_step(seat: Seat, t: int, rate: float) -> None:
    if t:
        _match_clipped(seat, 1.0)


def _bound(factor: float, setting: Setting, schedule: Schedule) -> Bound:
    """Blackwell's argument gives ∫ (R_t)₊² dμ ≤ r²·t, and so R_t ≤ r·√(t/m) on a set of measure m.

    A forecast can miss by 2r, and its proof loses another √2: that is the `factor`.
    """
    size = factor * setting.spread
    return best_ball_bound("Regret matching", setting, lambda t, m: size / np.sqrt(t * m))


RM = Learner(
    name="rm",
    title="Regret matching",
    step=matching_step,
    memory=lambda setting: np.zeros(1),
    keeps_start=True,
    bound=partial(_bound, 1.0),
    other_names=("regret-matching",),
)
RM_PLUS = Learner(
    name="rm+",
    title="Regret matching+",
    step=plus_step,
    node_state=1,
    # It narrows down a smooth peak among close nodes slowly. Refinement finds the peak sooner.
    line_nodes=64,
    keeps_start=True,
    bound=partial(_bound, 1.0),
    other_names=("regret-matching+",),
)
PREDICTIVE_RM_PLUS = replace(
    RM_PLUS,
    name="prm+",
    title="Predictive regret matching+",
    step=predictive_step,
    bound=partial(_bound, 8**0.5),
    other_names=("predictive-regret-matching+",),
)
