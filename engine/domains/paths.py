"""Exact shortest paths in a polygonal region.

A shortest path is straight, or turns only at pivots: reflex corners, and points where the region is
pinched. Distances between pivots are tabled once, and the first legs of a set of points are
remembered, so a pair costs a test of sight and a few additions.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import prod

import numpy as np
import shapely

from ..types import Flags, Floats, Integers
from .region import Region
from .rings import arms, edges_of, rings_of
from .visibility import GRAIN, clear_pairs, first_legs, shortest_paths

# A point this far outside, as a share of the region's size, counts as the nearest point inside.
# That is enough for single precision and for finite differences.
FORGIVEN = 1e-5
NO_TURNS = np.empty((0, 0), dtype=np.int64)


@dataclass(frozen=True, slots=True, eq=False)
class _Ends:
    """Points (2, n) in the region's frame, NaN if they are outside, and their first legs."""

    points: Floats
    legs: tuple[Integers, Integers, Floats]


class Paths:
    """The `Metric` of a connected region. The distance to a point outside it is NaN."""

    def __init__(self, region: Region):
        self.region = region
        self.walls = _inner_walls(region)
        pivots, self._arms = _pivots(region)
        self.pivots = pivots.T.copy()
        self.between = _pivot_distances(pivots, self.walls)
        self._remembered = lru_cache(maxsize=16)(self._prepare)

    def __call__(self, a: Floats, b: Floats) -> Floats:
        # The kernel is fastest with few sources and many targets.
        sources, targets = (a, b) if np.size(a) <= np.size(b) else (b, a)
        return self._measure(sources, targets, tracing=False)[0]

    def gradient(self, a: Floats, b: Floats) -> Floats:
        distances, turns = self._measure(b, a, tracing=True)
        # The index −1 of a straight path picks the spare row, which `where` then passes over.
        pivots = np.vstack([self.pivots.T, [0, 0]])
        a, b = self.region.local(a), self.region.local(b)
        away = a - np.where(turns[..., None] < 0, b, pivots[turns])
        lengths = np.sqrt(away[..., 0] ** 2 + away[..., 1] ** 2) + 0 * distances
        return away / np.where(lengths == 0, 1.0, lengths)[..., None]

    def contains(self, points: Floats) -> Flags:
        moves = np.abs(self.region.project(points) - points).max(axis=-1)
        return moves <= self.region.rounding * self.region.scale

    def sees(self, a: Floats, b: Floats) -> Flags:
        return clear_pairs(self.region.local(a), self.region.local(b), self.walls)

    def _prepare(self, packed: bytes) -> _Ends:
        given = np.frombuffer(packed).reshape(-1, 2)
        inside = self.region.project(given)
        inside[np.abs(inside - given).max(axis=1) > FORGIVEN * self.region.scale] = np.nan
        points = self.region.local(inside).T.copy()
        slack = 8 * self.region.rounding
        return _Ends(points, first_legs(points, self.walls, self.pivots, self._arms, slack))

    def _measure(self, sources: Floats, targets: Floats, tracing: bool) -> tuple[Floats, Integers]:
        """Return the distances and, if tracing, the pivot next to the target on each path."""
        sources, targets = np.asarray(sources, dtype=float), np.asarray(targets, dtype=float)
        shape = np.broadcast_shapes(sources.shape, targets.shape)[:-1]
        of_sources, of_targets = (_varying_axes(ends, len(shape)) for ends in (sources, targets))
        # Two sets of points that vary along separate axes ask for a table; others go pair by pair.
        is_table = not set(of_sources) & set(of_targets)
        if is_table:
            size, order = (sources.size // 2, targets.size // 2), of_sources + of_targets
        else:
            sources, targets = np.broadcast_arrays(sources, targets)
            size, order = (prod(shape), 1), list(range(len(shape)))
        start, end = self._remembered(sources.tobytes()), self._remembered(targets.tobytes())
        distances = np.empty(size)
        turns: Integers = np.full(size, -1) if tracing else NO_TURNS
        geometry = self.walls, self.between, self.region.scale
        shortest_paths(start.points, start.legs, end.points, end.legs, *geometry, distances, turns)
        lengths, back = [shape[axis] for axis in order], np.argsort(order)
        if tracing:
            turns = turns.reshape(lengths).transpose(back).reshape(shape)
        return distances.reshape(lengths).transpose(back).reshape(shape), turns


def _varying_axes(points: Floats, axes: int) -> list[int]:
    """Return the axes of the broadcast result along which the points differ."""
    sizes = points.shape[:-1]
    return [axis for axis, size in enumerate(sizes, axes - len(sizes)) if size != 1]


def _inner_walls(region: Region) -> Floats:
    """Return the edges of the padded region, without those on its hull, which hide nothing."""
    walls = edges_of(rings_of(region.padded))
    hull = region.padded.convex_hull.exterior
    middles = shapely.points(walls.mean(axis=1))
    return walls[~shapely.dwithin(hull, middles, region.rounding / 100)]


def _pivots(region: Region) -> tuple[Floats, Floats]:
    """Return the pivots (r, 2) and unit vectors (r, 2, 2) along the two edges at each."""
    corners = region.edges[:, 0]
    sides = np.concatenate([np.stack(arms(ring), axis=1) for ring in region.rings])
    sides /= np.linalg.norm(sides, axis=2, keepdims=True)
    edges = shapely.STRtree(shapely.linestrings(region.edges))
    touching, _ = edges.query(shapely.points(corners), "dwithin", 4 * region.rounding)
    pinched = np.bincount(touching) > 2
    # A path may turn either way through a pinch, so there no line of sight is ruled out.
    sides[pinched] = 0
    chosen = pinched | (region.angles > np.pi)
    return corners[chosen], sides[chosen]


def _pivot_distances(pivots: Floats, walls: Floats) -> Floats:
    """Run Floyd–Warshall on the graph of pivots that see each other."""
    count = len(pivots)
    starts, ends = np.repeat(pivots, count, axis=0), np.tile(pivots, (count, 1))
    lengths = np.rint(np.linalg.norm(ends - starts, axis=1) / GRAIN) * GRAIN
    table = np.where(clear_pairs(starts, ends, walls), lengths, np.inf).reshape(count, count)
    table = np.minimum(table, table.T)
    for via in range(count):
        np.minimum(table, table[:, via, None] + table[via], out=table)
    return table
