"""Intervals, rectangles and cuboids."""

from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from ..inputs import InputError, Number
from ..types import Floats, Mesh
from .base import Constraints, Domain, check_extent
from .lattice import lattice_neighbours, lattice_sites, odd_counts


class Box(Domain):
    """The product of one to three intervals.

    >>> Box(bounds=[[0, 2]]).mesh(5).points.ravel().tolist()
    [0.0, 0.5, 1.0, 1.5, 2.0]
    """

    kind: Literal["box"] = "box"
    bounds: tuple[tuple[Number, Number], ...]

    @field_validator("bounds", mode="before")
    @classmethod
    def _read_pairs(cls, bounds: object) -> object:
        pairs = np.array(bounds, dtype=object, ndmin=2)
        if pairs.shape[1:] != (2,) or any(isinstance(bound, list) for bound in pairs.flat):
            raise InputError("Bounds are [low, high] for each coordinate, as in [[0, 1], [0, 2]].")
        if not 1 <= len(pairs) <= 3:
            raise InputError(f"A box has one to three dimensions, not {len(pairs)}.")
        return pairs.tolist()

    @model_validator(mode="after")
    def _check(self) -> Self:
        for low, high in self.bounds:
            if low > high:
                message = (
                    f"The bounds {low:.15g} and {high:.15g} are reversed: put the lower first."
                )
                raise InputError(message, "bounds")
            if low == high:
                raise InputError(
                    f"Both bounds are {low:.15g}, so the box has zero width.", "bounds"
                )
        check_extent(self.extent, "bounds")
        return self

    @property
    def coordinates(self) -> int:
        return len(self.bounds)

    @cached_property
    def extent(self) -> Floats:
        return np.array(self.bounds).T.copy()

    @cached_property
    def diameter(self) -> float:
        return float(np.linalg.norm(self.extent[1] - self.extent[0]))

    @cached_property
    def constraints(self) -> Constraints:
        low, high = self.extent
        normals = np.vstack([-self.basis, self.basis])
        return Constraints(normals, np.concatenate([-low, high]), (low + high) / 2, np.inf)

    @property
    def rings(self) -> list[Floats] | None:
        if self.coordinates != 2:
            return None
        (left, right), (bottom, top) = self.bounds
        return [np.array([[left, bottom], [right, bottom], [right, top], [left, top]])]

    def build_mesh(self, size: int) -> Mesh:
        # Counts ignore the lengths of the sides, so the unit of a coordinate changes nothing.
        counts = odd_counts(size, self.coordinates)
        sites, last = lattice_sites(counts), np.array(counts) - 1
        low, high = self.extent
        points = np.where(sites == last, high, low + (high - low) * (sites / last))
        weights = np.where(sites % last == 0, 0.5, 1.0).prod(axis=1)
        return Mesh(points, weights / weights.sum(), lattice_neighbours(sites))

    def project(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self.extent[0]), self.extent[1])

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        return rng.uniform(self.extent[0], self.extent[1], (count, self.coordinates))
