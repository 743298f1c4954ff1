"""The steps of the learners that move a point of a convex domain along its gradient."""

import numpy as np

from ..types import Floats
from .base import Seat
from .outline import (
    BASE,
    BASE_RATE,
    BASIS,
    CENTER,
    CURVATURE,
    DIAMETER,
    POINT,
    PULL,
    RADIUS,
    STEEPEST,
)
from .projection import climb, settle, within_walls
from .vectors import (
    IDENTITY,
    ZERO,
    Matrix,
    Vector,
    dot,
    inline,
    plus,
    product,
    read,
    write,
)


@inline
def _slope(memory: Floats, gradient: Floats, t: int) -> Vector:
    """Return the gradient in the plane. At a cusp it may be infinite or undefined: tame it."""
    slope = ZERO
    for axis in range(len(gradient) if t else 0):
        if not np.isnan(gradient[axis]):
            part = min(max(gradient[axis], -memory[STEEPEST]), memory[STEEPEST])
            slope = plus(slope, part * memory[DIAMETER], read(memory, BASIS + 3 * axis))
    return slope


@inline
def _bend(memory: Floats, slope: Vector, rate: float) -> Matrix:
    """Add β·ggᵀ to the stored A, and return it."""
    for row in range(3):
        at = CURVATURE + 3 * row
        write(memory, at, plus(read(memory, at), rate * slope[row], slope))
    return read(memory, CURVATURE), read(memory, CURVATURE + 3), read(memory, CURVATURE + 6)


@inline
def _begin(memory: Floats, position: Floats, t: int) -> None:
    """Before round 1, take the seat's position as the point."""
    if t == 0:
        point = ZERO
        for axis in range(len(position)):
            away = (position[axis] - memory[CENTER + axis]) / memory[DIAMETER]
            point = plus(point, away, read(memory, BASIS + 3 * axis))
        write(memory, POINT, point)
        write(memory, BASE, point)


@inline
def _ascend(seat: Seat, start: int, t: int, rate: float) -> None:
    """Move to project(s + rate·g), where s is the point that memory holds at `start`."""
    memory = seat.memory
    here = read(memory, start)
    pull = plus(ZERO, rate / memory[DIAMETER] ** 2, _slope(memory, seat.gradient, t))
    point = plus(here, 1.0, pull)
    if dot(point, point) <= memory[RADIUS] ** 2 and within_walls(memory, point):
        settle(memory, seat.position, point)
    else:
        write(memory, POINT, here)
        climb(memory, seat.position, IDENTITY, pull)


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
    write(memory, BASE, read(memory, POINT))
    _ascend(seat, BASE, t, rate)
    memory[BASE_RATE] = rate


def extragradient_step(seat: Seat, t: int, rate: float) -> None:
    """Look a step ahead, then step from the old point by the gradient there (Korpelevich 1976).

    A round gives one gradient, so an iteration takes two: the point, then the look ahead.
    """
    memory = seat.memory
    _begin(memory, seat.position, t)
    if t % 2:
        write(memory, BASE, read(memory, POINT))
    _ascend(seat, BASE, t, rate)


def leader_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) maximises Σ g_k·(s − s_k) − β/2·(g_k·(s − s_k))² (Algorithm 3, corrected)."""
    memory = seat.memory
    _begin(memory, seat.position, t)
    slope, here = _slope(memory, seat.gradient, t), read(memory, POINT)
    curvature = _bend(memory, slope, rate)
    pull = plus(read(memory, PULL), 1 + rate * dot(slope, here), slope)
    write(memory, PULL, pull)
    climb(memory, seat.position, curvature, plus(pull, -1.0, product(curvature, here)))


def newton_step(seat: Seat, t: int, rate: float) -> None:
    """s_(t+1) = project_A(s_t + A⁻¹g_t/β), with A = I/(βD)² + Σ g_k·g_kᵀ."""
    memory = seat.memory
    _begin(memory, seat.position, t)
    if t == 0:
        memory[CURVATURE] = memory[CURVATURE + 4] = memory[CURVATURE + 8] = 1 / rate
    slope = _slope(memory, seat.gradient, t)
    climb(memory, seat.position, _bend(memory, slope, rate), slope)
