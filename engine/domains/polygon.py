"""Polygons with holes.

Shapely and numba are imported where they are used, so that a game without a polygon starts fast.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from ..inputs import InputError, Number, quoted
from ..types import Floats, Mesh
from .base import Constraints, Domain

if TYPE_CHECKING:
    from .region import Region

MOST_VERTICES = 200
# Repeated and collinear vertices do not count, so a list may be longer than the limit.
LONGEST_LIST = 10 * MOST_VERTICES

Vertices = tuple[tuple[Number, Number], ...]


class Polygon(Domain):
    """A simple polygon without the insides of its holes. Any listing of it gives the same fields.

    >>> Polygon(exterior=[[0, 2], [1, 1], [2, 0], [0, 0], [0, 2]]).exterior
    ((0.0, 0.0), (2.0, 0.0), (0.0, 2.0))
    """

    kind: Literal["polygon"] = "polygon"
    exterior: Vertices
    holes: tuple[Vertices, ...] = ()

    @field_validator("exterior", mode="before")
    @classmethod
    def _read_exterior(cls, ring: Any) -> Any:
        _check_lists([ring])
        return ring

    @field_validator("holes", mode="before")
    @classmethod
    def _read_holes(cls, rings: Any) -> Any:
        _check_lists(rings if _is_list(rings) else [rings])
        return rings

    @model_validator(mode="after")
    def _make_canonical(self) -> Self:
        from .rings import canonical_rings

        check_vertex_count(3 * len(self.holes), MOST_VERTICES)
        exterior, holes = canonical_rings(self.exterior, self.holes)
        check_vertex_count(len(exterior) + sum(map(len, holes)), MOST_VERTICES)
        # The model is frozen, but nobody has seen it yet.
        self.__dict__.update(exterior=exterior, holes=holes)
        return self

    @property
    def coordinates(self) -> int:
        return 2

    @cached_property
    def rings(self) -> list[Floats]:
        return [np.array(ring) for ring in (self.exterior, *self.holes)]

    @cached_property
    def region(self) -> "Region":
        from .region import Region

        return Region.of([self.rings])

    @cached_property
    def extent(self) -> Floats:
        return np.array([self.rings[0].min(axis=0), self.rings[0].max(axis=0)])

    @cached_property
    def diameter(self) -> float:
        return float(np.linalg.norm(self.rings[0][:, None] - self.rings[0], axis=-1).max())

    @cached_property
    def tolerance(self) -> Floats:
        # A slanted edge carries the rounding of one coordinate into the other.
        return np.full(2, super().tolerance.max())

    @cached_property
    def constraints(self) -> Constraints | None:
        if (self.region.angles > np.pi).any():
            return None
        corners = self.rings[0]
        normals = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * [1, -1]
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        return Constraints(normals, (normals * corners).sum(axis=1), corners.mean(axis=0), np.inf)

    def build_mesh(self, size: int) -> Mesh:
        from .polygon_mesh import polygon_mesh

        return polygon_mesh(self.region, np.concatenate(self.rings), size)

    def project(self, points: Floats) -> Floats:
        return self.region.project(points)

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        return self.region.sample(rng, count)

    def ball_mass(self, radii: Floats) -> Floats:
        convex = super().ball_mass(radii) if self.constraints else 0.0
        return np.maximum(convex, self.region.ball_mass(np.asarray(radii)))


def check_vertex_count(count: int, most: int = LONGEST_LIST) -> None:
    """Refuse a polygon with too many vertices."""
    if count > most:
        raise InputError(f"A polygon may have at most {MOST_VERTICES} vertices, holes included.")


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or np.ndim(value) > 0  # type: ignore[arg-type]


def _check_lists(rings: Any) -> None:
    if not all(map(_is_list, rings)):
        raise InputError("A ring is a list of vertices, as in [[0, 0], [1, 0], [0, 1]].")
    check_vertex_count(sum(map(len, rings)))
    for vertex in (vertex for ring in rings for vertex in ring):
        if not _is_list(vertex) or len(vertex) != 2:
            raise InputError(
                f"{quoted(vertex)} is not a vertex [x, y]. The outline is a list of vertices, "
                "and 'holes' is a list of such lists."
            )
