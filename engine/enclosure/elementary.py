"""exp, tanh, sin and cos without branches or calls, so that a loop over lanes vectorises.

Each takes out a whole number of ln 2 or of π/2, whose digits are split over several doubles, and
sums a Taylor series in the rest. Each is right to a few units in the last place.
"""

import math

import numpy as np

from .rounding import fused, inline

LARGEST_ANGLE = 2.0**45
_LOG_TWO = 0.6931471805599453, 2.3190468138462996e-17
_QUARTER_TURN = 1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33
_EXP = tuple(1 / math.factorial(order) for order in range(14, 0, -1))
_SINE = tuple((-1) ** order / math.factorial(2 * order + 1) for order in range(8, -1, -1))
_COSINE = tuple((-1) ** order / math.factorial(2 * order) for order in range(8, -1, -1))


@inline
def _series(coefficients: tuple[float, ...], z: float) -> float:
    total = coefficients[0]
    for order in range(1, len(coefficients)):
        total = fused(total, z, coefficients[order])
    return total


@inline
def _power_of_two(exponent: int) -> float:
    return float(np.int64((exponent + 1023) << 52).view(np.float64))


@inline
def _reduced(z: float) -> tuple[int, float]:
    """Return k and p such that exp(z) is 2^k·(1 + p), or is 0 or infinite as a double."""
    z = min(z, 720.0) if z > -760 else -760.0
    whole = np.rint(z * (1 / _LOG_TWO[0]))
    rest = fused(-whole, _LOG_TWO[1], fused(-whole, _LOG_TWO[0], z))
    return int(whole), rest * _series(_EXP, rest)


@inline
def exp(z: float) -> float:
    power, excess = _reduced(z)
    return (1 + excess) * _power_of_two(power >> 1) * _power_of_two(power - (power >> 1))


@inline
def tanh_and_slope(z: float) -> tuple[float, float]:
    power, excess = _reduced(-2 * abs(z))
    scale = _power_of_two(power >> 1) * _power_of_two(power - (power >> 1))
    share = 1 / (1 + scale * (1 + excess))
    size = fused(-scale, excess, 1 - scale) * share
    return math.copysign(size, z), 4 * scale * (1 + excess) * share * share


@inline
def sine_and_slope(z: float, quarters: int) -> tuple[float, float]:
    """Return sin and cos of z plus some quarter turns. Past LARGEST_ANGLE they mean nothing."""
    z = z if abs(z) < LARGEST_ANGLE else 0.0
    whole = np.rint(z * (2 / np.pi))
    rest = fused(-whole, _QUARTER_TURN[1], fused(-whole, _QUARTER_TURN[0], z))
    rest = fused(-whole, _QUARTER_TURN[2], rest) if whole else z
    sine, cosine = rest * _series(_SINE, rest * rest), _series(_COSINE, rest * rest)
    quadrant = int(whole) + quarters
    value, slope = (cosine if quadrant & 1 else sine), (-sine if quadrant & 1 else cosine)
    return (-value if quadrant & 2 else value), (-slope if quadrant & 2 else slope)
