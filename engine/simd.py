"""Passes over a mesh, written so that they compile to vector instructions."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from .kernels import njit
from .types import Floats

# A node this far behind the leader has less mass than any random number can resolve.
NEGLIGIBLE = -80.0
_LOG_TWO = math.log(2)
# (2^r − 1)/r for |r| ≤ ½. A fit at Chebyshev's points needs fewer terms than Taylor's series.
_PLACES = np.cos(np.pi * (np.arange(10) + 0.5) / 10) / 2
_POWER_OF_TWO = tuple(np.polyfit(_PLACES, np.expm1(_LOG_TWO * _PLACES) / _PLACES, 9).tolist())
_TAYLOR = tuple(1 / math.factorial(order) for order in range(7, -1, -1))
# Adding this rounds to a whole number, and leaves that number in the low bits.
_ROUNDER = 1.5 * 2**52
_ODD_RECIPROCALS = tuple(2 / order for order in range(19, 0, -2))
_ROOT_OF_HALF_BITS = int(np.float64(0.5**0.5).view(np.int64))
_ROUNDER_BITS = int(np.float64(_ROUNDER).view(np.int64))

_scalar = njit(fastmath={"contract"}, error_model="numpy", forceinline=True)


def _larger(context: Any, first: Any, second: Any) -> Any:
    """Return the larger of two floats. LLVM leaves a loop over the built-in `max` scalar."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        maximum = builder.module.declare_intrinsic(
            "llvm.maxnum", [kind], ir.FunctionType(kind, [kind, kind])
        )
        return builder.call(maximum, arguments, fastmath=["nnan", "nsz"])

    return first(first, first), generate


larger: Any = intrinsic(_larger)


@_scalar
def exponential(z: float) -> float:
    """Return exp(z) to 14 digits for z < 700, and 0 where that is negligible."""
    power = z * (1 / _LOG_TWO)
    rounded = power + _ROUNDER
    rest, series = power - (rounded - _ROUNDER), _POWER_OF_TWO[0]
    for coefficient in _POWER_OF_TWO[1:]:
        series = series * rest + coefficient
    bits = np.float64(series * rest + 1).view(np.int64) + (np.float64(rounded).view(np.int64) << 52)
    return float(np.int64(bits).view(np.float64)) if z > NEGLIGIBLE else 0.0


@_scalar
def single_exponential(z: np.float32) -> np.float32:
    """Return the same in single precision, for z < 80. Twice as many fit in a vector."""
    rounder = np.float32(1.5 * 2**23)
    rounded = z * np.float32(1 / _LOG_TWO) + rounder
    rest, series = z - (rounded - rounder) * np.float32(_LOG_TWO), np.float32(0)
    for coefficient in _TAYLOR:
        series = series * rest + np.float32(coefficient)
    power_of_two = np.int32((np.float32(rounded).view(np.int32) + 127) << 23).view(np.float32)
    return series * power_of_two if z > np.float32(NEGLIGIBLE) else np.float32(0)


@_scalar
def logarithm(x: float) -> float:
    """Return log(x) to 15 digits for a positive normal number, as k·log 2 + 2·atanh(s)."""
    bits = np.float64(x).view(np.int64)
    power = (bits - _ROOT_OF_HALF_BITS) >> 52
    mantissa = np.int64(bits - (power << 52)).view(np.float64)
    ratio, series = (mantissa - 1) / (mantissa + 1), 0.0
    for coefficient in _ODD_RECIPROCALS:
        series = series * (ratio * ratio) + coefficient
    whole = np.int64(power + _ROUNDER_BITS).view(np.float64) - _ROUNDER
    return float(whole * _LOG_TWO + ratio * series)


@njit(cache=True, fastmath=True)
def greatest(values: Floats) -> float:
    """Return the maximum of finite values."""
    best = values[0]
    for index in range(len(values)):
        best = larger(best, values[index])
    return float(best)


@njit(cache=True, fastmath=True, error_model="numpy")
def scale_to_one(masses: Floats, total: float) -> None:
    """Divide masses by their `total`, which the pass that wrote them has added up."""
    factor = 1 / total
    for node in range(len(masses)):
        masses[node] *= factor


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def inner(masses: Floats, values: Floats) -> float:
    """Return Σ masses·values over the masses. It is not finite if some value is not."""
    total = 0.0
    for node in range(len(masses)):
        total += masses[node] * values[node]
    return total
