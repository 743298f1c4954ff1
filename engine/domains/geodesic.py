"""The length of the shortest path inside the union of two domains."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from ..inputs import InputError
from ..types import Flags, Floats
from .base import ROUNDING, Domain
from .box import Box

NOT_CONNECTED = (
    "geodesic needs a path between the players, but their domains are not connected. "
    "Make them touch, or use distance."
)
NOT_EXACT = (
    "geodesic is exact only if one domain contains the other, their union is a box, or both are "
    "polygons or rectangles. Change a domain, or use distance."
)


class Metric(Protocol):
    """Distance inside a closed set. Points are arrays (..., d) that broadcast together."""

    def __call__(self, a: Floats, b: Floats) -> Floats: ...

    def gradient(self, a: Floats, b: Floats) -> Floats:
        """Return the gradient in `a`: a unit vector, or zero where the points coincide."""

    def contains(self, points: Floats) -> Flags: ...

    def sees(self, a: Floats, b: Floats) -> Flags:
        """Say for each pair of points of the set, both (n, d), if the segment stays inside."""


@dataclass(frozen=True, slots=True)
class Straight:
    """The metric of domains whose union is convex."""

    domains: tuple[Domain, ...]

    def __call__(self, a: Floats, b: Floats) -> Floats:
        a, b = np.asarray(a), np.asarray(b)
        # A table is large, and making a new one for each step costs more than the arithmetic.
        squares = np.zeros(np.broadcast_shapes(a.shape, b.shape)[:-1])
        steps = np.empty_like(squares)
        for k in range(a.shape[-1]):
            squares += np.square(np.subtract(a[..., k], b[..., k], out=steps), out=steps)
        return np.sqrt(squares, out=squares)

    def gradient(self, a: Floats, b: Floats) -> Floats:
        lengths = self(a, b)[..., None]
        return np.subtract(a, b) / np.where(lengths > 0, lengths, 1.0)

    def contains(self, points: Floats) -> Flags:
        return np.logical_or.reduce([domain.contains(points) for domain in self.domains])

    def sees(self, a: Floats, b: Floats) -> Flags:
        return np.ones(len(a), dtype=np.bool_)


@lru_cache(maxsize=8)
def geodesic_metric(domain_x: Domain, domain_y: Domain) -> Metric:
    """Return the metric of the closed union, or raise `InputError` if there is no exact one."""
    if domain_x.coordinates != domain_y.coordinates:
        raise InputError(
            "geodesic needs both domains in the same dimension, but x has "
            f"{domain_x.coordinates} and y has {domain_y.coordinates} coordinates."
        )
    domains = domain_x, domain_y
    if nested := [outer for outer, inner in (domains, domains[::-1]) if _holds(outer, inner)]:
        if nested[0].constraints:
            return Straight(domains)
        polygons = [nested[0].rings]
    else:
        polygons = [domain.rings for domain in domains]
    if all(polygons):
        from .paths import Paths
        from .region import Region

        region = Region.of([rings for rings in polygons if rings])
        if region.padded.geom_type != "Polygon":
            raise InputError(NOT_CONNECTED)
        return Paths(region)
    if not _touch(*domains):
        raise InputError(NOT_CONNECTED)
    if domain_x.coordinates == 1 or _form_a_box(*domains):
        return Straight(domains)
    raise InputError(NOT_EXACT)


def _holds(outer: Domain, inner: Domain) -> bool:
    """Say if `outer` is known to contain `inner`. A union of polygons settles the other cases."""
    if outer == inner:
        return True
    held, holder = inner.constraints, outer.constraints
    if not held or held.radius == np.inf:
        # A convex set that holds the corners, which any mesh has, holds everything between them.
        return bool(holder and outer.contains(inner.mesh(1).points).all())
    if outer.freedom < inner.freedom or not outer.contains(held.center):
        return False
    if holder:
        to_faces = holder.offsets - holder.normals @ held.center
        room = to_faces.min(initial=holder.radius - np.linalg.norm(held.center - holder.center))
    elif rings := outer.rings:
        import shapely

        room = min(
            shapely.LinearRing(ring - held.center).distance(shapely.Point(0, 0)) for ring in rings
        )
    else:
        return False
    return bool(room >= held.radius - outer.tolerance.max())


def _touch(one: Domain, other: Domain) -> bool:
    """Project to and fro, from the middle of each: for balls and boxes one step is enough."""
    points = np.array([domain.extent.mean(axis=0) for domain in (one, other)])
    for _ in range(100):
        points = other.project(one.project(points))
        if one.contains(points).any():
            return True
    return False


def _form_a_box(one: Domain, other: Domain) -> bool:
    """Say if two boxes that touch differ along a single axis."""
    if not (isinstance(one, Box) and isinstance(other, Box)):
        return False
    differences = np.abs(one.extent - other.extent).max(axis=0)
    return bool((differences > ROUNDING * np.ptp(one.extent, axis=0)).sum() <= 1)
