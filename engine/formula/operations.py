"""The steps that formulas are made of: each one's NumPy form, derivatives, cost and limits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..types import Flags, Floats

Partials = Callable[..., tuple[Any, ...]]
_REALS = (-np.inf, np.inf)
_POSITIVE = (0.0, np.inf)


@dataclass(frozen=True, slots=True, eq=False)
class Operation:
    """`apply(*arguments, out=None)` computes, and `partials(value, *arguments)` differentiates.

    `cost` is the work for one entry, in additions. The first argument must lie within `limits`.
    """

    name: str
    apply: Callable[..., Any]
    partials: Partials
    cost: float = 1
    limits: tuple[float, float] = _REALS


class Metric(Protocol):
    """The length of shortest paths between points shaped (..., d)."""

    def __call__(self, a: Floats, b: Floats, /) -> Floats: ...

    def gradient(self, a: Floats, b: Floats, /) -> Floats: ...

    def contains(self, points: Floats, /) -> Flags: ...


def _with_out(function: Callable[..., Any]) -> Callable[..., Any]:
    def apply(*arguments: Any, out: Floats | None = None) -> Any:
        if out is None:
            return np.asarray(function(*arguments), dtype=np.float64)
        out[...] = function(*arguments)
        return out

    return apply


def _erf(a: Floats) -> Floats:
    from scipy.special import erf  # Slow to import, and rarely needed.

    return erf(a)


def angle(rise: Floats, run: Floats) -> Floats:
    # A zero has no sign in the real numbers, but NumPy turns by 2π on one.
    return np.arctan2(rise + 0.0, run + 0.0)


def _flat(_value: Floats, *arguments: Floats) -> tuple[float, ...]:
    return (0.0,) * len(arguments)


def _of_one(name: str, function: Any, slope: Callable[..., Any], *rest: Any) -> Operation:
    return Operation(name, function, lambda value, a: (slope(value, a),), *rest)


def _test(name: str, function: np.ufunc) -> Operation:
    return Operation(name, _with_out(function), _flat, 2)


_UNIT = (-1.0, 1.0)
_ALL = (
    Operation("+", np.add, lambda v, a, b: (1.0, 1.0)),
    Operation("-", np.subtract, lambda v, a, b: (1.0, -1.0)),
    Operation("*", np.multiply, lambda v, a, b: (b, a)),
    Operation("/", np.divide, lambda v, a, b: (1 / b, -v / b), 2),
    Operation("pow", np.power, lambda v, a, b: (b * a ** (b - 1), v * np.log(a)), 25, _POSITIVE),
    Operation("min", np.minimum, lambda v, a, b: (a <= b, a > b), 1),
    Operation("max", np.maximum, lambda v, a, b: (a >= b, a < b), 1),
    Operation("mod", np.mod, lambda v, a, b: (1.0, -np.floor(a / b)), 20),
    Operation(
        "atan2", _with_out(angle), lambda v, a, b: (b / (a * a + b * b), -a / (a * a + b * b)), 30
    ),
    Operation("where", _with_out(np.where), lambda v, c, a, b: (0.0, c != 0, c == 0), 5),
    Operation("and", _with_out(np.logical_and), _flat, 2),
    Operation("or", _with_out(np.logical_or), _flat, 2),
    _test("<", np.less), _test("<=", np.less_equal), _test("==", np.equal),
    _test(">", np.greater), _test(">=", np.greater_equal), _test("!=", np.not_equal),
    Operation("sign", np.sign, _flat, 3),
    Operation("floor", np.floor, _flat, 2),
    Operation("ceil", np.ceil, _flat, 2),
    _of_one("negate", np.negative, lambda v, a: -1.0),
    _of_one("square", np.square, lambda v, a: 2 * a, 1),
    _of_one("abs", np.abs, lambda v, a: np.sign(a), 1),
    _of_one("sqrt", np.sqrt, lambda v, a: 0.5 / v, 3, _POSITIVE),
    _of_one("cbrt", np.cbrt, lambda v, a: 1 / (3 * v * v), 20),
    _of_one("exp", np.exp, lambda v, a: v, 10),
    _of_one("expm1", np.expm1, lambda v, a: v + 1, 15),
    _of_one("log", np.log, lambda v, a: 1 / a, 10, _POSITIVE),
    _of_one("log2", np.log2, lambda v, a: 1 / (a * np.log(2)), 10, _POSITIVE),
    _of_one("log10", np.log10, lambda v, a: 1 / (a * np.log(10)), 10, _POSITIVE),
    _of_one("log1p", np.log1p, lambda v, a: 1 / (1 + a), 15, (-1.0, np.inf)),
    _of_one("sin", np.sin, lambda v, a: np.cos(a), 20),
    _of_one("cos", np.cos, lambda v, a: -np.sin(a), 20),
    _of_one("asin", np.arcsin, lambda v, a: (1 - a * a) ** -0.5, 20, _UNIT),
    _of_one("acos", np.arccos, lambda v, a: -((1 - a * a) ** -0.5), 20, _UNIT),
    _of_one("atan", np.arctan, lambda v, a: 1 / (1 + a * a), 20),
    _of_one("sinh", np.sinh, lambda v, a: np.cosh(a), 20),
    _of_one("cosh", np.cosh, lambda v, a: np.sinh(a), 20),
    _of_one("tanh", np.tanh, lambda v, a: 1 - v * v, 20),
    _of_one("asinh", np.arcsinh, lambda v, a: (1 + a * a) ** -0.5, 25),
    _of_one("acosh", np.arccosh, lambda v, a: 1 / np.sinh(v), 25, (1.0, np.inf)),
    _of_one("atanh", np.arctanh, lambda v, a: 1 / (1 - a * a), 25, _UNIT),
    _of_one("erf", _with_out(_erf), lambda v, a: np.exp(-a * a) * 2 / np.pi**0.5, 25),
)  # fmt: skip
OPERATIONS = {operation.name: operation for operation in _ALL}


def geodesic(metric: Metric, cost: float, may_stray: bool) -> Operation:
    """Return the step that takes the coordinates of two points to the path's length.

    Points that the formula computes `may_stray` from the domain, where the length is undefined.
    """

    def ends(coordinates: tuple[Any, ...]) -> tuple[Floats, Floats]:
        half = len(coordinates) // 2
        a, b = (
            np.stack(np.broadcast_arrays(*part), axis=-1)
            for part in (coordinates[:half], coordinates[half:])
        )
        return a, b

    def inside(points: Floats) -> Flags:
        return metric.contains(points.reshape(-1, points.shape[-1])).reshape(points.shape[:-1])

    def length(*coordinates: Any) -> Floats:
        a, b = ends(coordinates)
        return np.where(inside(a) & inside(b), metric(a, b), np.nan) if may_stray else metric(a, b)

    def partials(_value: Floats, *coordinates: Any) -> tuple[Floats, ...]:
        a, b = ends(coordinates)
        slopes = metric.gradient(a, b), metric.gradient(b, a)
        return tuple(slope[..., axis] for slope in slopes for axis in range(a.shape[-1]))

    return Operation("geodesic", _with_out(length), partials, cost)
