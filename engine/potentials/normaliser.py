"""The bracketed search for ν, which gives a strategy mass 1 (Propositions S.3 and S.4)."""

import numpy as np
from numba.extending import register_jitable

from ..kernels import njit
from ..simd import greatest, larger, scale_to_one
from ..types import Floats
from .base import Scalar

# What one round's search leaves for the next.
PARAMETER, NU, RATE, SLOPE, NODES = range(5)
TOLERANCE = 1e-9
MOST_STEPS = 200
# A bracket that allows a greater density is narrowed, which takes a pass over the nodes.
DENSEST = 1e6


def new_memory(parameter: float) -> Floats:
    memory = np.zeros(5)
    memory[PARAMETER] = parameter
    return memory


@njit(cache=True, fastmath=True)
def drift(total: Floats, reward: Floats, growth: float, masses: Floats) -> tuple[float, ...]:
    """Return the least, likeliest and greatest value of ν_(t+1) − g·ν_t, for g = η_t/η_(t+1).

    The mass cannot stay 1 if every score rises or every score falls, so that difference lies within
    the range of (g−1)·U_t − u_(t+1). This is Proposition S.4 for rewards of either sign, as tight
    as the rewards seen allow. `total` is U_(t+1) and `masses` the last strategy.
    """
    rise = (growth - 1) * total[0] - growth * reward[0]
    fall, likeliest = -rise, 0.0
    for node in range(len(total)):
        change = (growth - 1) * total[node] - growth * reward[node]
        fall, rise = larger(fall, -change), larger(rise, change)
        likeliest += masses[node] * change
    return -fall, likeliest, rise


@njit(cache=True, fastmath=True)
def _measure_of(lead: float, total: Floats, weights: Floats) -> float:
    """Return the measure of the nodes that reach max U."""
    measure = 0.0
    for node in range(len(total)):
        measure += weights[node] * (total[node] >= lead)
    return measure


@register_jitable(fastmath=True, error_model="numpy")
def _mass(
    phi: Scalar, total: Floats, lead: float, rate: float, top: float, weights: Floats,
    parameter: float, masses: Floats,
) -> float:  # fmt: skip
    summed = 0.0
    for node in range(len(total)):
        mass = weights[node] * phi(rate * (total[node] - lead) + top, parameter)
        masses[node] = mass
        summed += mass
    return summed


@register_jitable(error_model="numpy")
def normalise(
    phi: Scalar, inverse: Scalar, total: Floats, reward: Floats, rate: float, weights: Floats,
    memory: Floats, masses: Floats,
) -> None:  # fmt: skip
    """Write the masses μ·φ(η·(U + ν))₊. It is called once a round, and starts from the last ν."""
    parameter, lead = memory[PARAMETER], greatest(total)
    # The unknown is the leader's score, top = η·(max U + ν). The leader's density is at least 1.
    level = low = top = inverse(1.0, parameter)
    high, slope = inverse(DENSEST, parameter), 1.0
    ceiling = high
    if memory[NODES] == len(total):
        growth = memory[RATE] / rate
        least, likeliest, most = drift(total, reward, growth, masses)
        kept = lead + growth * memory[NU]
        rounding = 1e-14 * (abs(lead) + abs(kept))
        low = max(low, rate * (kept + least - rounding))
        high = max(min(high, rate * (kept + most + rounding)), level)
        top, slope = rate * (kept + likeliest), memory[SLOPE]
    if high == ceiling:
        # The leader's mass is at most 1, so nothing overflows below this.
        high = inverse(1 / _measure_of(lead, total, weights), parameter)
    low = min(low, high)
    top = min(max(top, low), high)

    # φ⁻¹(mass) is nearly linear in `top`, so secants need about three steps.
    last_top = last_excess = 0.0
    for step in range(MOST_STEPS):
        summed = _mass(phi, total, lead, rate, top, weights, parameter, masses)
        excess = inverse(summed, parameter) - level
        if step and excess != last_excess:
            slope = (excess - last_excess) / (top - last_top)
        low, high = (low, top) if excess > 0 else (top, high)
        guess = top - excess / slope
        if step % 8 == 7 or not low <= guess <= high:
            guess = (low + high) / 2
        if abs(summed - 1) < TOLERANCE or guess == top:
            break
        last_top, last_excess, top = top, excess, guess
    scale_to_one(masses, summed)
    memory[NU], memory[RATE], memory[NODES] = top / rate - lead, rate, len(total)
    memory[SLOPE] = slope if slope > 0 else 1.0
