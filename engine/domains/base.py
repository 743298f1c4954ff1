"""What the rest of the engine may ask of a set of actions."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ..inputs import Input
from ..types import Flags, Floats, Mesh


@dataclass(frozen=True, slots=True, eq=False)
class Constraints:
    """A convex set: the points of its plane with normals·s ≤ offsets and |s − center| ≤ radius.

    `normals` is (k, d) with unit rows that lie in the plane. A ball has k = 0; a polytope has an
    infinite radius, and a `center` inside it.
    """

    normals: Floats
    offsets: Floats
    center: Floats
    radius: float


class Domain(Input):
    """A compact set. Its fields are its form in a game file; points are arrays shaped (n, d)."""

    @property
    @abstractmethod
    def coordinates(self) -> int:
        """Return d, the number of coordinates of a point."""

    @property
    def basis(self) -> Floats:
        """Return orthonormal rows (k, d) that span the directions in which a point can move."""
        return np.eye(self.coordinates)

    @property
    def freedom(self) -> int:
        """Return k, the dimension of the set itself: one less than d for shares."""
        return len(self.basis)

    @property
    @abstractmethod
    def extent(self) -> Floats:
        """Return the bounding box as two rows: the least and the greatest coordinates."""

    @property
    @abstractmethod
    def diameter(self) -> float:
        """Return the greatest straight-line distance between two points."""

    @property
    @abstractmethod
    def constraints(self) -> Constraints | None:
        """Return the set as convex constraints, or None if it is not convex."""

    @abstractmethod
    def mesh(self, size: int | None = None) -> Mesh:
        """Return at least `size` nodes: by default 1000 in one dimension and 2000 in more."""

    @abstractmethod
    def contains(self, points: Floats) -> Flags:
        """Say which points belong to the closed set, give or take rounding."""

    @abstractmethod
    def project(self, points: Floats) -> Floats:
        """Return the nearest points of the set."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Draw points uniformly."""

    @abstractmethod
    def ball_mass(self, radii: Floats) -> Floats:
        """Return m(ϑ), a lower bound on μ(ball of radius ϑ) that holds for every centre."""
