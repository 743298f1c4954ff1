"""Games whose payoff is a Python function, for notebooks."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..domains.registry import read_domain
from ..formula.faults import name_point
from ..formula.tree import fault
from ..types import Floats
from .extremes import climb, table_extremes
from .game import Game
from .space import Space

Function = Callable[[Any, Any], Any]
DIFFERENCE_STEP = 1e-6


def game_from_function(
    f: Function, domain_x: Domain | dict, domain_y: Domain | dict, *, continuous: bool = False
) -> Game:
    """Return the game with payoff f(x, y), on domains given as objects or in their file form.

    On an interval x is a number; otherwise its coordinates are x[0], x[1] and so on. A function
    that works on arrays is called with arrays that broadcast, and any other once for each entry,
    which is far slower. Its brackets are searched, not proved. Say `continuous=True` if f has no
    jumps, or the solver never claims to have converged.
    """
    space = Space(read_domain(domain_x), read_domain(domain_y))
    payoff = _Function(f, space)
    grid_x, grid_y = space.grids
    # Nothing is known of the inside of a function, so narrow peaks are sought on the full meshes.
    tables = [
        (grid_x, grid_y),
        (space.domains[0].mesh().points, grid_y[::16]),
        (grid_x[::16], space.domains[1].mesh().points),
    ]
    pairs = np.vstack([table_extremes(payoff.table, *table) for table in tables])
    low, high = map(float, climb(payoff.at, space, pairs)[1])
    gradients = partial(payoff.gradient, 0), partial(payoff.gradient, 1)
    return Game(*space.domains, payoff.table, *gradients, low, high, not continuous)


class _Function:
    def __init__(self, f: Function, space: Space):
        self.f, self.space = f, space
        self._steps = list(map(_difference_steps, space.domains))
        self._refuse_noise()
        self.call = self._on_arrays if self._takes_arrays() else self._one_by_one

    def _refuse_noise(self) -> None:
        pairs = self.space.scatter(np.random.default_rng(1), 48)
        xs, ys = np.hsplit(pairs, [self.space.split])
        with np.errstate(all="ignore"):
            first, second = self._one_by_one(xs, ys), self._one_by_one(xs, ys)
        for at in np.flatnonzero((first != second) & ~np.isnan(first + second))[:1]:
            raise fault(
                f"The payoff function returns {first[at]} and then {second[at]} at "
                f"{name_point(pairs[at], self.space.split)}. A payoff must have one value at each "
                "point: return the expected payoff, or seed the noise from the point.",
                None,
            )

    def _takes_arrays(self) -> bool:
        """Compare the two ways of calling, since a function such as a norm fails silently."""
        pairs = self.space.scatter(np.random.default_rng(0), 12)
        xs, ys = pairs[:7, None, : self.space.split], pairs[None, 7:, self.space.split :]
        with np.errstate(all="ignore"):
            expected = self._one_by_one(xs, ys)
            try:
                found = self._on_arrays(xs, ys)
            except Exception:  # It has just worked on numbers, so arrays are the only fault.
                return False
        # Arrays and single numbers may round differently, most of all in single precision.
        rounding = 1e-6 * np.ptp(expected) if np.isfinite(expected).all() else 0.0
        return np.allclose(found, expected, rtol=1e-9, atol=rounding, equal_nan=True)

    def _on_arrays(self, xs: Floats, ys: Floats) -> Floats:
        found = np.empty(np.broadcast(xs[..., 0], ys[..., 0]).shape)
        found[...] = self.f(_action(xs), _action(ys))
        return found

    def _one_by_one(self, xs: Floats, ys: Floats) -> Floats:
        shape = np.broadcast_shapes(xs.shape[:-1], ys.shape[:-1])
        found = []
        for x, y in zip(_each_action(xs, shape), _each_action(ys, shape), strict=True):
            try:
                value = self.f(x, y)
                # NumPy would drop an imaginary part with no more than a warning.
                if isinstance(value, complex):
                    raise TypeError(f"{value} is complex")
                found.append(float(value))
            except (ArithmeticError, IndexError, TypeError, ValueError) as error:
                point = name_point(np.hstack([x, y]), self.space.split)
                message = f"The payoff function must return one number, but at {point}: {error}"
                raise fault(message, None) from error
        return np.reshape(found, shape)

    def _finite(self, xs: Floats, ys: Floats) -> Floats:
        with np.errstate(all="ignore"):
            found = self.call(xs, ys)
        if np.isfinite(found).all():
            return found
        first = tuple(np.argwhere(~np.isfinite(found))[0])
        pair = [np.broadcast_to(side, (*found.shape, side.shape[-1]))[first] for side in (xs, ys)]
        point = name_point(np.concatenate(pair), self.space.split)
        raise fault(f"The payoff function returns {found[first]} at {point}.", None)

    def table(self, xs: Floats, ys: Floats) -> Floats:
        return self._finite(xs[:, None], ys[None])

    def at(self, pairs: Floats) -> Floats:
        xs, ys = np.hsplit(pairs, [self.space.split])
        return self._finite(xs[None], ys[None])[0]

    def gradient(self, player: int, xs: Floats, ys: Floats) -> Floats:
        """Fit a gradient to central differences, taken inside the domain."""
        domain, own = self.space.domains[player], (xs, ys)[player]
        steps = self._steps[player]
        beside = domain.project((own[:, None] + steps).reshape(-1, domain.coordinates))
        values = self.table(xs, beside).T if player else self.table(beside, ys)
        beside = beside.reshape(len(own), 2, -1, domain.coordinates)
        values = values.reshape(*beside.shape[:3], -1)
        fit = _gradient_fit(domain, (beside[:, 0] - beside[:, 1]).tobytes())
        gradient = (values[:, 0] - values[:, 1]).mT @ fit
        return gradient.transpose(1, 0, 2) if player else gradient


def _difference_steps(domain: Domain) -> Floats:
    """Return a step forwards along each of a domain's axes, and then one backwards along each."""
    forwards = DIFFERENCE_STEP * domain.basis * np.ptp(domain.extent, axis=0)
    return np.vstack([forwards, -forwards])


@lru_cache(maxsize=64)
def _gradient_fit(domain: Domain, moves: bytes) -> Floats:
    """Return, for each point, the matrix from the changes along its moves to its gradient.

    Away from the rim the moves differ only in rounding, so a learner meets the same ones again.
    """
    basis = domain.basis
    along_axes = np.frombuffer(moves).reshape(-1, *basis.shape) @ basis.T
    return np.asarray(np.linalg.pinv(along_axes, rtol=1e-9).mT @ basis)


def _action(points: Floats) -> Any:
    """Put the coordinates first, in a copy: meshes are shared, and a function may change them."""
    return points[..., 0].copy() if points.shape[-1] == 1 else points.transpose(2, 0, 1).copy()


def _each_action(points: Floats, shape: tuple[int, ...]) -> Any:
    """Return a separate action for each entry of a table."""
    size = points.shape[-1]
    return np.broadcast_to(points, (*shape, size)).copy().reshape((-1, size) if size > 1 else -1)
