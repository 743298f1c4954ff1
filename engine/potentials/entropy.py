"""The exponential potential, whose normaliser has a closed form."""

import math

import numpy as np
from numba import njit

from ..types import Floats

# A node this far behind the leader has less mass than any random number can resolve.
NEGLIGIBLE = -80.0
_TAYLOR = tuple(1 / math.factorial(order) for order in range(12, -1, -1))
_LOG_TWO = math.log(2)
# Adding this rounds to a whole number, and leaves that number in the low bits.
_ROUNDER = 1.5 * 2**52


@njit(cache=True, fastmath={"contract"})
def _decay(z: float) -> float:
    """Return exp(z) to 14 digits for z ≤ 0. Unlike the C library's, it compiles to SIMD."""
    rounded = max(z, NEGLIGIBLE) * (1 / _LOG_TWO) + _ROUNDER
    rest = max(z, NEGLIGIBLE) - (rounded - _ROUNDER) * _LOG_TWO
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    power_of_two = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)
    return float(series * power_of_two) if z > NEGLIGIBLE else 0.0


@njit(cache=True, fastmath=True)
def greatest(values: Floats) -> float:
    """Return the maximum of finite values. `ndarray.max` looks for NaN, which prevents SIMD."""
    best = values[0]
    for index in range(len(values)):
        best = max(best, values[index])
    return float(best)


@njit(cache=True, fastmath=True)
def scale_to_one(masses: Floats) -> None:
    total = 0.0
    for node in range(len(masses)):
        total += masses[node]
    factor = 1 / total
    for node in range(len(masses)):
        masses[node] *= factor


@njit(cache=True)
def gibbs_masses(total: Floats, rate: float, weights: Floats, masses: Floats) -> None:
    """Write the cell masses p_i ∝ μ_i·exp(η·U_i), all shaped (n,). `total` may be `masses`."""
    # U_t grows with t, so unshifted scores would overflow.
    lead = greatest(total)
    for node in range(len(total)):
        masses[node] = rate * (total[node] - lead)
    for node in range(len(total)):
        masses[node] = weights[node] * _decay(masses[node])
    scale_to_one(masses)
