"""Ways to split a budget of 1 into shares."""

from functools import cached_property
from itertools import permutations
from math import comb, sqrt
from typing import Annotated, Literal

import numpy as np

from ..inputs import count_between
from ..types import Floats, Mesh
from .base import Constraints, Domain
from .lattice import lattice_neighbours, lattice_sites


class Simplex(Domain):
    """`dimension` shares that are not negative and add up to 1.

    >>> Simplex(dimension=3).project(np.array([[1.0, 0.5, -1.0]])).tolist()
    [[0.75, 0.25, 0.0]]
    """

    kind: Literal["simplex"] = "simplex"
    dimension: Annotated[int, count_between("The number of shares", 2, 4)]

    @property
    def coordinates(self) -> int:
        return self.dimension

    @cached_property
    def basis(self) -> Floats:
        """Return Helmert's contrasts: each share against the mean of those before it."""
        rows = np.tri(self.dimension, k=-1)[1:] - np.diag(np.arange(self.dimension))[1:]
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    @cached_property
    def extent(self) -> Floats:
        return np.array([np.zeros(self.dimension), np.ones(self.dimension)])

    @property
    def diameter(self) -> float:
        return sqrt(2)

    @cached_property
    def constraints(self) -> Constraints:
        center = np.full(self.dimension, 1 / self.dimension)
        length = sqrt(1 - 1 / self.dimension)
        normals = (center - np.eye(self.dimension)) / length
        return Constraints(normals, center / length, center, np.inf)

    def build_mesh(self, size: int) -> Mesh:
        # A multiple of the number of shares makes the even split a node. With four shares the
        # next multiple can mean half as many nodes again, which is too dear.
        stride = self.dimension if self.dimension < 4 else 1
        parts = stride
        while comb(parts + self.freedom, self.freedom) < size:
            parts += stride
        sites = lattice_sites([parts + 1] * self.freedom)
        sites = sites[sites.sum(axis=1) <= parts]
        shares = np.column_stack([sites, parts - sites.sum(axis=1)])
        # What is left of a node's cell when none, one, two or three of its shares are zero.
        weights = np.array([1, 1 / 2, 1 / 6, 1 / 24])[(shares == 0).sum(axis=1)]
        units = np.eye(self.dimension, self.freedom, dtype=np.int64)
        transfers = np.array([gain - loss for gain, loss in permutations(units, 2)])
        return Mesh(
            _adding_to_one(shares / parts),
            weights / weights.sum(),
            lattice_neighbours(sites, transfers),
        )

    def project(self, points: Floats) -> Floats:
        # The amount to take off every share is the greatest mean excess of the k largest.
        excess = np.sort(points, axis=-1)[..., ::-1].cumsum(axis=-1) - 1
        level = (excess / np.arange(1, self.dimension + 1)).max(axis=-1, keepdims=True)
        # A point that is inside but for rounding stays put, so that equal shares remain equal.
        shares = points - np.where(np.abs(level) < 1e-15, 0.0, level)
        shares[shares < 4e-15] = 0.0
        return _adding_to_one(shares)

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        return _adding_to_one(rng.dirichlet(np.ones(self.dimension), count))


def _adding_to_one(shares: Floats) -> Floats:
    """Round shares so that their sum is exactly 1. Any less, and a rival could top all of them."""
    grains = np.rint(shares * 2.0**53).astype(np.int64)
    greatest = grains.argmax(axis=-1)[..., None] == np.arange(shares.shape[-1])
    return (grains + greatest * (2**53 - grains.sum(axis=-1, keepdims=True))) / 2.0**53
