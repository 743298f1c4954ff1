"""The generalised projection onto a convex domain, and the steps of the learners that use it.

All work is in the domain's own plane, about its centre and in units of its diameter, so neither
the offset nor the scale of a domain costs accuracy. That plane has at most three dimensions, so a
vector is a tuple of three numbers, padded with zeros, and nothing is allocated.
"""

import numpy as np

from ..kernels import njit
from ..types import Floats
from .base import Seat
from .outline import (
    BASE,
    BASE_RATE,
    BASIS,
    CENTER,
    CURVATURE,
    DIAMETER,
    EDGE,
    EDGES,
    FREEDOM,
    HEADER,
    POINT,
    PULL,
    RADIUS,
    STEEPEST,
    WALL,
    WALLS,
)

Vector = tuple[float, float, float]
Matrix = tuple[Vector, Vector, Vector]

# Added to A, relative to its size: of the many maximisers that a singular A has, the nearest wins.
RIDGE = 1e-11
ZERO = (0.0, 0.0, 0.0)
IDENTITY = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

_kernel = njit(cache=True, nogil=True, error_model="numpy", forceinline=True)


@_kernel
def _read(memory: Floats, at: int) -> Vector:
    return memory[at], memory[at + 1], memory[at + 2]


@_kernel
def _write(memory: Floats, at: int, vector: Vector) -> None:
    memory[at], memory[at + 1], memory[at + 2] = vector


@_kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@_kernel
def _plus(a: Vector, factor: float, b: Vector) -> Vector:
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@_kernel
def _apply(a: Matrix, b: Vector) -> Vector:
    return _dot(a[0], b), _dot(a[1], b), _dot(a[2], b)


@_kernel
def _shifted(a: Matrix, by: float) -> Matrix:
    return _plus(a[0], by, IDENTITY[0]), _plus(a[1], by, IDENTITY[1]), _plus(a[2], by, IDENTITY[2])


@_kernel
def _solve(a: Matrix, b: Vector) -> Vector:
    """Eliminate without pivoting, which is stable as A is positive definite."""
    first, second = a[1][0] / a[0][0], a[2][0] / a[0][0]
    middle, last = _plus(a[1], -first, a[0]), _plus(a[2], -second, a[0])
    third, carried = last[1] / middle[1], b[1] - first * b[0]
    z = (b[2] - second * b[0] - third * carried) / (last[2] - third * middle[2])
    y = (carried - middle[2] * z) / middle[1]
    return (b[0] - a[0][1] * y - a[0][2] * z) / a[0][0], y, z


@_kernel
def _peak(a: Matrix, pull: Vector, start: Vector, direction: Vector) -> float:
    """Return how many times `direction` to add to the move `start` for the greatest gain."""
    bent = _apply(a, direction)
    return (_dot(pull, direction) - _dot(start, bent)) / _dot(direction, bent)


@_kernel
def _within_walls(memory: Floats, point: Vector) -> bool:
    for wall in range(HEADER, HEADER + WALL * int(memory[WALLS]), WALL):
        if _dot(_read(memory, wall), point) > memory[wall + 3] + 1e-14:
            return False
    return True


@_kernel
def _best_on_sphere(a: Matrix, pull: Vector, radius: float) -> Vector:
    """Find λ with |(A + λ)⁻¹ pull| = radius. Newton's method on 1/|·| rises to it from 0."""
    point, length = ZERO, radius
    for _ in range(60):
        point = _solve(a, pull)
        length = np.sqrt(_dot(point, point))
        if length <= radius * (1 + 1e-13):
            break
        a = _shifted(a, (length / radius - 1) * length**2 / _dot(point, _solve(a, point)))
    return _plus(ZERO, min(radius / length, 1.0), point)


@_kernel
def _best_on_walls(memory: Floats, here: Vector, a: Matrix, pull: Vector, free: Vector) -> Vector:
    """Try the faces that hide the free maximiser, then every edge. Nothing iterates or cycles."""
    edges = HEADER + WALL * int(memory[WALLS])
    for wall in range(HEADER, edges if memory[FREEDOM] == 3 else HEADER, WALL):
        normal, offset = _read(memory, wall), memory[wall + 3]
        if _dot(normal, free) > offset:
            along, across = _read(memory, wall + 4), _read(memory, wall + 7)
            across = _plus(across, _peak(a, ZERO, across, along), along)
            move = _plus(ZERO, offset - _dot(normal, here), normal)
            move = _plus(move, _peak(a, pull, move, along), along)
            move = _plus(move, _peak(a, pull, move, across), across)
            if _within_walls(memory, _plus(here, 1.0, move)):
                return _plus(here, 1.0, move)
    best, most = here, -np.inf
    for edge in range(edges, edges + EDGE * int(memory[EDGES]), EDGE):
        start, along = _read(memory, edge), _read(memory, edge + 3)
        share = min(max(_peak(a, pull, _plus(start, -1.0, here), along), 0.0), 1.0)
        point = _plus(start, share, along)
        move = _plus(point, -1.0, here)
        gain = _dot(move, _plus(pull, -0.5, _apply(a, move)))
        if gain > most:
            best, most = point, gain
    return best


@_kernel
def _settle(memory: Floats, position: Floats, point: Vector) -> None:
    """Move to a point, and write it as an action of the domain."""
    _write(memory, POINT, point)
    for axis in range(len(position)):
        reach = _dot(_read(memory, BASIS + 3 * axis), point)
        position[axis] = memory[CENTER + axis] + memory[DIAMETER] * reach


@_kernel
def _climb(memory: Floats, position: Floats, a: Matrix, pull: Vector) -> None:
    """Move by the δ that maximises pull·δ − δᵀAδ/2 within the domain, for any A ⪰ 0.

    This is the projection of point + A⁻¹·pull in the norm of A.
    """
    point = here = _read(memory, POINT)
    size = a[0][0] + a[1][1] + a[2][2] + abs(pull[0]) + abs(pull[1]) + abs(pull[2])
    if 1e-300 < size < np.inf:
        unit = 1 / size
        a = _plus(ZERO, unit, a[0]), _plus(ZERO, unit, a[1]), _plus(ZERO, unit, a[2])
        a, pull = _shifted(a, RIDGE), _plus(ZERO, unit, pull)
        point = _plus(here, 1.0, _solve(a, pull))
        if _dot(point, point) > memory[RADIUS] ** 2:
            point = _best_on_sphere(a, _plus(pull, 1.0, _apply(a, here)), memory[RADIUS])
        elif not _within_walls(memory, point):
            point = _best_on_walls(memory, here, a, pull, point)
    _settle(memory, position, point)


@_kernel
def _slope(memory: Floats, gradient: Floats, t: int) -> Vector:
    """Return the gradient in the plane. At a cusp it may be infinite or undefined: tame it."""
    slope = ZERO
    for axis in range(len(gradient) if t else 0):
        if not np.isnan(gradient[axis]):
            part = min(max(gradient[axis], -memory[STEEPEST]), memory[STEEPEST])
            slope = _plus(slope, part * memory[DIAMETER], _read(memory, BASIS + 3 * axis))
    return slope


@_kernel
def _bend(memory: Floats, slope: Vector, rate: float) -> Matrix:
    """Add β·ggᵀ to the stored A, and return it."""
    for row in range(3):
        at = CURVATURE + 3 * row
        _write(memory, at, _plus(_read(memory, at), rate * slope[row], slope))
    return _read(memory, CURVATURE), _read(memory, CURVATURE + 3), _read(memory, CURVATURE + 6)


@_kernel
def _begin(memory: Floats, position: Floats, t: int) -> None:
    """Before round 1, take the seat's position as the point."""
    if t == 0:
        point = ZERO
        for axis in range(len(position)):
            away = (position[axis] - memory[CENTER + axis]) / memory[DIAMETER]
            point = _plus(point, away, _read(memory, BASIS + 3 * axis))
        _write(memory, POINT, point)
        _write(memory, BASE, point)


@_kernel
def _ascend(seat: Seat, start: int, t: int, rate: float) -> None:
    """Move to project(s + rate·g), where s is the point that memory holds at `start`."""
    memory = seat.memory
    here = _read(memory, start)
    pull = _plus(ZERO, rate / memory[DIAMETER] ** 2, _slope(memory, seat.gradient, t))
    point = _plus(here, 1.0, pull)
    if _dot(point, point) <= memory[RADIUS] ** 2 and _within_walls(memory, point):
        _settle(memory, seat.position, point)
    else:
        _write(memory, POINT, here)
        _climb(memory, seat.position, IDENTITY, pull)


def gradient_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) = project(s_t + η_t·g_t) (Algorithm 1, with η_t for the printed η_(t+1))."""
    _begin(seat.memory, seat.position, t)
    _ascend(seat, POINT, t, rate)


def optimistic_step(seat: Seat, t: int, rate: float) -> None:
    """z_t = project(z_(t−1) + η_(t−1)·g_t), and s_(t+1) = project(z_t + η_t·g_t) (Popov 1980).

    Away from the boundary and at a constant rate, s_(t+1) = s_t + 2η·g_t − η·g_(t−1).
    """
    memory = seat.memory
    _begin(memory, seat.position, t)
    _ascend(seat, BASE, t, memory[BASE_RATE])
    _write(memory, BASE, _read(memory, POINT))
    _ascend(seat, BASE, t, rate)
    memory[BASE_RATE] = rate


def extragradient_step(seat: Seat, t: int, rate: float) -> None:
    """Look a step ahead, then step from the old point by the gradient there (Korpelevich 1976).

    A round gives one gradient, so an iteration takes two: the point, then the look ahead.
    """
    memory = seat.memory
    _begin(memory, seat.position, t)
    if t % 2:
        _write(memory, BASE, _read(memory, POINT))
    _ascend(seat, BASE, t, rate)


def leader_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) maximises Σ g_k·(s − s_k) − β/2·(g_k·(s − s_k))² (Algorithm 3, corrected)."""
    memory = seat.memory
    _begin(memory, seat.position, t)
    slope, here = _slope(memory, seat.gradient, t), _read(memory, POINT)
    curvature = _bend(memory, slope, rate)
    pull = _plus(_read(memory, PULL), 1 + rate * _dot(slope, here), slope)
    _write(memory, PULL, pull)
    _climb(memory, seat.position, curvature, _plus(pull, -1.0, _apply(curvature, here)))


def newton_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) = project_A(s_t + A⁻¹g_t/β), with A = I/(βD)² + Σ g_k·g_kᵀ."""
    memory = seat.memory
    _begin(memory, seat.position, t)
    if t == 0:
        memory[CURVATURE] = memory[CURVATURE + 4] = memory[CURVATURE + 8] = 1 / rate
    slope = _slope(memory, seat.gradient, t)
    _climb(memory, seat.position, _bend(memory, slope, rate), slope)


@_kernel
def maximisers(memory: Floats, curvatures: Floats, pulls: Floats) -> Floats:
    """Return the maximisers (r, d) of pull·δ − δᵀAδ/2 over a domain, where δ = s − its centre.

    `memory` is the domain's `outline`, `curvatures` is (r, d, d) and `pulls` is (r, d).
    """
    points = np.empty_like(pulls)
    diameter = memory[DIAMETER]
    for row in range(len(pulls)):
        pull = first = second = third = ZERO
        for i in range(pulls.shape[1]):
            axis = _read(memory, BASIS + 3 * i)
            pull, bent = _plus(pull, pulls[row, i], axis), ZERO
            for j in range(pulls.shape[1]):
                bent = _plus(bent, diameter * curvatures[row, i, j], _read(memory, BASIS + 3 * j))
            first, second = _plus(first, axis[0], bent), _plus(second, axis[1], bent)
            third = _plus(third, axis[2], bent)
        _write(memory, POINT, ZERO)
        _climb(memory, points[row], (first, second, third), pull)
    return points
