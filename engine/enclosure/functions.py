"""Enclosures of the functions of one argument.

Each is replaced by its Taylor quadratic about the middle of the argument's interval, of radius r.
Where f‴ keeps its sign the remainder is monotone, so its extremes are at the ends. Elsewhere it is
at most max|f‴|·r³/6. Where its cubic part is known, three quarters of that go into the slope,
since t³ is within r³/4 of ¾r²t.
"""

import math

import numpy as np

from ..types import Floats
from . import opcodes as op
from .elementary import LARGEST_ANGLE, exp, sine_and_slope, tanh_and_slope
from .forms import ERROR, FIRST, HIGH, LOW, approximate, check_rows, ramp
from .rounding import (
    ALLOWANCE,
    HUGE,
    ROUNDING,
    TINY,
    centre_and_radius,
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
# In place of a bound on |f‴|: it keeps its sign, and so does the fourth derivative.
_VERY_STEADY = -1.0
# The limits of the argument and of the value; 1 if f rises and −1 if it falls; the |z| at which f‴
# changes sign; and a bound on |f‴|.
_FACTS = {
    op.NEGATE: (*_ALL, *_ALL, -1, *_STEADY),
    op.ABS: (*_ALL, *_ABOVE_ZERO, 0, *_STEADY),
    op.SQUARE: (*_ALL, *_ABOVE_ZERO, 0, *_STEADY),
    op.RECIPROCAL: (*_ALL, *_ALL, -1, *_STEADY),
    op.SQRT: (*_ABOVE_ZERO, *_ABOVE_ZERO, 1, *_STEADY),
    op.CBRT: (*_ALL, *_ALL, 1, 0.0, np.inf),
    op.EXP: (*_ALL, *_ABOVE_ZERO, 1, np.nan, _VERY_STEADY),
    op.EXPM1: (*_ALL, -1.0, np.inf, 1, *_STEADY),
    op.LOG: (*_ABOVE_ZERO, *_ALL, 1, np.nan, _VERY_STEADY),
    op.FINITE_LOG: (5e-324, np.inf, *_ALL, 1, *_STEADY),
    op.LOG1P: (-1.0, np.inf, *_ALL, 1, *_STEADY),
    op.SIN: (*_ALL, *_UNIT, 0, *_STEADY),
    op.COS: (*_ALL, *_UNIT, 0, *_STEADY),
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
    op.X_LOG_X: (*_ABOVE_ZERO, *_ALL, 0, *_STEADY),
}
FACTS = np.array([_FACTS.get(opcode, (0.0,) * 7) for opcode in range(max(_FACTS) + 1)])
FROM, TO, _LEAST, _GREATEST, DIRECTION, _TURN, _THIRD = range(7)


@kernel
def _value(opcode: int, z: float) -> float:
    if opcode == op.LOG or opcode == op.FINITE_LOG:
        return np.log(z)
    if opcode == op.X_LOG_X:
        return z * np.log(z) if z else 0.0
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
    if opcode == op.EXPM1:
        slope = np.exp(z)
        return slope, slope
    if opcode == op.X_LOG_X:
        return 1 + np.log(z), 1 / z
    if opcode == op.LOG or opcode == op.FINITE_LOG or opcode == op.LOG1P:
        slope = 1 / (1 + z if opcode == op.LOG1P else z)
        return slope, -slope * slope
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
    even, odd = below / 2 + above / 2, above / 2 - below / 2
    shift, remainder = (even, abs(odd)) if third <= 0 else (0.0, third * radius**3 / 6)
    # The remainder is g(t)·t³ with g monotone, so it is within |even| of odd·(t/r)³.
    if (third == _VERY_STEADY) & (abs(odd) / 4 + abs(even) < remainder):
        shift, remainder, slope = 0.0, abs(odd) / 4 + abs(even), slope + 0.75 * odd / radius
    sizes = abs(constant) + radius * (abs(slope) + radius * abs(bend))
    sizes += max(abs(at_ends[0]), abs(at_ends[1]))
    # A coefficient that underflows is still multiplied by the radius, or by its square.
    error = remainder + 2 * ALLOWANCE * sizes + TINY * radius * radius
    approximate(out, a, lane, middle, (constant + shift, slope, bend), error)


@inline
def _holds_phase(low: float, high: float, phase: float) -> bool:
    """Say if an interval may hold a point 2π·(phase + k), for a whole number k."""
    first, last = low * (0.5 / np.pi) - phase, high * (0.5 / np.pi) - phase
    slack = ROUNDING * (1 + abs(first) + abs(last))
    return not np.ceil(first - slack) > last + slack


@inline
def _underflows(value: float) -> bool:
    return (value != 0) & (abs(value) < TINY)


@inline
def _widened(least: float, greatest: float) -> tuple[float, float]:
    """Allow for the library's error in the two ends of a range."""
    under, over = TINY * _underflows(least), TINY * _underflows(greatest)
    least = least * (1 - ALLOWANCE if least > 0 else 1 + ALLOWANCE) - under
    return least, greatest * (1 + ALLOWANCE if greatest > 0 else 1 - ALLOWANCE) + over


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
        if opcode == op.X_LOG_X and low < 0.3679 and high > 0.3678:
            least = -1 / np.e
        elif opcode == op.COSH and low < 0 < high:
            least, third = 1.0, greatest * (1 + ALLOWANCE)
        elif not max(low, -high, 0.0) * (1 - ROUNDING) <= turn <= max(-low, high) * (1 + ROUNDING):
            third = min(third, 0.0)
        middle = low / 2 + high / 2
        f = _value(opcode, middle)
        slope, second = _derivatives(opcode, middle, f)
        _taylor(out, a, lane, (low, high), (at_low, at_high), (f, slope, second / 2), third)
        least, greatest = _widened(least, greatest)
        out[LOW, lane] = min(max(least, facts[_LEAST]), HUGE)
        out[HIGH, lane] = max(min(greatest, facts[_GREATEST]), -HUGE)


@kernel
def exponential(out: Floats, a: Floats, n: int) -> None:
    check_rows(out, a)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        at_low, at_high, f = exp(low), exp(high), exp(low / 2 + high / 2)
        _taylor(out, a, lane, (low, high), (at_low, at_high), (f, f, f / 2), _VERY_STEADY)
        least, greatest = _widened(at_low, at_high)
        # Unlike any other function's zero, this one may be an underflow.
        out[LOW, lane], out[HIGH, lane] = min(max(least, 0.0), HUGE), greatest + TINY


@kernel
def hyperbolic_tangent(out: Floats, a: Floats, n: int) -> None:
    """The fourth derivative is at most 4.1, and at most 8 times the first."""
    check_rows(out, a)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        middle, radius = centre_and_radius(low, high)
        (at_low, slope_low), (at_high, slope_high) = tanh_and_slope(low), tanh_and_slope(high)
        f, slope = tanh_and_slope(middle)
        steepest = 1.0 if (low < 0) & (high > 0) else max(slope_low, slope_high) + TINY
        third, square = slope * (6 * f * f - 2), radius * radius
        error = square * (abs(third) * radius + min(8 * steepest, 4.1) * square) / 24
        error += 2 * ALLOWANCE * (abs(f) + radius * slope) * (1 + 4 * square)
        approximate(out, a, lane, middle, (f, slope + third * square / 8, -f * slope), error)
        least, greatest = _widened(at_low, at_high)
        out[LOW, lane], out[HIGH, lane] = max(least, -1.0), min(greatest, 1.0)


@kernel
def wave(out: Floats, a: Floats, opcode: int, n: int) -> None:
    """Enclose a sine or a cosine."""
    check_rows(out, a)
    quarters, crest = (0, 0.25) if opcode == op.SIN else (1, 0.0)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        middle, radius = centre_and_radius(low, high)
        f, slope = sine_and_slope(middle, quarters)
        square, known = radius * radius, max(-low, high) < LARGEST_ANGLE
        error = square * (abs(slope) * radius + square) / 24 if known else np.nan
        error += 2 * ALLOWANCE * (abs(f) + radius * abs(slope)) * (1 + square)
        approximate(out, a, lane, middle, (f, slope * (1 - square / 8), -f / 2), error)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        at_low, at_high = sine_and_slope(low, quarters)[0], sine_and_slope(high, quarters)[0]
        least, greatest = _widened(min(at_low, at_high), max(at_low, at_high))
        unknown = not max(-low, high) < LARGEST_ANGLE
        out[LOW, lane] = (
            -1.0 if unknown | _holds_phase(low, high, crest + 0.5) else max(least, -1.0)
        )
        out[HIGH, lane] = 1.0 if unknown | _holds_phase(low, high, crest) else min(greatest, 1.0)


@kernel
def square_root(out: Floats, a: Floats, n: int) -> None:
    check_rows(out, a)
    for lane in range(n):
        low, high = max(a[LOW, lane], 0.0), max(a[HIGH, lane], 0.0)
        least, greatest, middle = root_down(low), root_up(high), low / 2 + high / 2
        root = np.sqrt(middle)
        slope = 0.5 / root
        terms = root, slope, -slope / middle / 4
        _taylor(out, a, lane, (low, high), (least, greatest), terms, _VERY_STEADY)
        out[LOW, lane], out[HIGH, lane] = least, greatest


@kernel
def reciprocal(out: Floats, a: Floats, n: int) -> None:
    """A zero at an end counts by its sign, as it does when the formula is evaluated."""
    check_rows(out, a)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        at_low, at_high, f = 1 / low, 1 / high, 1 / (low / 2 + high / 2)
        _taylor(out, a, lane, (low, high), (at_low, at_high), (f, -f * f, f * f * f), _VERY_STEADY)
        positive, negative = (low >= 0) & (at_low >= 0), (high <= 0) & (at_high <= 0)
        sign = 1.0 if positive else -1.0
        least = -raised(-at_high, sign * fused(at_high, high, -1.0))
        greatest = raised(at_low, sign * fused(-at_low, low, 1.0))
        out[LOW, lane] = least if positive | negative else -np.inf
        out[HIGH, lane] = greatest if positive | negative else np.inf
        out[ERROR, lane] = out[ERROR, lane] if positive | negative else np.nan


@kernel
def square(out: Floats, a: Floats, n: int) -> None:
    check_rows(out, a)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        nearest, farthest = max(0.0, low, -high), max(-low, high)
        approximate(out, a, lane, 0.0, (0.0, 0.0, 1.0), 0.0)
        out[LOW, lane] = product_down(nearest, nearest)
        out[HIGH, lane] = product_up(farthest, farthest)


@kernel
def absolute(out: Floats, a: Floats, n: int) -> None:
    check_rows(out, a)
    for lane in range(n):
        low, high = a[LOW, lane], a[HIGH, lane]
        slope, height = ramp(low, high, out[FIRST, lane])
        error = height + (ROUNDING * (high - low) if height > 0 else 0.0)
        approximate(out, a, lane, 0.0, (height, 2 * slope - 1, 0.0), error)
        out[LOW, lane], out[HIGH, lane] = max(0.0, low, -high), max(-low, high)


@kernel
def negate(out: Floats, a: Floats, n: int) -> None:
    check_rows(out, a)
    for lane in range(n):
        approximate(out, a, lane, 0.0, (0.0, -1.0, 0.0), 0.0)
        out[LOW, lane], out[HIGH, lane] = -a[HIGH, lane], -a[LOW, lane]
