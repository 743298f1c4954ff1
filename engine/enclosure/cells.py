"""Cells: boxes whose ends may be open, cut down to the part that lies in a domain.

The domain is one player's, or the product of both. Each factor is a block of coordinates.
"""

from typing import NamedTuple

import numpy as np

from ..types import Floats, Integers
from .marks import OPEN_ABOVE, OPEN_BELOW
from .rounding import (
    ALLOWANCE,
    ROUNDING,
    TINY,
    centre_and_radius,
    inline,
    kernel,
    product_down,
    product_up,
    root_up,
    sum_down,
    sum_up,
)
from .switches import ENDS, LEFT, RIGHT

BOX, BALL, SHARES, POLYGON, POLYTOPE, POINTS = range(6)
MOST_CONSTRAINTS = 2  # on one block of a cell
# The columns of `Shape.blocks`. ROWS are the block's rows of `Shape.numbers`.
KIND, FIRST_AXIS, AXES, FIRST_VARIABLE, FIRST_ROW, ROWS = range(6)
# The rows of a constraint: value + Σ slope·e + Σ bend·e² ≥ 0. The value is in column 0.
VALUE, SLOPE, BEND = range(3)


class Shape(NamedTuple):
    """A domain, and what `fit` last found out about a cell of it."""

    blocks: Integers
    numbers: Floats  # (k, 4) a ball's centre and radius, edges, faces or points
    scales: Floats  # (coordinates,) 1 over the domain's width, or 0 where cutting cannot help
    negligible: Floats  # (coordinates,) sizes below which a coordinate is reported as 0
    constraints: Floats  # (2·blocks, 3, variables) that hold on the cell's share of the domain
    witness: Floats  # (coordinates,) a point of the domain in the cell; NaN where any will do


@inline
def _narrow(sides: Floats, axis: int, left: float, right: float, ends: int) -> None:
    """Intersect one side of a cell with an interval."""
    marks = int(sides[ENDS, axis])
    if left >= sides[LEFT, axis]:
        marks = marks & ~OPEN_BELOW if left > sides[LEFT, axis] else marks
        sides[LEFT, axis], marks = left, marks | (ends & OPEN_BELOW)
    if right <= sides[RIGHT, axis]:
        marks = marks & ~OPEN_ABOVE if right < sides[RIGHT, axis] else marks
        sides[RIGHT, axis], marks = right, marks | (ends & OPEN_ABOVE)
    sides[ENDS, axis] = marks


@inline
def _holds(sides: Floats, axis: int, at: float) -> bool:
    ends = int(sides[ENDS, axis])
    from_left = at > sides[LEFT, axis] or (at == sides[LEFT, axis] and not ends & OPEN_BELOW)
    return from_left and (at < sides[RIGHT, axis] or (at == sides[RIGHT, axis] and not ends & 2))


@inline
def _empty(sides: Floats, axis: int) -> bool:
    left, right = sides[LEFT, axis], sides[RIGHT, axis]
    return left > right or (left == right and sides[ENDS, axis] != 0)


@kernel
def _fit_ball(
    sides: Floats, first: int, axes: int, ball: Floats, constraint: Floats, at: int
) -> int:
    radius = ball[3]
    for axis in range(axes):
        room = product_up(radius, radius)
        for other in range(axes):
            left, right = sides[LEFT, first + other], sides[RIGHT, first + other]
            apart = max(sum_down(left, -ball[other]), sum_down(ball[other], -right), 0.0)
            room = room if other == axis else sum_up(room, -product_down(apart, apart))
        if room < 0:
            return -1
        reach = root_up(room)
        _narrow(sides, first + axis, sum_down(ball[axis], -reach), sum_up(ball[axis], reach), 0)
    value, farthest = radius * radius, 0.0
    for axis in range(axes):
        centre, half = centre_and_radius(sides[LEFT, first + axis], sides[RIGHT, first + axis])
        offset = centre - ball[axis]
        value -= offset * offset
        constraint[SLOPE, at + axis], constraint[BEND, at + axis] = -2 * offset * half, -half * half
        farthest += (abs(offset) + half) ** 2
    constraint[VALUE, 0] = value + ROUNDING * (radius * radius + farthest)
    return 1 if farthest > radius * radius else 0


@kernel
def _fit_shares(sides: Floats, first: int, axes: int, constraints: Floats, at: int) -> int:
    for axis in range(first, first + axes):
        least, most, ends = 1.0, 1.0, 0
        for other in range(first, first + axes):
            if other != axis:
                least = sum_down(least, -sides[RIGHT, other])
                most = sum_up(most, -sides[LEFT, other])
                ends |= int(sides[ENDS, other])
        _narrow(sides, axis, least, most, (ends & OPEN_BELOW) << 1 | ends >> 1)
        if _empty(sides, axis):
            return -1
    rest, last = 1.0, first + axes - 1
    for share in range(axes - 1):
        centre, half = centre_and_radius(sides[LEFT, first + share], sides[RIGHT, first + share])
        rest -= centre
        constraints[0, SLOPE, at + share], constraints[1, SLOPE, at + share] = -half, half
    constraints[0, VALUE, 0] = rest - sides[LEFT, last] + ROUNDING
    constraints[1, VALUE, 0] = sides[RIGHT, last] - rest + ROUNDING
    return 2


@inline
def _side_of(edge: Floats, sides: Floats, first: int) -> tuple[float, float, float, float]:
    """Return the value, both slopes and the rounding of a function positive left of an edge."""
    x, half_x = centre_and_radius(sides[LEFT, first], sides[RIGHT, first])
    y, half_y = centre_and_radius(sides[LEFT, first + 1], sides[RIGHT, first + 1])
    run, rise, x, y = edge[2] - edge[0], edge[3] - edge[1], x - edge[0], y - edge[1]
    rounding = ROUNDING * (abs(run) * (abs(y) + half_y) + abs(rise) * (abs(x) + half_x))
    return run * y - rise * x, -rise * half_x, run * half_y, rounding


@inline
def _fit_corner(sides: Floats, first: int, arriving: Floats, leaving: Floats) -> None:
    """A convex corner whose two edges both go one way along an axis bounds the cell there."""
    x, y = leaving[0], leaving[1]
    one, other = (x - arriving[0]) * (leaving[3] - y), (y - arriving[1]) * (leaving[2] - x)
    convex = one - other > ROUNDING * (abs(one) + abs(other)) + TINY
    for axis in range(2 if convex and arriving[2] == x and arriving[3] == y else 0):
        at, before, after = leaving[axis], arriving[axis], leaving[2 + axis]
        least = at if min(before, after) >= at else -np.inf
        _narrow(sides, first + axis, least, at if max(before, after) <= at else np.inf, 0)


@kernel
def _fit_polygon(
    sides: Floats, first: int, edges: Floats, constraint: Floats, at: int, witness: Floats
) -> int:
    """A cell that just one edge crosses lies on that edge's inner side."""
    left, right = sides[LEFT, first], sides[RIGHT, first]
    bottom, top = sides[LEFT, first + 1], sides[RIGHT, first + 1]
    crossing, only, previous, inside, corner = 0, 0, 0, False, -1
    for index in range(len(edges)):
        x0, y0, x1, y1 = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
        if (y0 > bottom) != (y1 > bottom):
            inside ^= ((x1 - x0) * (bottom - y0) > (y1 - y0) * (left - x0)) == (y1 > y0)
        if min(x0, x1) > right or max(x0, x1) < left or min(y0, y1) > top or max(y0, y1) < bottom:
            continue
        value, by_x, by_y, rounding = _side_of(edges[index], sides, first)
        if abs(value) <= abs(by_x) + abs(by_y) + 2 * rounding:
            crossing, only, previous = crossing + 1, index, only
            if _holds(sides, first, x0) and _holds(sides, first + 1, y0):
                corner = index
    if crossing == 0:
        return 0 if inside else -1
    if crossing > 1:
        for axis in range(2):
            witness[first + axis] = edges[corner, axis] if corner >= 0 else np.inf
        if crossing == 2 and corner >= 0:
            _fit_corner(sides, first, edges[only + previous - corner], edges[corner])
        return 0
    edge = edges[only]
    for axis in range(2):
        if edge[axis] == edge[2 + axis]:
            beyond = (edge[3] < edge[1]) if axis == 0 else (edge[2] > edge[0])
            ends = (edge[axis], np.inf) if beyond else (-np.inf, edge[axis])
            _narrow(sides, first + axis, ends[0], ends[1], 0)
            return 0
    value, by_x, by_y, rounding = _side_of(edge, sides, first)
    constraint[VALUE, 0] = value + rounding
    constraint[SLOPE, at], constraint[SLOPE, at + 1] = by_x, by_y
    return 1


@kernel
def _fit_polytope(
    sides: Floats, first: int, axes: int, faces: Floats, constraints: Floats, at: int,
    witness: Floats,
) -> int:  # fmt: skip
    count = 0
    for face in faces:
        constraint = constraints[min(count, MOST_CONSTRAINTS)]
        value, reach, sizes = face[3], 0.0, abs(face[3])
        for axis in range(axes):
            centre, half = centre_and_radius(sides[LEFT, first + axis], sides[RIGHT, first + axis])
            value, sizes = value - face[axis] * centre, sizes + abs(centre) + half
            constraint[SLOPE, at + axis] = -face[axis] * half
            reach += abs(face[axis]) * half
        constraint[VALUE, 0] = value = value + 2 * ROUNDING * sizes
        if value < -reach:
            return -1
        count += value < reach
    witness[first] = np.inf if count > MOST_CONSTRAINTS else np.nan
    return min(count, MOST_CONSTRAINTS)


@kernel
def _fit_points(sides: Floats, first: int, axes: int, points: Floats, witness: Floats) -> int:
    for axis in range(axes):
        least, most = np.inf, -np.inf
        for point in points:
            held = True
            for other in range(axes):
                held = held and _holds(sides, first + other, point[other])
            if held:
                least, most = min(least, point[axis]), max(most, point[axis])
                witness[first + axis] = point[axis]
        _narrow(sides, first + axis, least, most, 0)
    return 0


@inline
def fit(shape: Shape, sides: Floats) -> int:
    """Shrink a cell to the domain. Return how many constraints cut it, or −1 if it is empty.

    A coordinate of the witness is infinite if the cell is not known to meet the domain.
    """
    count = 0
    for axis in range(len(shape.witness)):
        shape.witness[axis] = np.nan
    for block in shape.blocks:
        kind, first, axes, at = block[KIND], block[FIRST_AXIS], block[AXES], block[FIRST_VARIABLE]
        numbers, found = shape.numbers[block[FIRST_ROW] : block[FIRST_ROW] + block[ROWS]], 0
        if kind != BOX:
            shape.constraints[count:] = 0.0
        if kind == BALL:
            found = _fit_ball(sides, first, axes, numbers[0], shape.constraints[count], at)
        elif kind == SHARES:
            found = _fit_shares(sides, first, axes, shape.constraints[count:], at)
        elif kind == POLYGON:
            found = _fit_polygon(sides, first, numbers, shape.constraints[count], at, shape.witness)
        elif kind == POLYTOPE:
            free = shape.constraints[count:]
            found = _fit_polytope(sides, first, axes, numbers, free, at, shape.witness)
        elif kind == POINTS:
            found = _fit_points(sides, first, axes, numbers, shape.witness)
        for axis in range(first, first + axes):
            if found < 0 or _empty(sides, axis):
                return -1
        count += found
    return count


@inline
def widest(shape: Shape, sides: Floats) -> tuple[int, float, float]:
    """Return the coordinate to halve, where, and its share of the domain's width; or −1."""
    chosen, at, share = -1, 0.0, 0.0
    for axis in range(len(shape.scales)):
        left, right = sides[LEFT, axis], sides[RIGHT, axis]
        middle, width = left / 2 + right / 2, (right - left) * shape.scales[axis]
        if left < middle < right and width > share * (1 + ALLOWANCE) and width > 1e-60:
            chosen, at, share = axis, middle, width
    return chosen, at, share


@inline
def cut(sides: Floats, axis: int, at: float, part: int, at_threshold: bool) -> None:
    """Keep part 0 left of a cut, part 1 right of it or, at a threshold, part 2 on it."""
    left, right = (-np.inf if part == 0 else at), (np.inf if part == 1 else at)
    _narrow(sides, axis, left, right, (OPEN_ABOVE >> part) if at_threshold else 0)
