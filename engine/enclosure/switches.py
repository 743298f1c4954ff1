"""Steps that jump: comparisons, signs, floors, and the choice between two branches.

A switch that a cell does not decide takes every value that it may. It also proposes a cut at its
threshold, after which the cells to the left, on it and to the right each decide it.
"""

import numpy as np

from ..types import Floats, Integers
from . import opcodes as op
from .forms import CURVED, ERROR, FIRST, HIGH, LINEAR, LOW, SLOPES, blend, combine, set_interval
from .marks import DOUBTFUL, FAULTS, OPEN_ABOVE, OPEN_BELOW, ROUGH, UNDEFINED, signs
from .rounding import inline, kernel

# The rows of `cuts`: each lane's proposed coordinate, or −1, and the value to cut it at.
AXIS, AT = range(2)
# The rows of `sides`, whose columns are a cell's coordinates. The last is ±1: the variables of
# the last share are the other shares, so its slopes have the other sign.
LEFT, RIGHT, ENDS, HANDEDNESS = range(4)


@inline
def _outcomes(opcode: int, a: Floats, marks: int, lane: int) -> tuple[float, float]:
    if opcode == op.FLOOR:
        low, high = np.floor(a[LOW, lane]), np.floor(a[HIGH, lane])
        short = marks & OPEN_ABOVE and high == a[HIGH, lane] and low < high
        return low, high - 1 if short and abs(high) < 2**52 else high
    negative, zero, positive = signs(a, marks, lane)
    if opcode == op.SIGN:
        return (-1.0 if negative else 0.0 if zero else 1.0), (
            1.0 if positive else 0.0 if zero else -1.0
        )
    if opcode == op.POSITIVE:
        true, false = positive, negative or zero
    elif opcode == op.NOT_NEGATIVE:
        true, false = positive or zero, negative
    else:
        true, false = zero, negative or positive
    # A comparison with an undefined side is false.
    true, false = true and not marks & UNDEFINED, false or (marks & DOUBTFUL) > 0
    return (0.0 if false else 1.0), (1.0 if true else 0.0)


@inline
def _crossing(
    a: Floats, lane: int, level: float, side: tuple[float, float, int], rising: bool
) -> float:
    """Return where a straight argument meets a level along one coordinate, or NaN."""
    straight = a[ERROR, lane] + a[CURVED, lane] <= 1e-3 * a[LINEAR, lane]
    left, right, ends = side
    below, above = level - a[LOW, lane], a[HIGH, lane] - level
    before, after = (below, above) if rising else (above, below)
    stride = (right - left) / (below + above)
    at = left + before * stride if before <= after else right - after * stride
    from_left = (at > left) | ((at == left) & (ends & OPEN_BELOW == 0))
    to_right = (at < right) | ((at == right) & (ends & OPEN_ABOVE == 0))
    return at if straight & from_left & to_right & (left < right) else np.nan


@kernel
def switch(
    out: Floats, marks: Integers, a: Floats, of_a: Integers, opcode: int, n: int,
    axis: int, variables: int, sides: Floats, cuts: Floats,
) -> None:  # fmt: skip
    inherited = FAULTS & ~ROUGH if opcode >= op.SIGN else 0
    for lane in range(n):
        low, high = _outcomes(opcode, a, of_a[lane], lane)
        set_interval(out, lane, low, high)
        marks[lane] = (of_a[lane] & inherited) | ROUGH * (low < high)
    if axis < 0:
        return
    for lane in range(n):
        out[FIRST, lane] = 0.0
    for row in range(SLOPES, SLOPES + variables):
        for lane in range(n):
            out[FIRST, lane] += a[row, lane]
    side = sides[LEFT, axis], sides[RIGHT, axis], int(sides[ENDS, axis])
    handedness = sides[HANDEDNESS, axis]
    for lane in range(n):
        low, high = out[LOW, lane], out[HIGH, lane]
        level = np.ceil(low / 2 + high / 2) if opcode == op.FLOOR else 0.0
        out[FIRST, lane] = _crossing(a, lane, level, side, out[FIRST, lane] * handedness > 0)
    for lane in range(n):
        at, taken, other = out[FIRST, lane], cuts[AXIS, lane], cuts[AT, lane]
        proposed = (out[LOW, lane] < out[HIGH, lane]) & (taken < 0) & (at == at)
        cuts[AXIS, lane], cuts[AT, lane] = (
            (axis if proposed else taken),
            (at if proposed else other),
        )


@kernel
def choose(
    out: Floats, marks: Integers, test: Floats, a: Floats, of_a: Integers, b: Floats,
    of_b: Integers, n: int,
) -> None:  # fmt: skip
    """Compute where(test, a, b). A branch with no value on the cell widens nothing."""
    for lane in range(n):
        takes_a, takes_b = test[HIGH, lane] > 0, test[LOW, lane] < 1
        faults = (ROUGH | ((of_a[lane] | of_b[lane]) & DOUBTFUL)) if takes_a and takes_b else 0
        if faults:
            takes_a = not of_a[lane] & UNDEFINED
            takes_b = not takes_a or not of_b[lane] & UNDEFINED
        blend(out, a, b, lane, 1.0 if takes_a else 0.0, 0.0, 0.0)
        if takes_a and takes_b:
            low, high = min(a[LOW, lane], b[LOW, lane]), max(a[HIGH, lane], b[HIGH, lane])
            set_interval(out, lane, low, high)
            marks[lane] = faults
        else:
            taken = a if takes_a else b
            out[LOW, lane], out[HIGH, lane] = taken[LOW, lane], taken[HIGH, lane]
            marks[lane] = faults | (of_a[lane] if takes_a else of_b[lane])
    combine(out, a, b, n)


@kernel
def meet(out: Floats, a: Floats, b: Floats, n: int) -> None:
    """Narrow a's interval by that of b, which has the same value wherever a has one."""
    for lane in range(n):
        blend(out, a, a, lane, 1.0, 0.0, 0.0)
        out[LOW, lane] = min(max(a[LOW, lane], b[LOW, lane]), b[HIGH, lane])
        out[HIGH, lane] = max(min(a[HIGH, lane], b[HIGH, lane]), b[LOW, lane])
    combine(out, a, a, n)
