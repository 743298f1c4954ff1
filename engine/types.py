"""The arrays and small values that every layer shares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True, eq=False)
class Mesh:
    """Nodes of a domain, boundary and corners included, with quadrature weights.

    `points` is (n, d). `weights` is (n,), positive, and sums to 1: the uniform measure μ of each
    node's cell. `neighbours` is (n, k): the nodes next to each one, padded with its own index.
    """

    points: Floats
    weights: Floats
    neighbours: Integers

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True, slots=True, eq=False)
class Mixture:
    """A distribution with finitely many atoms: `points` (k, d) and `weights` (k,) summing to 1."""

    points: Floats
    weights: Floats

    @classmethod
    def of(cls, points: Floats, masses: Floats) -> "Mixture":
        """Keep the points that have mass, and normalise."""
        (held,) = (masses > 0).nonzero()
        kept = masses[held]
        return cls(points.take(held, axis=0), kept / kept.sum())


def grouped(prefix: str, arrays: Arrays) -> Arrays:
    """Name some arrays as a group, so that they can be stored beside others."""
    return {prefix + name: array for name, array in arrays.items()}


def group(prefix: str, arrays: Arrays) -> Arrays:
    """Return the arrays that were `grouped` under a prefix.

    >>> list(group("x_", grouped("x_", {"counts": np.ones(2)}) | {"t": np.ones(1)}))
    ['counts']
    """
    return {name[len(prefix) :]: array for name, array in arrays.items() if name.startswith(prefix)}
