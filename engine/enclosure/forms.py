"""Taylor forms: a polynomial in a cell's variables, a remainder, and a plain interval.

On a cell each coordinate is centre + radius·e, with the variable e in [−1, 1]. A step's form says
that its value lies within ERROR of a quadratic in the variables, and between LOW and HIGH. Slopes
that cancel between atoms cancel in the sum of their forms, which intervals alone would lose.

A form is an array with the rows below, and a lane for each of n opposing atoms. After CENTRE come a
slope for each variable and then the coefficients of `pairs` of variables. With none it is affine.
"""

import numpy as np

from ..types import Floats, Integers
from .rounding import (
    ALLOWANCE,
    ROUNDING,
    TINY,
    inline,
    kernel,
    product_down,
    product_up,
    sum_down,
    sum_up,
)

# LINEAR and CURVED are the sums of the sizes of the slopes and of the pairs' coefficients.
# The pairs add up to MEAN, give or take CURVED − |MEAN|, since a square is within ½ of ½.
# FIRST and SECOND hold whatever factors a step needs while it is being computed.
LOW, HIGH, ERROR, LINEAR, CURVED, MEAN, FIRST, SECOND, CENTRE, SLOPES = range(10)
# Rows have spare lanes. At a length of 64 they would compete for the same few lines of the cache.
LANES, ROW_LENGTH = 64, 72


@inline
def check_rows(one: Floats, other: Floats) -> None:
    """Knowing the rows' length spares LLVM a test, before each loop, of whether they overlap."""
    assert one.shape[1] == ROW_LENGTH
    assert other.shape[1] == ROW_LENGTH


@inline
def size(form: Floats, lane: int) -> float:
    return abs(form[CENTRE, lane]) + form[LINEAR, lane] + form[CURVED, lane]


@inline
def _swing(form: Floats, lane: int) -> float:
    return form[CURVED, lane] - abs(form[MEAN, lane])


@inline
def set_interval(form: Floats, lane: int, low: float, high: float) -> None:
    """Give a lane these ends and no polynomial. `finish` does the rest."""
    form[LOW, lane], form[HIGH, lane], form[ERROR, lane] = low, high, np.nan


@kernel
def finish(form: Floats, n: int, pairs: Integers, guided: bool) -> None:
    """Add the last rounding to ERROR, and narrow each of polynomial and interval by the other.

    A `guided` polynomial is kept however wide it is, since it is meant to be tight on one side.
    """
    check_rows(form, form)
    first_pair = len(form) - len(pairs)
    for lane in range(n):
        form[LINEAR, lane], form[CURVED, lane], form[MEAN, lane] = abs(form[SLOPES, lane]), 0.0, 0.0
    for row in range(SLOPES + 1, first_pair):
        for lane in range(n):
            form[LINEAR, lane] += abs(form[row, lane])
    for pair in range(len(pairs)):
        terms, share = form[first_pair + pair], 0.5 * (pairs[pair, 0] == pairs[pair, 1])
        for lane in range(n):
            form[CURVED, lane] += abs(terms[lane])
            form[MEAN, lane] += share * terms[lane]
    replaced = 0
    for lane in range(n):
        centre, varying = form[CENTRE, lane], form[LINEAR, lane] + form[CURVED, lane]
        error = form[ERROR, lane] * (1 + ALLOWANCE) + ROUNDING / 4 * (abs(centre) + varying) + TINY
        radius = (varying + error) * (1 + ALLOWANCE) + ROUNDING / 4 * abs(centre)
        centre, radius = centre + form[MEAN, lane], radius - abs(form[MEAN, lane])
        low, high = form[LOW, lane], form[HIGH, lane]
        low = centre - radius if centre - radius > low else low
        high = centre + radius if centre + radius < high else high
        form[LOW, lane], form[HIGH, lane] = low, high
        kept = (guided | (error < high / 2 - low / 2)) & (radius < np.inf)
        form[ERROR, lane] = error if kept else -1.0
        replaced += not kept
    if replaced:
        _replace_by_intervals(form, n)


@kernel
def _replace_by_intervals(form: Floats, n: int) -> None:
    """Drop the polynomials of the lanes marked by a negative ERROR."""
    check_rows(form, form)
    errors = form[ERROR]
    for row in range(SLOPES, len(form)):
        terms = form[row]
        for lane in range(n):
            terms[lane] = 0.0 if errors[lane] < 0 else terms[lane]
    for lane in range(n):
        low, high, dropped = form[LOW, lane], form[HIGH, lane], form[ERROR, lane] < 0
        finite = high - low < np.inf
        centre = low / 2 + high / 2 if finite else 0.0
        radius = max(high - centre, centre - low) * (1 + ROUNDING) if finite else np.inf
        form[CENTRE, lane] = centre if dropped else form[CENTRE, lane]
        form[LINEAR, lane] = 0.0 if dropped else form[LINEAR, lane]
        form[CURVED, lane] = 0.0 if dropped else form[CURVED, lane]
        form[MEAN, lane] = 0.0 if dropped else form[MEAN, lane]
        form[ERROR, lane] = radius if dropped else form[ERROR, lane]


@kernel
def add(out: Floats, a: Floats, b: Floats, sign: float, n: int) -> None:
    """Compute a + sign·b, for a sign of ±1."""
    check_rows(out, a)
    check_rows(out, b)
    for row in range(CENTRE, len(out)):
        for lane in range(n):
            out[row, lane] = a[row, lane] + sign * b[row, lane]
    least, most = (b[LOW], b[HIGH]) if sign > 0 else (b[HIGH], b[LOW])
    for lane in range(n):
        out[ERROR, lane] = a[ERROR, lane] + b[ERROR, lane]
    for lane in range(n):
        out[LOW, lane] = sum_down(a[LOW, lane], sign * least[lane])
    for lane in range(n):
        out[HIGH, lane] = sum_up(a[HIGH, lane], sign * most[lane])


@kernel
def combine(out: Floats, a: Floats, b: Floats, n: int) -> None:
    """Set the slopes and pairs to FIRST times a's plus SECOND times b's."""
    first, second = out[FIRST], out[SECOND]
    for row in range(SLOPES, len(out)):
        terms, of_a, of_b = out[row], a[row], b[row]
        for lane in range(n):
            terms[lane] = first[lane] * of_a[lane] + second[lane] * of_b[lane]


@kernel
def multiply(out: Floats, a: Floats, b: Floats, n: int, pairs: Integers) -> None:
    check_rows(out, a)
    check_rows(out, b)
    for lane in range(n):
        out[FIRST, lane] = b[CENTRE, lane] + b[MEAN, lane]
        out[SECOND, lane] = a[CENTRE, lane] + a[MEAN, lane]
    combine(out, a, b, n)
    for pair in range(len(pairs)):
        terms, i, j = out[len(out) - len(pairs) + pair], pairs[pair, 0], pairs[pair, 1]
        a_i, a_j, b_i, b_j = a[SLOPES + i], a[SLOPES + j], b[SLOPES + i], b[SLOPES + j]
        share = 0.5 if i == j else 1.0
        for lane in range(n):
            terms[lane] += share * (a_i[lane] * b_j[lane] + a_j[lane] * b_i[lane])
    affine = 0.0 if len(pairs) else 1.0
    for lane in range(n):
        size_a, size_b = size(a, lane), size(b, lane)
        dropped = a[LINEAR, lane] * (_swing(b, lane) + affine * b[LINEAR, lane])
        dropped += _swing(a, lane) * (b[LINEAR, lane] + _swing(b, lane))
        carried = a[ERROR, lane] * (size_b + b[ERROR, lane]) + b[ERROR, lane] * size_a
        out[ERROR, lane] = dropped + carried + 1.5 * ROUNDING * size_a * size_b
        out[CENTRE, lane] = a[CENTRE, lane] * b[CENTRE, lane] - a[MEAN, lane] * b[MEAN, lane]
    for lane in range(n):
        p, q, r, s = a[LOW, lane], a[HIGH, lane], b[LOW, lane], b[HIGH, lane]
        low = min(product_down(p, r), product_down(p, s), product_down(q, r), product_down(q, s))
        high = max(product_up(p, r), product_up(p, s), product_up(q, r), product_up(q, s))
        # If a factor takes both signs, so may a zero product, and a division by it would show that.
        either = (np.signbit(p) != np.signbit(q)) | (np.signbit(r) != np.signbit(s))
        out[LOW, lane] = -0.0 if either & (low == 0) else low
        out[HIGH, lane] = 0.0 if either & (high == 0) else high


@inline
def approximate(
    out: Floats, a: Floats, lane: int, about: float, terms: tuple[float, float, float], error: float
) -> None:
    """Record that f(z) is within `error` of a quadratic in z − about. `compose` does the rest."""
    constant, slope, bend = terms
    shift = (a[CENTRE, lane] - about) + a[MEAN, lane]
    rest = _swing(a, lane) + a[ERROR, lane]
    reach = abs(shift) + a[LINEAR, lane] + a[CURVED, lane] + a[ERROR, lane]
    error += 2 * ROUNDING * (abs(constant) + reach * (abs(slope) + reach * abs(bend)))
    value = constant + shift * (slope + shift * bend)
    slope += 2 * bend * shift
    out[CENTRE, lane] = value - slope * a[MEAN, lane]
    out[FIRST, lane], out[SECOND, lane] = slope, bend
    error += abs(slope) * a[ERROR, lane] + abs(bend) * rest * (2 * a[LINEAR, lane] + rest)
    out[ERROR, lane] = error


@kernel
def compose(out: Floats, a: Floats, n: int, pairs: Integers) -> None:
    """Put a's polynomial into the quadratics that `approximate` recorded."""
    slopes, bends = out[FIRST], out[SECOND]
    for row in range(SLOPES, len(out)):
        terms, inner = out[row], a[row]
        for lane in range(n):
            terms[lane] = slopes[lane] * inner[lane]
    for pair in range(len(pairs)):
        terms, i, j = out[len(out) - len(pairs) + pair], pairs[pair, 0], pairs[pair, 1]
        a_i, a_j, times = a[SLOPES + i], a[SLOPES + j], 1.0 if i == j else 2.0
        for lane in range(n):
            terms[lane] += times * bends[lane] * a_i[lane] * a_j[lane]
    if not len(pairs):
        for lane in range(n):
            half = bends[lane] * a[LINEAR, lane] ** 2 / 2
            out[CENTRE, lane] += half
            out[ERROR, lane] += abs(half)


@inline
def blend(
    out: Floats, a: Floats, b: Floats, lane: int, share: float, shift: float, error: float
) -> None:
    """Record share·a + (1 − share)·b + shift, within `error`. `combine` does the rest."""
    rest = 1 - share
    out[FIRST, lane], out[SECOND, lane] = share, rest
    out[CENTRE, lane] = share * a[CENTRE, lane] + rest * b[CENTRE, lane] + shift
    error += share * (a[ERROR, lane] + ROUNDING * size(a, lane)) if share > 0 else 0.0
    error += rest * (b[ERROR, lane] + ROUNDING * size(b, lane)) if rest > 0 else 0.0
    out[ERROR, lane] = error


@inline
def ramp(low: float, high: float, guide: float) -> tuple[float, float]:
    """Return a slope s and a height h such that max(z, 0) − s·z is in [0, h] between two ends.

    Across the kink the slope is the `guide`, or if that is negative the one of least height.
    """
    if (low >= 0) | (high <= 0):
        return (1.0 if low >= 0 else 0.0), 0.0
    slope = guide if guide >= 0 else high / (high - low) if high - low < np.inf else 0.5
    return slope, max(-slope * low, (1 - slope) * high) * (1 + ROUNDING)


@kernel
def extreme(out: Floats, a: Floats, b: Floats, difference: Floats, sign: float, n: int) -> None:
    """Compute max(a, b) for the sign 1, and min(a, b) for −1, given a − b and guides in FIRST."""
    check_rows(out, a)
    check_rows(b, difference)
    for lane in range(n):
        slope, height = ramp(difference[LOW, lane], difference[HIGH, lane], out[FIRST, lane])
        if sign > 0:
            blend(out, a, b, lane, slope, height / 2, height / 2)
            out[LOW, lane] = max(a[LOW, lane], b[LOW, lane])
            out[HIGH, lane] = max(a[HIGH, lane], b[HIGH, lane])
        else:
            blend(out, a, b, lane, 1 - slope, -height / 2, height / 2)
            out[LOW, lane] = min(a[LOW, lane], b[LOW, lane])
            out[HIGH, lane] = min(a[HIGH, lane], b[HIGH, lane])
        if height > 0:
            out[ERROR, lane] += ROUNDING * (difference[HIGH, lane] - difference[LOW, lane])
    combine(out, a, b, n)
