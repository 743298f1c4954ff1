"""Enclosures of the functions of one argument.

Each is replaced by its Taylor quadratic about the middle of the argument's interval. Where f‴ keeps
its sign the remainder is monotone, so its extremes are at the ends. Elsewhere it is at most
max|f‴|·r³/6 for the radius r.
"""

import math

import numpy as np

from ..types import Floats
from . import opcodes as op
from .forms import ERROR, HIGH, LOW, approximate, ramp
from .rounding import (
    ALLOWANCE,
    ROUNDING,
    TINY,
    fused,
    inline,
    kernel,
    product_down,
    product_up,
    raised,
    root_down,
    root_up,
)

_ALL, _UNIT, _ABOVE_ZERO = (-np.inf, np.inf), (-1.0, 1.0), (0.0, np.inf)
_STEADY = (np.nan, 0.0)
# The limits of the argument and of the value; 1 if f rises and −1 if it falls; the |z| at which f‴
# changes sign; and a bound on |f‴|.
_FACTS = {
    op.NEGATE: (*_ALL, *_ALL, -1, *_STEADY),
    op.ABS: (*_ALL, *_ABOVE_ZERO, 0, *_STEADY),
    op.SQUARE: (*_ALL, *_ABOVE_ZERO, 0, *_STEADY),
    op.RECIPROCAL: (*_ALL, *_ALL, -1, *_STEADY),
    op.SQRT: (*_ABOVE_ZERO, *_ABOVE_ZERO, 1, *_STEADY),
    op.CBRT: (*_ALL, *_ALL, 1, 0.0, np.inf),
    op.EXP: (*_ALL, *_ABOVE_ZERO, 1, *_STEADY),
    op.EXPM1: (*_ALL, -1.0, np.inf, 1, *_STEADY),
    op.LOG: (*_ABOVE_ZERO, *_ALL, 1, *_STEADY),
    op.FINITE_LOG: (5e-324, np.inf, *_ALL, 1, *_STEADY),
    op.LOG1P: (-1.0, np.inf, *_ALL, 1, *_STEADY),
    op.SIN: (*_ALL, *_UNIT, 0, np.nan, 1.0),
    op.COS: (*_ALL, *_UNIT, 0, np.nan, 1.0),
    op.ASIN: (*_UNIT, *_ALL, 1, *_STEADY),
    op.ACOS: (*_UNIT, *_ABOVE_ZERO, -1, *_STEADY),
    op.ATAN: (*_ALL, *_ALL, 1, 3**-0.5, 2.0),
    op.SINH: (*_ALL, *_ALL, 1, *_STEADY),
    op.COSH: (*_ALL, 1.0, np.inf, 0, 0.0, np.inf),
    op.TANH: (*_ALL, *_UNIT, 1, math.atanh(3**-0.5), 2.0),
    op.ASINH: (*_ALL, *_ALL, 1, 0.5**0.5, 1.0),
    op.ACOSH: (1.0, np.inf, *_ABOVE_ZERO, 1, *_STEADY),
    op.ATANH: (*_UNIT, *_ALL, 1, *_STEADY),
    op.ERF: (*_ALL, *_UNIT, 1, 0.5**0.5, 2.26),
}
FACTS = np.array([_FACTS.get(opcode, (0.0,) * 7) for opcode in range(max(_FACTS) + 1)])
FROM, TO, _LEAST, _GREATEST, DIRECTION, _TURN, _THIRD = range(7)


@kernel
def _value(opcode: int, z: float) -> float:
    if opcode == op.EXP:
        return np.exp(z)
    if opcode == op.SIN:
        return np.sin(z)
    if opcode == op.COS:
        return np.cos(z)
    if opcode == op.LOG or opcode == op.FINITE_LOG:
        return np.log(z)
    if opcode == op.TANH:
        return np.tanh(z)
    if opcode == op.CBRT:
        # numba's cube root is a power, whose error grows with the exponent. Newton's step mends it.
        root = np.cbrt(z)
        return root - (root - z / root / root) / 3 if 0 < abs(root) < np.inf else root
    if opcode == op.EXPM1:
        return np.expm1(z)
    if opcode == op.LOG1P:
        return np.log1p(z)
    if opcode == op.ASIN:
        return np.arcsin(z)
    if opcode == op.ACOS:
        return np.arccos(z)
    if opcode == op.ATAN:
        return np.arctan(z)
    if opcode == op.SINH:
        return np.sinh(z)
    if opcode == op.COSH:
        return np.cosh(z)
    if opcode == op.ASINH:
        return np.arcsinh(z)
    if opcode == op.ACOSH:
        return np.arccosh(z)
    return np.arctanh(z) if opcode == op.ATANH else math.erf(z)


@kernel
def _derivatives(opcode: int, z: float, f: float) -> tuple[float, float]:
    """Return f′(z) and f″(z), in forms that lose no digits, given f(z)."""
    if opcode == op.EXP or opcode == op.EXPM1:
        slope = f if opcode == op.EXP else np.exp(z)
        return slope, slope
    if opcode == op.SIN or opcode == op.COS:
        return (np.cos(z) if opcode == op.SIN else -np.sin(z)), -f
    if opcode == op.LOG or opcode == op.FINITE_LOG or opcode == op.LOG1P:
        slope = 1 / (1 + z if opcode == op.LOG1P else z)
        return slope, -slope * slope
    if opcode == op.TANH:
        slope = 1 / np.cosh(z) ** 2
        return slope, -2 * f * slope
    if opcode == op.CBRT:
        return f / z / 3, -2 * f / z / z / 9
    if opcode == op.SINH or opcode == op.COSH:
        return (np.cosh(z) if opcode == op.SINH else np.sinh(z)), f
    if opcode == op.ERF:
        slope = 2 / np.sqrt(np.pi) * np.exp(-z * z)
        return slope, -2 * z * slope
    if opcode == op.ATAN or opcode == op.ATANH:
        slope = 1 / (1 + z * z if opcode == op.ATAN else (1 - z) * (1 + z))
        return slope, (-2 if opcode == op.ATAN else 2) * z * slope * slope
    if opcode == op.ASIN or opcode == op.ACOS:
        slope = (1 if opcode == op.ASIN else -1) / np.sqrt((1 - z) * (1 + z))
        return slope, z * slope**3
    slope = 1 / np.sqrt(1 + z * z if opcode == op.ASINH else (z - 1) * (z + 1))
    return slope, -z * slope**3


@inline
def _taylor(
    out: Floats, a: Floats, lane: int, ends: tuple[float, float], at_ends: tuple[float, float],
    terms: tuple[float, float, float], third: float,
) -> None:  # fmt: skip
    """Record the quadratic about the middle of `ends`. `third` is 0 if f‴ keeps its sign."""
    constant, slope, bend = terms
    middle = ends[0] / 2 + ends[1] / 2
    left, right = ends[0] - middle, ends[1] - middle
    radius = max(-left, right)
    below = at_ends[0] - (constant + left * (slope + left * bend))
    above = at_ends[1] - (constant + right * (slope + right * bend))
    shift = below / 2 + above / 2 if third == 0 else 0.0
    remainder = abs(above - below) / 2 if third == 0 else third * radius**3 / 6
    sizes = abs(constant) + radius * (abs(slope) + radius * abs(bend))
    sizes += max(abs(at_ends[0]), abs(at_ends[1]))
    # A coefficient that underflows is still multiplied by the radius, or by its square.
    error = remainder + 2 * ALLOWANCE * sizes + TINY * radius * radius
    approximate(out, a, lane, middle, (constant + shift, slope, bend), error)


@inline
def _holds_phase(low: float, high: float, phase: float) -> bool:
    """Say if an interval may hold a point 2π·(phase + k), for a whole number k."""
    first, last = low / (2 * np.pi) - phase, high / (2 * np.pi) - phase
    slack = ROUNDING * (1 + abs(first) + abs(last))
    return not np.ceil(first - slack) > last + slack


@kernel
def library_function(out: Floats, a: Floats, opcode: int, n: int) -> None:
    """Enclose f on the part of a's interval where it is defined."""
    facts = FACTS[opcode]
    for lane in range(n):
        low = min(max(a[LOW, lane], facts[FROM]), facts[TO])
        high = min(max(a[HIGH, lane], facts[FROM]), facts[TO])
        at_low, at_high = _value(opcode, low), _value(opcode, high)
        least, greatest = min(at_low, at_high), max(at_low, at_high)
        turn, third = facts[_TURN], facts[_THIRD]
        if opcode == op.SIN or opcode == op.COS:
            crest = 0.25 if opcode == op.SIN else 0.0
            greatest = 1.0 if _holds_phase(low, high, crest) else greatest
            least = -1.0 if _holds_phase(low, high, crest + 0.5) else least
        elif opcode == op.COSH and low < 0 < high:
            least, third = 1.0, greatest * (1 + ALLOWANCE)
        elif not max(low, -high, 0.0) * (1 - ROUNDING) <= turn <= max(-low, high) * (1 + ROUNDING):
            third = 0.0
        middle = low / 2 + high / 2
        f = _value(opcode, middle)
        slope, second = _derivatives(opcode, middle, f)
        _taylor(out, a, lane, (low, high), (at_low, at_high), (f, slope, second / 2), third)
        # Only exp underflows to zero. Any other zero is exact.
        under = TINY if 0 < abs(least) < TINY else 0.0
        over = TINY if 0 < abs(greatest) < TINY or opcode == op.EXP else 0.0
        least = least * (1 - ALLOWANCE if least > 0 else 1 + ALLOWANCE) - under
        greatest = greatest * (1 + ALLOWANCE if greatest > 0 else 1 - ALLOWANCE) + over
        out[LOW, lane] = min(max(least, facts[_LEAST]), 1e308)
        out[HIGH, lane] = min(greatest, facts[_GREATEST])


@kernel
def square_root(out: Floats, a: Floats, n: int) -> None:
    for lane in range(n):
        low, high = max(a[LOW, lane], 0.0), max(a[HIGH, lane], 0.0)
        least, greatest, middle = root_down(low), root_up(high), low / 2 + high / 2
        root = np.sqrt(middle)
        slope = 0.5 / root
        terms = root, slope, -slope / middle / 4
        _taylor(out, a, lane, (low, high), (least, greatest), terms, 0.0)
        out[LOW, lane], out[HIGH, lane] = least, greatest


@kernel
def reciprocal(out: Floats, a: Floats, n: int) -> None:
    """A zero at an end counts by its sign, as it does when the formula is evaluated."""
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        at_low, at_high, f = 1 / low, 1 / high, 1 / (low / 2 + high / 2)
        _taylor(out, a, lane, (low, high), (at_low, at_high), (f, -f * f, f * f * f), 0.0)
        positive, negative = (low >= 0) & (at_low >= 0), (high <= 0) & (at_high <= 0)
        sign = 1.0 if positive else -1.0
        least = -raised(-at_high, sign * fused(at_high, high, -1.0))
        greatest = raised(at_low, sign * fused(-at_low, low, 1.0))
        out[LOW, lane] = least if positive | negative else -np.inf
        out[HIGH, lane] = greatest if positive | negative else np.inf
        out[ERROR, lane] = out[ERROR, lane] if positive | negative else np.nan


@kernel
def square(out: Floats, a: Floats, n: int) -> None:
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        nearest, farthest = max(0.0, low, -high), max(-low, high)
        approximate(out, a, lane, 0.0, (0.0, 0.0, 1.0), 0.0)
        out[LOW, lane] = product_down(nearest, nearest)
        out[HIGH, lane] = product_up(farthest, farthest)


@kernel
def absolute(out: Floats, a: Floats, n: int) -> None:
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        slope, height = ramp(low, high)
        error = height + (ROUNDING * (high - low) if height > 0 else 0.0)
        approximate(out, a, lane, 0.0, (height, 2 * slope - 1, 0.0), error)
        out[LOW, lane], out[HIGH, lane] = max(0.0, low, -high), max(-low, high)


@kernel
def negate(out: Floats, a: Floats, n: int) -> None:
    for lane in range(n):
        approximate(out, a, lane, 0.0, (0.0, -1.0, 0.0), 0.0)
        out[LOW, lane], out[HIGH, lane] = -a[HIGH, lane], -a[LOW, lane]
