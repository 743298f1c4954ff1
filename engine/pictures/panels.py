"""Which plots show a domain, and the grid of each."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..domains.base import Domain
from ..domains.points import Points
from ..types import Floats

if TYPE_CHECKING:
    from .tiles import Tiles

LINE_BINS = 200
MAP_CELLS = 64
MARGINAL_CELLS = 40
# A long domain gets more cells along it and fewer across, up to this many times the usual count.
STRETCH = 2.0
# Where each of three shares is 1.
TRIANGLE = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(3) / 2]])


@dataclass(frozen=True, eq=False)
class Panel:
    """One plot. Its arrays are (x,) on a line and (y, x) otherwise, as a heat map takes them.

    `axes` are the indices of the coordinates shown, and `projection` (d, 1 or 2) takes a point to
    the plot. `edges` bound the cells along x and y. `outline` is the outer ring and then the holes,
    each (k, 2) and closed; a line has none. On a ternary plot, vertex i is where share i is 1.
    The actions of a finite domain, `listed`, stand on a line at 0, 1, 2 and so on.
    """

    kind: Literal["line", "map", "ternary"]
    axes: tuple[int, ...]
    projection: Floats
    edges: tuple[Floats, ...]
    outline: tuple[Floats, ...]
    listed: Points | None = None

    @property
    def centres(self) -> tuple[Floats, ...]:
        """Return the middles of the cells along x and y."""
        return tuple((edges[1:] + edges[:-1]) / 2 for edges in self.edges)

    @property
    def areas(self) -> Floats:
        """Return how much of each cell is inside the outline: an area, or a length on a line."""
        return np.diff(self.edges[0]) if self.kind == "line" else self.tiles.cell_areas

    @cached_property
    def tiles(self) -> "Tiles":
        from .tiles import Tiles

        return Tiles(self.outline, self.edges)

    def place(self, points: Floats) -> Floats:
        if self.listed:
            return self.listed.index(points)[..., None].astype(float)
        return points @ self.projection


def panels_of(domain: Domain) -> list[Panel]:
    """Choose by the domain's dimension, so that a new continuous kind needs nothing here."""
    units = np.eye(domain.coordinates)
    if isinstance(domain, Points):
        borders = np.linspace(-0.5, len(domain.points) - 0.5, len(domain.points) + 1)
        return [Panel("line", (0,), units[:, :1], (borders,), (), domain)]
    if domain.freedom == 1:
        edges = np.linspace(domain.extent[0, 0], domain.extent[1, 0], LINE_BINS + 1)
        return [Panel("line", (0,), units[:, :1], (edges,), ())]
    if (domain.coordinates, domain.freedom) == (3, 2):
        edges_x, edges_y = np.linspace([0, 0], TRIANGLE.max(axis=0), MAP_CELLS + 1).T
        return [Panel("ternary", (0, 1, 2), TRIANGLE, (edges_x, edges_y), (_closed(TRIANGLE),))]
    panels = []
    for pair in combinations(range(domain.coordinates), 2):
        low, high = domain.extent[:, pair]
        counts = _cell_counts(high - low) if domain.freedom == 2 else [MARGINAL_CELLS] * 2
        lines = tuple(np.linspace(low[k], high[k], counts[k] + 1) for k in (0, 1))
        rings = domain.rings or [_silhouette(domain, units[:, pair])]
        panels.append(Panel("map", pair, units[:, pair], lines, tuple(map(_closed, rings))))
    return panels


def lift(domain: Domain, projection: Floats, places: Floats) -> Floats:
    """Return the points of the domain's plane that a projection takes to the given places."""
    anchor = domain.mesh().points[0]
    inverse = np.linalg.solve(domain.basis @ projection, domain.basis)
    return anchor + (places - anchor @ projection) @ inverse


def _cell_counts(sides: Floats) -> list[int]:
    stretch = np.clip(np.sqrt(sides[0] / sides[1]), 1 / STRETCH, STRETCH)
    return [round(MAP_CELLS * stretch), round(MAP_CELLS / stretch)]


def _closed(ring: Floats) -> Floats:
    return np.vstack([ring, ring[:1]])


def _silhouette(domain: Domain, projection: Floats) -> Floats:
    """Return the hull of a domain's shadow: exact for a polytope, and smooth for a round set."""
    import shapely

    angles = np.arange(128) * 2 * np.pi / 128
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ projection.T
    farthest = domain.project(domain.extent.mean(axis=0) + 10 * domain.diameter * directions)
    low, high = domain.extent @ projection
    shadow = (np.vstack([farthest, domain.mesh(1).points]) @ projection - low) / (high - low)
    hull = shapely.multipoints(shadow).convex_hull.simplify(1e-6)
    return low + (high - low) * shapely.get_coordinates(hull)[:-1]
