"""From the sum of a cell's terms to its verdict: a bound on all of it, and a good point in it."""

from typing import NamedTuple

import numpy as np

from ..types import Floats
from .cells import Shape
from .forms import CENTRE, LINEAR
from .interpreter import Machine
from .marks import OPEN_ABOVE, OPEN_BELOW
from .quadratics import greatest, value_at
from .rounding import ROUNDING, inline, sum_up
from .sums import ACTIVE, CONSTANT, REMAINDER, SETTLED, TOP, Sum, set_quadratic
from .switches import ENDS, LEFT, RIGHT

# Of the domain's width. A reply beside a jump stands this far off, where rounding cannot undo it.
BESIDE = 1e-10


class Room(NamedTuple):
    """Space for the work on one cell."""

    q: Floats  # its quadratic
    e: Floats  # a good point, in the cell's variables
    point: Floats  # and in coordinates
    spare: Floats
    nothing: Floats  # a term of zeros


def new_room(variables: int, axes: int, columns: int) -> Room:
    size = variables + 1
    return Room(*map(np.zeros, [(size, size), (variables,), (axes,), (6, size, size), (columns,)]))


@inline
def _place(machine: Machine, shape: Shape, e: Floats, point: Floats) -> None:
    """Turn variables into a point of the cell, clear of its open ends."""
    sides = machine.sides
    for axis in range(len(point)):
        left, right, ends = sides[LEFT, axis], sides[RIGHT, axis], int(sides[ENDS, axis])
        form, variable = machine.forms[axis], machine.variable_of[axis]
        if variable >= 0:
            at = form[CENTRE, 0] + form[LINEAR, 0] * e[variable]
            at = at if abs(e[variable]) < 1 else right if e[variable] > 0 else left
        else:
            at = 1.0
            for other in range(axis - machine.shares[axis], axis):
                at -= point[other]
        clearance = BESIDE / shape.scales[axis] + 2 * ROUNDING * abs(at)
        clearance = min(clearance, (right - left) / 2)
        at = max(at, left + clearance if ends & OPEN_BELOW else left)
        at = min(at, right - clearance if ends & OPEN_ABOVE else right)
        point[axis] = shape.witness[axis] if np.isfinite(shape.witness[axis]) else at
    for axis in range(len(point)):
        # So near to 0 a formula that is sound in the real numbers may underflow, or cancel to 0/0.
        point[axis] = 0.0 if abs(point[axis]) < shape.negligible[axis] else point[axis]


@inline
def judge(
    machine: Machine, shape: Shape, total: Sum, room: Room, cutting: int
) -> tuple[float, float]:
    """Return a bound on the cell's sum, and what the point left in `room.point` surely earns."""
    settled, active, q, e = total.totals[SETTLED], total.totals[ACTIVE], room.q, room.e
    constraints = shape.constraints[:cutting]
    set_quadratic(q, settled, active, machine.pairs)
    bound, inside = greatest(q, constraints, e, room.spare)
    remainder = sum_up(settled[REMAINDER], active[REMAINDER])
    bound, by_intervals = sum_up(bound, remainder), active[TOP]
    # The active atoms' plain intervals may be tighter, as at the tip of a cusp.
    if settled[REMAINDER] > 0 and by_intervals + settled[CONSTANT] < bound:
        rest = room.spare[4]
        set_quadratic(rest, settled, room.nothing, machine.pairs)
        top, _ = greatest(rest, constraints, room.spare[5, 0, :-1], room.spare)
        by_intervals = sum_up(by_intervals, sum_up(top, settled[REMAINDER]))
    elif settled[REMAINDER] > 0:
        by_intervals = np.inf
    for axis in range(len(shape.witness)):
        inside &= shape.witness[axis] != np.inf
        form = machine.forms[axis]
        if np.isfinite(shape.witness[axis]) and form[LINEAR, 0] > 0:
            e[machine.variable_of[axis]] = (shape.witness[axis] - form[CENTRE, 0]) / form[LINEAR, 0]
    _place(machine, shape, e, room.point)
    earned = value_at(q, e) - remainder
    bound = by_intervals if by_intervals < bound else bound
    return bound, (earned if inside and earned == earned else -np.inf)
