"""What is known of a step on a cell besides its form: open ends, and where it may break down.

Open ends decide a comparison on a cell that stops just short of its threshold.
"""

import numpy as np

from ..types import Floats, Integers
from . import opcodes as op
from .forms import HIGH, LOW
from .functions import DIRECTION, FACTS, FROM, TO
from .rounding import inline, kernel, quotient_down, quotient_up

# The value never equals LOW, or HIGH.
OPEN_BELOW, OPEN_ABOVE = 1, 2
# It may be undefined somewhere on the cell, is undefined on all of it, or may jump on it.
DOUBTFUL, UNDEFINED, ROUGH = 4, 8, 16
OPEN, FAULTS = OPEN_BELOW | OPEN_ABOVE, DOUBTFUL | UNDEFINED | ROUGH


@inline
def _mirrored(marks: int) -> int:
    return (marks & FAULTS) | (marks & OPEN_BELOW) << 1 | (marks & OPEN_ABOVE) >> 1


@inline
def signs(form: Floats, marks: int, lane: int) -> tuple[bool, bool, bool]:
    """Say if a value may be negative, zero and positive."""
    low, high = form[LOW, lane], form[HIGH, lane]
    reaches_down = (low < 0) | ((low == 0) & (marks & OPEN_BELOW == 0))
    reaches_up = (high > 0) | ((high == 0) & (marks & OPEN_ABOVE == 0))
    return low < 0, reaches_down & reaches_up, high > 0


@inline
def _endless(form: Floats, lane: int) -> bool:
    return (form[LOW, lane] == -np.inf) | (form[HIGH, lane] == np.inf)


@kernel
def mark_sum(
    marks: Integers, of_a: Integers, of_b: Integers, a: Floats, b: Floats, sign: float, n: int
) -> None:
    for lane in range(n):
        found = of_a[lane] | (of_b[lane] if sign > 0 else _mirrored(of_b[lane]))
        endless = _endless(a, lane) & _endless(b, lane)
        marks[lane] = (found & FAULTS) | DOUBTFUL | ROUGH if endless else found


@kernel
def mark_product(
    marks: Integers, of_a: Integers, of_b: Integers, out: Floats, a: Floats, b: Floats, n: int
) -> None:
    """An end of a product is open unless a corner that belongs to the cell reaches it."""
    for lane in range(n):
        found = OPEN | ((of_a[lane] | of_b[lane]) & FAULTS)
        for corner in range(4):
            i, j = corner & 1, corner >> 1
            p, q = a[LOW + i, lane], b[LOW + j, lane]
            has_p, has_q = not of_a[lane] & (OPEN_BELOW << i), not of_b[lane] & (OPEN_BELOW << j)
            if (has_p and (has_q or p == 0)) or (has_q and q == 0):
                found &= ~(0 if p * q > out[LOW, lane] else OPEN_BELOW)
                found &= ~(0 if p * q < out[HIGH, lane] else OPEN_ABOVE)
        for endless, other in ((a, b), (b, a)):
            if _endless(endless, lane):
                vanishes = other[LOW, lane] <= 0 <= other[HIGH, lane]
                found = (found & FAULTS) | (DOUBTFUL | ROUGH if vanishes else 0)
        marks[lane] = found


@kernel
def divide_exactly(
    marks: Integers, of_a: Integers, out: Floats, a: Floats, divisor: Floats, n: int
) -> None:
    """Where the divisor is one number, undo the second rounding of a times its reciprocal."""
    for lane in range(n):
        by = divisor[LOW, lane]
        if by == divisor[HIGH, lane] and 0 < abs(by) < np.inf:
            low, high = (a[LOW, lane], a[HIGH, lane]) if by > 0 else (a[HIGH, lane], a[LOW, lane])
            out[LOW, lane], out[HIGH, lane] = quotient_down(low, by), quotient_up(high, by)
            ends = of_a[lane] if by > 0 else _mirrored(of_a[lane])
            marks[lane] = (marks[lane] & FAULTS) | (ends & OPEN)


@kernel
def mark_extreme(
    marks: Integers, of_a: Integers, of_b: Integers, difference: Floats, sign: float, n: int
) -> None:
    """Keep the ends of an argument that wins on the whole cell, or those open in both."""
    for lane in range(n):
        ends = of_a[lane] & of_b[lane]
        if difference[LOW, lane] >= 0 or difference[HIGH, lane] <= 0:
            ends = of_a[lane] if (difference[LOW, lane] >= 0) == (sign > 0) else of_b[lane]
        marks[lane] = (ends & OPEN) | ((of_a[lane] | of_b[lane]) & FAULTS)


@kernel
def mark_function(marks: Integers, of_a: Integers, a: Floats, opcode: int, n: int) -> None:
    """Open ends pass through a function that is strictly monotone on the interval."""
    least, most = FACTS[opcode, FROM], FACTS[opcode, TO]
    for lane in range(n):
        low, high, found = a[LOW, lane], a[HIGH, lane], of_a[lane]
        direction = FACTS[opcode, DIRECTION]
        if opcode == op.ABS or opcode == op.SQUARE:
            direction = 1.0 if low >= 0 else -1.0 if high <= 0 else 0.0
        elif opcode == op.RECIPROCAL and low <= 0 <= high:
            direction, found = 0.0, found | ROUGH
        elif opcode == op.SIN or opcode == op.COS:
            found |= DOUBTFUL if _endless(a, lane) else 0
        if low < least or high > most:
            direction, found = 0.0, found | DOUBTFUL
        marks[lane] = found if direction > 0 else _mirrored(found) if direction else found & FAULTS
