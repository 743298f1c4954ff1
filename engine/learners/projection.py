"""The generalised projection onto a convex domain.

All work is in the domain's own plane, about its centre and in units of its diameter, so neither
the offset nor the scale of a domain costs accuracy. That plane has at most three dimensions, so a
vector is three numbers, padded with zeros.
"""

import numpy as np

from ..types import Floats
from .outline import (
    BASIS,
    CENTER,
    DIAMETER,
    EDGE,
    EDGES,
    FREEDOM,
    HEADER,
    POINT,
    RADIUS,
    WALL,
    WALLS,
)
from .vectors import (
    ZERO,
    Matrix,
    Vector,
    dot,
    inline,
    plus,
    product,
    read,
    shifted,
    solve,
    write,
)

# Added to A, relative to its size: of the many maximisers that a singular A has, the nearest wins.
RIDGE = 1e-11


@inline
def _peak(a: Matrix, pull: Vector, start: Vector, direction: Vector) -> float:
    """Return how many times `direction` to add to the move `start` for the greatest gain."""
    bent = product(a, direction)
    return (dot(pull, direction) - dot(start, bent)) / dot(direction, bent)


@inline
def within_walls(memory: Floats, point: Vector) -> bool:
    for wall in range(HEADER, HEADER + WALL * int(memory[WALLS]), WALL):
        if dot(read(memory, wall), point) > memory[wall + 3] + 1e-14:
            return False
    return True


@inline
def _best_on_sphere(a: Matrix, pull: Vector, radius: float) -> Vector:
    """Find λ with |(A + λ)⁻¹ pull| = radius. Newton's method on 1/|·| rises to it from 0."""
    point, length = ZERO, radius
    for _ in range(60):
        point = solve(a, pull)
        length = np.sqrt(dot(point, point))
        if length <= radius * (1 + 1e-13):
            break
        a = shifted(a, (length / radius - 1) * length**2 / dot(point, solve(a, point)))
    return plus(ZERO, min(radius / length, 1.0), point)


@inline
def _best_on_walls(memory: Floats, here: Vector, a: Matrix, pull: Vector, free: Vector) -> Vector:
    """Try the faces that hide the free maximiser, then every edge. Nothing iterates or cycles."""
    edges = HEADER + WALL * int(memory[WALLS])
    for wall in range(HEADER, edges if memory[FREEDOM] == 3 else HEADER, WALL):
        normal, offset = read(memory, wall), memory[wall + 3]
        if dot(normal, free) > offset:
            along, across = read(memory, wall + 4), read(memory, wall + 7)
            across = plus(across, _peak(a, ZERO, across, along), along)
            move = plus(ZERO, offset - dot(normal, here), normal)
            move = plus(move, _peak(a, pull, move, along), along)
            move = plus(move, _peak(a, pull, move, across), across)
            if within_walls(memory, plus(here, 1.0, move)):
                return plus(here, 1.0, move)
    best, most = here, -np.inf
    for edge in range(edges, edges + EDGE * int(memory[EDGES]), EDGE):
        start, along = read(memory, edge), read(memory, edge + 3)
        share = min(max(_peak(a, pull, plus(start, -1.0, here), along), 0.0), 1.0)
        point = plus(start, share, along)
        move = plus(point, -1.0, here)
        gain = dot(move, plus(pull, -0.5, product(a, move)))
        if gain > most:
            best, most = point, gain
    return best


@inline
def settle(memory: Floats, position: Floats, point: Vector) -> None:
    """Move to a point, and write it as an action of the domain."""
    write(memory, POINT, point)
    for axis in range(len(position)):
        reach = dot(read(memory, BASIS + 3 * axis), point)
        position[axis] = memory[CENTER + axis] + memory[DIAMETER] * reach


@inline
def climb(memory: Floats, position: Floats, a: Matrix, pull: Vector) -> None:
    """Move by the δ that maximises pull·δ − δᵀAδ/2 within the domain, for any A ⪰ 0.

    This is the projection of point + A⁻¹·pull in the norm of A.
    """
    point = here = read(memory, POINT)
    size = a[0][0] + a[1][1] + a[2][2] + abs(pull[0]) + abs(pull[1]) + abs(pull[2])
    if 1e-300 < size < np.inf:
        unit = 1 / size
        a = plus(ZERO, unit, a[0]), plus(ZERO, unit, a[1]), plus(ZERO, unit, a[2])
        a, pull = shifted(a, RIDGE), plus(ZERO, unit, pull)
        point = plus(here, 1.0, solve(a, pull))
        if dot(point, point) > memory[RADIUS] ** 2:
            point = _best_on_sphere(a, plus(pull, 1.0, product(a, here)), memory[RADIUS])
        elif not within_walls(memory, point):
            point = _best_on_walls(memory, here, a, pull, point)
    settle(memory, position, point)


@inline
def maximisers(memory: Floats, curvatures: Floats, pulls: Floats) -> Floats:
    """Return the maximisers (r, d) of pull·δ − δᵀAδ/2 over a domain, where δ = s − its centre.

    `memory` is the domain's `outline`, `curvatures` is (r, d, d) and `pulls` is (r, d).
    """
    points = np.empty_like(pulls)
    diameter = memory[DIAMETER]
    for row in range(len(pulls)):
        pull = first = second = third = ZERO
        for i in range(pulls.shape[1]):
            axis = read(memory, BASIS + 3 * i)
            pull, bent = plus(pull, pulls[row, i], axis), ZERO
            for j in range(pulls.shape[1]):
                bent = plus(bent, diameter * curvatures[row, i, j], read(memory, BASIS + 3 * j))
            first, second = plus(first, axis[0], bent), plus(second, axis[1], bent)
            third = plus(third, axis[2], bent)
        write(memory, POINT, ZERO)
        climb(memory, points[row], (first, second, third), pull)
    return points
