"""Follow the perturbed leader, with exponential noise (Kalai and Vempala 2005).

It plays the node with the highest η·U + log μ + E, where each node's E is exponential and drawn
afresh in every round. The term log μ is the prior of Hutter and Poland (2005). The step computes
how likely each node is to win, and the loop draws from that. So the actions have exactly this law,
and there is a strategy to show, to average and to measure.
"""

import numpy as np

from ..kernels import njit
from ..potentials.entropy import gibbs_masses
from ..schedules import Schedule
from ..simd import greatest, scale_to_one
from ..types import Floats
from .base import Dependence, Learner, Seat, Setting
from .bounds import Bound, best_ball_bound, rate_sums
from .dual_averaging import default_rate

# Gauss's rule on [0, 1]. It is exact for up to 24 actions, and otherwise good to about 1e-8.
_ABSCISSAE, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_RULE = tuple(zip(((_ABSCISSAE + 1) / 2).tolist(), _WEIGHTS.tolist(), strict=True))
_TAIL = 22.0


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _chances(masses: Floats) -> None:
    """Turn masses ∝ exp(score) into each node's chance of having the highest score plus noise.

    With a = exp(score − the highest score), that is a_i·∫ Π_(j≠i) (1 − a_j·v) dv over [0, 1].
    """
    scale = 1 / greatest(masses)
    # The product is below exp(−v·Σa), and Σa is `scale`, so only the start of the range counts.
    reach = min(scale, _TAIL)
    heights = np.empty(len(_RULE))
    for index, (place, weight) in enumerate(_RULE):
        product = weight
        for node in range(len(masses)):
            product *= 1 - masses[node] * (reach * place)
        heights[index] = product
    for node in range(len(masses)):
        # The sum of fractions is kept over one denominator, since a division is slow.
        above, below = 0.0, 1.0
        for index in range(len(_RULE)):
            factor = 1 - masses[node] * (reach * _RULE[index][0])
            above, below = above * factor + heights[index] * below, below * factor
        masses[node] *= above / below
    scale_to_one(masses)


def perturbed_step(seat: Seat, t: int, rate: float) -> None:
    gibbs_masses(seat.total, rate, seat.weights, seat.masses)
    _chances(seat.masses)


def _bound(setting: Setting, schedule: Schedule) -> Bound:
    """R_t ≤ (1 + log(1/m))/η_t + r²·Σ η.

    The expected highest score is at most 1 at first. Later it is at least log ∫ exp(η·U) dμ, which
    Gumbel noise would give. A round raises no node's chance by more than a factor exp(η·r).
    """
    summed = rate_sums(schedule)

    def against_ball(t: Floats, measure: Floats) -> Floats:
        return ((1 - np.log(measure)) / schedule(t) + setting.spread**2 * summed(t)) / t

    return best_ball_bound("Follow the perturbed leader", setting, against_ball)


FTPL = Learner(
    name="ftpl",
    title="Follow the perturbed leader",
    step=perturbed_step,
    default_rate=default_rate,
    depends_on=Dependence.TOTAL,
    bound=_bound,
    other_names=("fpl", "follow-the-perturbed-leader"),
)
