"""Vectors of three numbers and 3 × 3 matrices, as tuples, so that a kernel allocates nothing."""

from ..kernels import njit
from ..types import Floats

Vector = tuple[float, float, float]
Matrix = tuple[Vector, Vector, Vector]

ZERO = (0.0, 0.0, 0.0)
IDENTITY = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

inline = njit(cache=True, nogil=True, error_model="numpy", forceinline=True)


@inline
def read(memory: Floats, at: int) -> Vector:
    return memory[at], memory[at + 1], memory[at + 2]


@inline
def write(memory: Floats, at: int, vector: Vector) -> None:
    memory[at], memory[at + 1], memory[at + 2] = vector


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def plus(a: Vector, factor: float, b: Vector) -> Vector:
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inline
def product(a: Matrix, b: Vector) -> Vector:
    return dot(a[0], b), dot(a[1], b), dot(a[2], b)


@inline
def shifted(a: Matrix, by: float) -> Matrix:
    return plus(a[0], by, IDENTITY[0]), plus(a[1], by, IDENTITY[1]), plus(a[2], by, IDENTITY[2])


@inline
def solve(a: Matrix, b: Vector) -> Vector:
    """Eliminate without pivoting, which is stable as A is positive definite."""
    first, second = a[1][0] / a[0][0], a[2][0] / a[0][0]
    middle, last = plus(a[1], -first, a[0]), plus(a[2], -second, a[0])
    third, carried = last[1] / middle[1], b[1] - first * b[0]
    z = (b[2] - second * b[0] - third * carried) / (last[2] - third * middle[2])
    y = (carried - middle[2] * z) / middle[1]
    return (b[0] - a[0][1] * y - a[0][2] * z) / a[0][0], y, z
