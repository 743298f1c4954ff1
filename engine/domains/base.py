"""What the rest of the engine may ask of a set of actions."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..inputs import Input, InputError
from ..types import Flags, Floats, Mesh

LARGEST = 1e30
FINEST = 1e-10
ROUNDING = 1e-9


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

    # Pydantic's own comparison would trip over the arrays that cached properties leave behind.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Domain) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def _fields(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in type(self).model_fields)

    @property
    @abstractmethod
    def coordinates(self) -> int:
        """Return d, the number of coordinates of a point."""

    @property
    def basis(self) -> Floats:
        """Return orthonormal rows (k, d) that span the directions in which a point can move."""
        return np.eye(self.coordinates)

    @cached_property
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

    @property
    def rings(self) -> list[Floats] | None:
        """Return the outline and then the holes, if the set is a polygon in the plane."""
        return None

    @property
    def actions(self) -> Floats | None:
        """Return every point of the set (n, d), if it is finite."""
        return None

    @cached_property
    def tolerance(self) -> Floats:
        """Return how far rounding may move each coordinate of a point."""
        low, high = self.extent
        return ROUNDING * (high - low) + 4 * np.spacing(np.abs(self.extent).max(axis=0))

    def mesh(self, size: int | None = None) -> Mesh:
        """Return at least `size` nodes: by default 1000 in one dimension and 2000 in more."""
        return _shared_mesh(self, size or (1000 if self.freedom == 1 else 2000))

    @abstractmethod
    def build_mesh(self, size: int) -> Mesh:
        """Make a new mesh of `size` nodes or a few more."""

    def contains(self, points: Floats) -> Flags:
        """Say which points belong to the closed set, give or take rounding."""
        return np.asarray((np.abs(self.project(points) - points) <= self.tolerance).all(axis=-1))

    @abstractmethod
    def project(self, points: Floats) -> Floats:
        """Return the nearest points of the set."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Draw points uniformly."""

    def ball_mass(self, radii: Floats) -> Floats:
        """Return m(ϑ), a lower bound on μ(ball of radius ϑ) that holds for every centre.

        A convex set, shrunk by ϑ/diameter towards the centre, fits in the ball. A set that is not
        convex must override this.
        """
        return np.minimum(np.asarray(radii) / self.diameter, 1.0) ** self.freedom


@lru_cache(maxsize=16)
def _shared_mesh(domain: Domain, size: int) -> Mesh:
    mesh = domain.build_mesh(size)
    for array in (mesh.points, mesh.weights, mesh.neighbours):
        array.setflags(write=False)
    return mesh


def check_extent(extent: Floats, field: str) -> None:
    """Refuse a bounding box that floating-point numbers cannot resolve into a mesh."""
    reach = np.abs(extent).max(axis=0)
    if reach.max() > LARGEST:
        raise InputError(f"Coordinates are too large: keep them within ±{LARGEST:g}.", field)
    widths = extent[1] - extent[0]
    if (widths < FINEST * reach).any():
        raise InputError(
            "The domain is too small for its distance from the origin, so rounding would merge "
            "its points. Move it nearer to 0.",
            field,
        )
    if widths.min() < 1 / LARGEST:
        raise InputError(f"The domain is too small: make it at least {1 / LARGEST:g} wide.", field)
