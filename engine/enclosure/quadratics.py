"""Bound a quadratic from above on a cell's share of the domain, and find a good point of it.

A quadratic in v variables is a (v + 1, v + 1) upper triangle q, whose value is Σ q[i, j]·e_i·e_j
with e_v = 1. Adding anything that is never negative on the cell keeps a bound true, and the right
addition makes it tight: a multiple of a constraint along a boundary, or a square along a ridge.
"""

import numpy as np

from ..types import Floats
from .cells import BEND, SLOPE, VALUE
from .rounding import ALLOWANCE, inline, kernel


@inline
def _peak(slope: float, bend: float) -> float:
    """Return where slope·e + bend·e² is greatest on [−1, 1]."""
    if abs(slope) < -2 * bend:
        return slope / (-2 * bend)
    return 0.0 if slope == 0 and bend == 0 else 1.0 if slope >= 0 else -1.0


@inline
def _copy(target: Floats, source: Floats) -> None:
    for i in range(len(source)):
        for j in range(len(source)):
            target[i, j] = source[i, j]


@inline
def _size(q: Floats) -> float:
    total = 0.0
    for i in range(len(q)):
        for j in range(i, len(q)):
            total += abs(q[i, j])
    return total


@inline
def _slope_at(q: Floats, e: Floats, i: int) -> float:
    """Return the coefficient of e_i when the other variables are held."""
    slope = q[i, len(q) - 1]
    for j in range(len(q) - 1):
        slope += q[min(i, j), max(i, j)] * e[j] if j != i else 0.0
    return slope


@kernel
def value_at(q: Floats, e: Floats) -> float:
    last = len(q) - 1
    total = q[last, last]
    for i in range(last):
        total += e[i] * (q[i, last] + _slope_at(q, e, i)) / 2 + q[i, i] * e[i] * e[i]
    return total


@kernel
def _on_box(q: Floats) -> float:
    last = len(q) - 1
    bound = q[last, last]
    for i in range(last):
        e = _peak(q[i, last], q[i, i])
        bound += e * (q[i, last] + e * q[i, i])
        for j in range(i + 1, last):
            bound += abs(q[i, j])
    return bound + ALLOWANCE * _size(q)


@kernel
def _along_ridges(q: Floats, row: Floats) -> float:
    """Bound q on the box, completing the square in each concave variable. It overwrites q."""
    last, bound = len(q) - 1, _on_box(q)
    for _ in range(last - 1):
        k = 0
        for i in range(last):
            k = i if q[i, i] < q[k, k] else k
        if not q[k, k] < 0:
            break
        before, root, pull = _size(q), np.sqrt(-q[k, k]), 0.0
        for i in range(last + 1):
            row[i] = root if i == k else -q[min(i, k), max(i, k)] / (2 * root)
            pull += abs(row[i])
        if pull > 8 * root:
            break
        for i in range(last + 1):
            for j in range(i, last + 1):
                q[i, j] += (1 if i == j else 2) * row[i] * row[j]
        q[last, last] += ALLOWANCE * (before + pull * pull)
        bound = min(bound, _on_box(q))
    return bound


@kernel
def _climb(q: Floats, e: Floats) -> None:
    last = len(q) - 1
    e[:] = 0.0
    for _ in range(1 if last == 1 else 3):
        for i in range(last):
            e[i] = _peak(_slope_at(q, e, i), q[i, i])


@inline
def _slack(constraint: Floats, e: Floats, other: Floats, share: float) -> float:
    """Return a constraint's value part of the way from one point to another."""
    value = constraint[VALUE, 0]
    for i in range(constraint.shape[1]):
        at = e[i] + share * (other[i] - e[i])
        value += at * (constraint[SLOPE, i] + at * constraint[BEND, i])
    return value


@kernel
def _multiplier(q: Floats, constraint: Floats, e: Floats) -> float:
    """Return the multiple of a constraint that best cancels q's slope where it binds."""
    steepness = 0.0
    for slope in constraint[SLOPE]:
        steepness += slope * slope
    for i in range(len(q) - 1):
        e[i] = min(max(-constraint[VALUE, 0] * constraint[SLOPE, i] / steepness, -1.0), 1.0)
    against, steepness = 0.0, 0.0
    for i in range(len(q) - 1):
        normal = constraint[SLOPE, i] + 2 * constraint[BEND, i] * e[i]
        against -= normal * (_slope_at(q, e, i) + 2 * q[i, i] * e[i])
        steepness += normal * normal
    return against / steepness


@kernel
def _step_inside(constraint: Floats, e: Floats, deepest: Floats) -> bool:
    """Move a point towards the cell's deepest until it meets a constraint, if it ever does."""
    start = _slack(constraint, e, e, 0.0)
    if start >= 0:
        return True
    for i in range(constraint.shape[1]):
        slope, bend = constraint[SLOPE, i], constraint[BEND, i]
        deepest[i] = _peak(slope, bend) if slope or bend else e[i]
    middle, end = _slack(constraint, e, deepest, 0.5), _slack(constraint, e, deepest, 1.0)
    if end < 0:
        return False
    bend, slope = 2 * (start + end) - 4 * middle, 4 * middle - 3 * start - end
    share = -2 * start / (slope + np.sqrt(max(slope * slope - 4 * bend * start, 0.0)))
    for i in range(constraint.shape[1]):
        e[i] += min(share, 1.0) * (deepest[i] - e[i])
    return True


@kernel
def greatest(q: Floats, constraints: Floats, e: Floats, spare: Floats) -> tuple[float, bool]:
    """Return a bound on q, and put a good point in e. Say if that point meets the constraints."""
    last, relaxed, trial, row = len(q) - 1, spare[0], spare[1], spare[2, 0]
    _copy(trial, q)
    bound = _along_ridges(trial, row)
    _copy(relaxed, q)
    for constraint in constraints:
        multiplier = _multiplier(relaxed, constraint, row)
        if not 0 < multiplier < np.inf:
            continue
        _copy(trial, relaxed)
        added = abs(constraint[VALUE, 0])
        for i in range(last):
            trial[i, last] += multiplier * constraint[SLOPE, i]
            trial[i, i] += multiplier * constraint[BEND, i]
            added += abs(constraint[SLOPE, i]) + abs(constraint[BEND, i])
        trial[last, last] += multiplier * constraint[VALUE, 0]
        trial[last, last] += ALLOWANCE * (_size(relaxed) + multiplier * added)
        _copy(spare[3], trial)
        narrower = _along_ridges(spare[3], row)
        if narrower < bound:
            bound = narrower
            _copy(relaxed, trial)
    _climb(q, e)
    inside = True
    for constraint in constraints:
        inside &= _step_inside(constraint, e, row)
    for constraint in constraints[:-1]:
        inside &= _slack(constraint, e, e, 0.0) > -1e-9 * abs(constraint[VALUE, 0])
    return bound, inside
