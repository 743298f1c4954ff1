"""Domains as the arrays that the compiled search reads."""

from collections.abc import Sequence

import numpy as np

from ..domains.ball import Ball
from ..domains.base import Domain
from ..domains.box import Box
from ..domains.geodesic import Metric, Straight
from ..domains.simplex import Simplex
from ..types import Floats
from . import cells
from .floors import Floor

# Of a domain's width: no two points nearer than this are told apart.
RESOLUTION = 1e-13


def _describe(domain: Domain) -> tuple[int, Floats]:
    """Return a domain's kind of block, and its numbers in rows of four."""
    if domain.actions is not None:
        return cells.POINTS, np.pad(domain.actions, ((0, 0), (0, 4 - domain.coordinates)))
    if isinstance(domain, Ball):
        return cells.BALL, np.array([[*(*domain.center, 0, 0)[:3], domain.radius]])
    if isinstance(domain, Box | Simplex):
        return cells.BOX if isinstance(domain, Box) else cells.SHARES, np.empty((0, 4))
    if domain.rings:
        edges = [np.hstack([ring, np.roll(ring, -1, axis=0)]) for ring in domain.rings]
        return cells.POLYGON, np.vstack(edges)
    assert domain.constraints
    faces = np.pad(domain.constraints.normals, ((0, 0), (0, 3 - domain.coordinates)))
    return cells.POLYTOPE, np.column_stack([faces, domain.constraints.offsets])


def is_described(domain: Domain) -> bool:
    """Say whether a domain tells enough of its shape for a proof. A user's own kind may not."""
    if domain.actions is not None or domain.rings or isinstance(domain, Ball | Simplex):
        return True
    faces = domain.constraints
    return bool(faces and faces.radius == np.inf and domain.coordinates <= 3)


class Layout:
    """The product of some domains. `reads` has a bit for each coordinate that the formula uses."""

    def __init__(self, domains: Sequence[Domain], reads: int):
        extent = np.hstack([domain.extent for domain in domains])
        self.whole = np.vstack([extent, np.zeros(extent.shape[1])])
        used = np.array([reads >> axis & 1 for axis in range(extent.shape[1])], float)
        blocks: list[list[int]] = []
        numbers: list[Floats] = []
        shares: list[int] = []
        for domain in domains:
            kind, rows = _describe(domain)
            first, axes = len(shares), domain.coordinates
            blocks.append([kind, first, axes, shares.count(0), sum(map(len, numbers)), len(rows)])
            numbers.append(rows)
            shares += [0] * (axes - 1) + [axes - 1 if kind == cells.SHARES else 0]
            if kind in (cells.POLYGON, cells.POLYTOPE, cells.POINTS):
                used[first : first + axes] = used[first : first + axes].max()
            if kind == cells.BALL:
                ends = self.whole[:2, first : first + axes]
                ends[:] = np.nextafter(ends, [[-np.inf], [np.inf]])
        self.shares = np.array(shares)
        self.variable_of = np.where(self.shares, -1, np.cumsum(self.shares == 0) - 1)
        self.handedness = np.where(self.shares, -1.0, 1.0)
        self.variables = shares.count(0)
        self.edges = sum(map(len, numbers))
        widths = extent[1] - extent[0]
        negligible = RESOLUTION * np.minimum(widths, 1.0)
        self._fixed = np.array(blocks), np.vstack(numbers), used / widths, negligible

    def shape(self) -> cells.Shape:
        constraints = np.zeros(
            (cells.MOST_CONSTRAINTS * len(self._fixed[0]) + 1, 3, self.variables)
        )
        return cells.Shape(*self._fixed, constraints, np.zeros(len(self.shares)))


def floor_of(metric: Metric | None) -> Floor:
    """Return the region that a formula's paths keep to, with no room to work in yet."""
    none = np.empty((0, 0))
    room = np.zeros((1, 1, 1)), none, none, np.zeros((0, 0, 0)), none
    if metric is None or isinstance(metric, Straight):
        return Floor(np.zeros(2), 1.0, 0.0, 0.0, none, none, none, none, *room)
    from ..domains.paths import Paths

    assert isinstance(metric, Paths)
    region = metric.region
    # A path has a first and a last leg, each within the frame's unit square.
    longest = metric.between[np.isfinite(metric.between)].max(initial=0.0) + 3
    geometry = (
        region.edges.reshape(-1, 4),
        metric.walls.reshape(-1, 4).T,
        metric.pivots.T,
        metric.between,
    )
    edges, walls, pivots, between = (np.array(each, order="C") for each in geometry)
    frame = np.array(region.origin), region.scale, region.rounding, float(longest)
    return Floor(*frame, edges, walls, pivots, between, *room)
