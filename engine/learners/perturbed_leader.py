"""Follow the perturbed leader, with exponential noise (Kalai and Vempala 2005).

It plays the node with the highest η·U + log μ + E, where each node's E is exponential and drawn
afresh in every round. The term log μ is the prior of Hutter and Poland (2005). The step computes
how likely each node is to win, and the loop draws from that. So the actions have exactly this law,
and there is a strategy to show, to average and to measure.
"""

import numpy as np

from ..kernels import njit
from ..potentials.entropy import exponentiate
from ..schedules import Schedule
from ..simd import exponential, greatest, scale_to_one
from ..types import Floats
from .base import Dependence, Learner, NearGibbs, Seat, Setting
from .bounds import Bound, best_ball_bound, rate_sums
from .dual_averaging import default_rate

# Gauss's rule on [0, 1]. It is exact for up to 24 actions, and otherwise good to about 1e-8.
POINTS = 12
_ABSCISSAE, _DOUBLE_WEIGHTS = np.polynomial.legendre.leggauss(POINTS)
_PLACES = (_ABSCISSAE + 1) / 2
_TAIL = 22.0
# Nodes with up to this share of the Gibbs distribution are light. Their factors are expanded in
# powers up to the eighth, which leaves out less than 8!·LIGHT⁸, or 1e-9.
LIGHT, MOST_HEAVY = 1 / 50, 50
GROUP = 64

_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@_kernel
def _take_heavy(masses: Floats, limit: float, heavy: Floats) -> int:
    """Move the masses above a limit to `heavy`, with their nodes. Return how many there are."""
    count = 0
    for first in range(0, len(masses), GROUP):
        some = masses[first : first + GROUP]
        for place in range(len(some) if greatest(some) > limit else 0):
            if some[place] > limit and count < MOST_HEAVY:
                heavy[2 * count], heavy[2 * count + 1] = first + place, some[place]
                some[place], count = 0.0, count + 1
    return count


@_kernel
def _log_series(masses: Floats, scale: float) -> tuple[float, ...]:
    """Return Σ aᵏ/k for k from 8 down to 1, where a is a mass times `scale`."""
    s1 = s2 = s3 = s4 = s5 = s6 = s7 = s8 = 0.0
    for node in range(len(masses)):
        a = masses[node] * scale
        square = a * a
        cube, fourth = square * a, square * square
        s1, s2, s3, s4 = s1 + a, s2 + square, s3 + cube, s4 + fourth
        s5, s6, s7, s8 = s5 + fourth * a, s6 + cube * cube, s7 + fourth * cube, s8 + fourth * fourth
    return s8 / 8, s7 / 7, s6 / 6, s5 / 5, s4 / 4, s3 / 3, s2 / 2, s1


@_kernel
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """The coefficients run from the highest power down to the first."""
    value = 0.0
    for coefficient in coefficients:
        value = (value + coefficient) * x
    return value


@_kernel
def _moments(heights: Floats) -> tuple[float, ...]:
    """Return the rule's sum for ∫ vᵏ·P(v) dv, for k from 8 down to 0."""
    m0 = m1 = m2 = m3 = m4 = m5 = m6 = m7 = m8 = 0.0
    for point in range(POINTS):
        height, v = heights[point], _PLACES[point]
        m0, m1, m2 = m0 + height, m1 + height * v, m2 + height * v**2
        m3, m4, m5 = m3 + height * v**3, m4 + height * v**4, m5 + height * v**5
        m6, m7, m8 = m6 + height * v**6, m7 + height * v**7, m8 + height * v**8
    return m8, m7, m6, m5, m4, m3, m2, m1, m0


@_kernel
def _chances(masses: Floats, summed: float) -> None:
    """Turn masses ∝ exp(score) into each node's chance of having the highest score plus noise.

    With a = exp(score − the highest score), that is a_i·∫ P(v)/(1 − a_i·v) dv over [0, 1], where
    P(v) = Π (1 − a_j·v). Light nodes, which are nearly all, take one pass for P and one for that.
    """
    highest, limit = greatest(masses), LIGHT * summed
    # P(v) is below exp(−v·Σa), so only the start of the range counts. It is stretched to [0, 1].
    scale = min(1 / highest, _TAIL / summed)
    room = np.empty(POINTS + 2 * MOST_HEAVY)
    heights, heavy = room[:POINTS], room[POINTS:]
    count = _take_heavy(masses, limit, heavy) if highest > limit else 0

    series = _log_series(masses, scale)
    for point in range(POINTS):
        heights[point] = _DOUBLE_WEIGHTS[point] * exponential(-_polynomial(series, _PLACES[point]))
    for index in range(count):
        a = heavy[2 * index + 1] * scale
        for point in range(POINTS):
            heights[point] *= 1 - a * _PLACES[point]

    moments, total = _moments(heights), 0.0
    for node in range(len(masses)):
        chance = masses[node] = _polynomial(moments, masses[node] * scale)
        total += chance
    for index in range(count):
        a, chance = heavy[2 * index + 1] * scale, 0.0
        for point in range(POINTS):
            chance += a * heights[point] / (1 - a * _PLACES[point])
        masses[int(heavy[2 * index])] = chance
        total += chance
    scale_to_one(masses, total)


def perturbed_step(seat: Seat, t: int, rate: float) -> None:
    _chances(seat.masses, exponentiate(seat.total, rate, seat.weights, seat.masses))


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
    # As 1 − a·v ≥ (1 − v)^a, a node's chance is at least a/(1 + Σa).
    near_gibbs=NearGibbs(per_mass=1.0),
    bound=_bound,
    other_names=("fpl", "follow-the-perturbed-leader"),
)
