"""A plane region with straight sides, held in a frame of its own.

In that frame the region is about 1 across and starts at the origin, so one tolerance serves every
offset and scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..kernels import njit
from ..types import Floats
from .base import ROUNDING
from .rings import arms, cross, edges_of, rings_of


@dataclass(frozen=True, eq=False)
class Region:
    """`shape` and all that derives from it are in the frame: point = origin + scale · local."""

    shape: shapely.Geometry
    origin: Floats
    scale: float

    @classmethod
    def of(cls, polygons: Sequence[Sequence[Floats]]) -> "Region":
        """Unite polygons, each given as its outline and then its holes."""
        corners = np.concatenate([rings[0] for rings in polygons])
        origin = corners.min(axis=0)
        # Dividing by a power of two rounds nothing.
        scale = float(2 ** np.ceil(np.log2(np.ptp(corners, axis=0).max())))
        local = [[(ring - origin) / scale for ring in rings] for rings in polygons]
        shapes = [shapely.Polygon(rings[0], rings[1:]) for rings in local]
        return cls(shapely.union_all(shapes) if shapes[1:] else shapes[0], origin, scale)

    def local(self, points: Floats) -> Floats:
        return (points - self.origin) / self.scale

    @cached_property
    def rounding(self) -> float:
        """Return the distance in the frame within which two points count as one."""
        return ROUNDING + 4 * float(np.spacing(np.abs(self.origin).max())) / self.scale

    @cached_property
    def padded(self) -> shapely.Geometry:
        """Return the shape grown by a rounding error: its own boundary is strictly inside that."""
        return self.shape.buffer(self.rounding, join_style="mitre")

    @cached_property
    def rings(self) -> list[Floats]:
        return rings_of(self.shape)

    @cached_property
    def edges(self) -> Floats:
        return edges_of(self.rings)

    @cached_property
    def angles(self) -> Floats:
        """Return the inner angle at the start of each edge."""
        before, after = np.concatenate([arms(ring) for ring in self.rings], axis=1)
        return np.arctan2(cross(after, before), (after * before).sum(axis=1)) % (2 * np.pi)

    @cached_property
    def _triangles(self) -> tuple[Floats, Floats]:
        """Return triangles (k, 3, 2) that tile the shape, and the share of the area in each."""
        corners, areas = triangulate(self.shape)
        return corners, areas / areas.sum()

    def project(self, points: Floats) -> Floats:
        """Return the nearest points of the region. Those inside it keep every bit."""
        flat = np.array(points, dtype=np.float64, order="C").reshape(-1, 2)
        _pull_inside(flat, self.edges, self.origin, self.scale)
        return flat.reshape(np.shape(points))

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        corners, shares = self._triangles
        chosen = corners[rng.choice(len(shares), count, p=shares)]
        local = np.einsum("nk,nkd->nd", rng.dirichlet(np.ones(3), count), chosen)
        return self.origin + self.scale * local

    def ball_mass(self, radii: Floats) -> Floats:
        """Bound from below the share of the area that any point can see within each radius."""
        radii = radii / self.scale
        corners, shares = self._triangles
        spans = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
        # Every point lies in a triangle, which can be shrunk towards it.
        masses = (shares * np.minimum(radii[..., None] / spans, 1) ** 2).min(axis=-1)
        if len(self.edges) == 3 or not self.shape.boundary.is_simple:
            return masses
        # A disc too small to meet two edges that share no vertex holds a sector of a corner.
        small = np.minimum(radii, shapely.minimum_clearance(self.shape) / 2)
        return np.maximum(masses, self.angles.min() * small**2 / 2 / self.shape.area)


def triangulate(shapes: shapely.Geometry) -> tuple[Floats, Floats]:
    """Return the corners (k, 3, 2) and areas of triangles that tile a shape or an array of them."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shapes))
    return shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3], shapely.area(triangles)


@njit(cache=True, nogil=True)
def _pull_inside(points: Floats, edges: Floats, origin: Floats, scale: float) -> None:
    """Move each point that is outside, in place, to the nearest point of an edge."""
    for i in range(len(points)):
        x, y = (points[i, 0] - origin[0]) / scale, (points[i, 1] - origin[1]) / scale
        inside = False
        for k in range(len(edges)):
            x0, y0, x1, y1 = edges[k, 0, 0], edges[k, 0, 1], edges[k, 1, 0], edges[k, 1, 1]
            if (y0 > y) != (y1 > y) and x < x0 + (y - y0) / (y1 - y0) * (x1 - x0):
                inside = not inside
        if inside:
            continue
        least, best_x, best_y = np.inf, np.nan, np.nan
        for k in range(len(edges)):
            x0, y0, x1, y1 = edges[k, 0, 0], edges[k, 0, 1], edges[k, 1, 0], edges[k, 1, 1]
            along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / (
                (x1 - x0) ** 2 + (y1 - y0) ** 2
            )
            near_x = x1 if along >= 1 else x0 + max(along, 0.0) * (x1 - x0)
            near_y = y1 if along >= 1 else y0 + max(along, 0.0) * (y1 - y0)
            squared = (x - near_x) ** 2 + (y - near_y) ** 2
            if squared < least:
                least, best_x, best_y = squared, near_x, near_y
        # A point on an edge may test as outside by the last bit, and should not drift.
        if least > 1e-30:
            points[i, 0], points[i, 1] = origin[0] + scale * best_x, origin[1] + scale * best_y
