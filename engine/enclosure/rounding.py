"""Arithmetic rounded outward. A result that is exact stays exact, so that ties can be decided."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from ..kernels import njit

# Eight times the greatest relative error of one rounding.
ROUNDING = 2.0**-50
# Covers a sum of many terms, and the error of the mathematical library: 64 units in the last place.
ALLOWANCE = 2.0**-46
# Covers underflow. Below it, the error of a product cannot be recovered.
TINY = 2.0**-960
# A result that overflows is still finite, and at least this large.
HUGE = 1e308

# These kernels allocate nothing, so they need not count references. None may use fastmath.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True}
kernel = njit(no_cfunc_wrapper=True, **_OPTIONS)
inline = njit(no_cfunc_wrapper=True, forceinline=True, **_OPTIONS)
# numba compiles all that a kernel calls once more for each caller, and each caller's caller. So the
# thin layers above the interpreter are unfolded into their callers before anything is compiled.
unfolded = njit(inline="always", **_OPTIONS)


def _fused(context: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a·b + c with a single rounding."""
    return a(a, a, a), lambda context, builder, signature, arguments: builder.fma(*arguments)


fused: Any = intrinsic(_fused)


@inline
def raised(rounded: float, lost: float) -> float:
    """Return the next number up if rounding lost something positive. `rounded` is then not 0."""
    bits = np.float64(rounded).view(np.int64)
    above = np.int64(bits + (1 if rounded > 0 else -1)).view(np.float64)
    return above if lost > 0 else rounded


@inline
def _lost_in_sum(a: float, b: float) -> float:
    """Knuth's exact error of a sum."""
    part = (a + b) - a
    return (a - ((a + b) - part)) + (b - part)


@inline
def sum_up(a: float, b: float) -> float:
    total = raised(a + b, _lost_in_sum(a, b))
    return max(total, -HUGE) if total == total else np.inf


@inline
def sum_down(a: float, b: float) -> float:
    total = -raised(-(a + b), -_lost_in_sum(a, b))
    return min(total, HUGE) if total == total else -np.inf


@inline
def product_up(a: float, b: float) -> float:
    """An infinite end of an interval times zero is zero."""
    product = a * b
    underflow = 2 * TINY if (a > 0) == (b > 0) else -0.0
    rounded = raised(product, fused(a, b, -product)) if abs(product) > TINY else underflow
    return (product if product == 0 else 0.0) if (a == 0) | (b == 0) else rounded


@inline
def product_down(a: float, b: float) -> float:
    return -product_up(-a, b)


@inline
def quotient_up(a: float, b: float) -> float:
    quotient = a / b
    if (abs(quotient) > TINY) & (abs(a) > TINY):
        lost = fused(-quotient, b, a)
        return raised(quotient, lost if b > 0 else -lost)
    if (a == 0) | (abs(b) == np.inf):
        return quotient if quotient == quotient else np.inf
    return 2 * quotient + 2 * TINY if (a > 0) == (b > 0) else -0.0


@inline
def quotient_down(a: float, b: float) -> float:
    return -quotient_up(-a, b)


@inline
def root_up(a: float) -> float:
    root = np.sqrt(a)
    return raised(root, fused(-root, root, a)) if a > TINY else 2 * root


@inline
def root_down(a: float) -> float:
    root = np.sqrt(a)
    return -raised(-root, fused(root, root, -a)) if a > TINY else root / 2


@inline
def centre_and_radius(low: float, high: float) -> tuple[float, float]:
    """Return a centre, and a radius that reaches both ends from it."""
    centre = low / 2 + high / 2
    return centre, max(sum_up(high, -centre), sum_up(centre, -low))
