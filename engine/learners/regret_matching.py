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
from ..simd import inner, larger, scale_to_one
from ..types import Floats
from .base import Learner, Seat, Setting
from .bounds import Bound, best_ball_bound

_kernel = njit(cache=True, nogil=True, fastmath=True)


@_kernel
def _finish(weights: Floats, masses: Floats, total: float) -> None:
    """Turn weighted regrets and their `total` into a strategy: uniform if none is positive."""
    if total > 1e-300:
        scale_to_one(masses, total)
    else:
        for node in range(len(masses)):
            masses[node] = weights[node]


@_kernel
def _match(totals: Floats, earned: float, weights: Floats, masses: Floats) -> None:
    total = 0.0
    for node in range(len(masses)):
        mass = masses[node] = weights[node] * larger(totals[node] - earned, 0.0)
        total += mass
    _finish(weights, masses, total)


def matching_step(seat: Seat, t: int, rate: float) -> None:
    """x_(t+1) ∝ (R_t)₊, where R_t = U_t − Σ ⟨u_k, x_k⟩. Its memory is that sum."""
    if t:
        seat.memory[0] += inner(seat.masses, seat.reward)
        _match(seat.total, seat.memory[0], seat.weights, seat.masses)


@_kernel
def _match_clipped(seat: Seat, forecast: float) -> None:
    """Q_t = (Q_(t−1) + r_t)₊ with r_t = u_t − ⟨u_t, x_t⟩, and x_(t+1) ∝ (Q_t + forecast·r_t)₊."""
    earned, total = inner(seat.masses, seat.reward), 0.0
    for node in range(len(seat.masses)):
        regret = seat.reward[node] - earned
        clipped = seat.state[0, node] = larger(seat.state[0, node] + regret, 0.0)
        mass = seat.masses[node] = seat.weights[node] * larger(clipped + forecast * regret, 0.0)
        total += mass
    _finish(seat.weights, seat.masses, total)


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
