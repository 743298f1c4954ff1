"""A polygon's mesh: a square grid inside, and triangles where the boundary cuts a cell.

Nodes are the grid's points, its crossings with the boundary, and the corners. Every element gives
its nodes equal shares of its area, and makes them neighbours.
"""

from itertools import combinations

import numpy as np
import shapely

from ..types import Flags, Floats, Integers, Mesh
from .cells import cut_into_cells
from .lattice import linked_neighbours
from .region import Region, triangulate

# Nodes closer than this share of the grid's step become one. It is no simple fraction, so that
# rounding never decides.
CROWDED = 0.2871
SURPLUS = 1.03
GENEROUS = 1.2
MOST_TRIES = 8


def polygon_mesh(region: Region, corners: Floats, size: int) -> Mesh:
    """Return at least `size` nodes. `corners`, the polygon's vertices as typed, are among them."""
    area, rim = region.shape.area, region.shape.length / 2
    aim, tries = SURPLUS * size, 0
    found: list[tuple[Floats, Floats, Integers]] = []
    while not found or (len(found[-1][0]) > GENEROUS * size and tries < MOST_TRIES):
        # A grid with this step has about area/step² + rim/step nodes, unless the shape is thin.
        step = (rim + np.sqrt(rim**2 + 4 * area * aim)) / (2 * aim)
        mesh = _mesh_at(region, region.local(corners), step)
        if len(mesh[0]) >= size:
            found.append(mesh)
        tries += 1
        aim *= (SURPLUS * size / len(mesh[0])) ** (1 if tries == 1 else 0.6)
    points, weights, links = min(found, key=lambda mesh: len(mesh[0]))
    # Leaving the frame may round, but a corner has to be the very number that was typed.
    _, nodes = _distinct(region.local(corners))
    points = region.origin + region.scale * points
    points[nodes] = corners
    return Mesh(points, weights / weights.sum(), linked_neighbours(links, len(points)))


def _grid_lines(marks: Floats, step: float) -> Floats:
    """Space lines about `step` apart, passing through as many of the marks as that allows."""
    marks = np.unique(marks)
    kept = [marks[0]]
    for mark in marks[1:-1]:
        if min(mark - kept[-1], marks[-1] - mark) > 2 * CROWDED * step:
            kept.append(mark)
    ends = np.array([*kept, marks[-1]])
    places = np.append(0, np.maximum(np.round(np.diff(ends) / step), 1).cumsum())
    return np.interp(np.arange(places[-1] + 1), places, ends)


def _mesh_at(region: Region, corners: Floats, step: float) -> tuple[Floats, Floats, Integers]:
    """Return nodes in the region's frame, their areas, and the pairs that are neighbours."""
    # Lines that follow the upright and level walls leave a floor plan with no cut cells.
    starts, ends = region.edges[:, 0], region.edges[:, 1]
    bounds = np.reshape(region.shape.bounds, (2, 2))
    xs, ys = (
        _grid_lines(np.append(bounds[:, k], starts[starts[:, k] == ends[:, k], k]), step)
        for k in (0, 1)
    )
    cells = cut_into_cells(region.shape, xs, ys)
    columns, rows = np.moveaxis(cells.whole[:, None] + [[0, 0], [1, 0], [0, 1], [1, 1]], 2, 0)
    squares = np.stack([xs[columns], ys[rows]], axis=-1)
    square_areas = (squares[:, 3] - squares[:, 0]).prod(axis=1)
    triangles, triangle_areas = triangulate(cells.pieces)

    listed = np.concatenate([corners, squares.reshape(-1, 2), triangles.reshape(-1, 2)])
    points, nodes = _distinct(listed)
    in_squares, in_triangles = np.split(nodes[len(corners) :], [4 * len(squares)])
    shares = np.concatenate([np.repeat(square_areas / 4, 4), np.repeat(triangle_areas / 3, 3)])
    weights = np.bincount(nodes[len(corners) :], shares, len(points)).astype(float)
    # A narrow passage may open in the side of a whole cell, and share none of its nodes.
    corner, square = _on_squares(corners, squares)
    doors = np.column_stack([nodes[corner].repeat(4), in_squares.reshape(-1, 4)[square].ravel()])
    links = np.concatenate([_all_pairs(in_squares, 4), _all_pairs(in_triangles, 3), doors])

    heirs = _heirs(region, points, links, nodes[: len(corners)], CROWDED * step)
    return _merged(region, points, weights, links, heirs)


def _on_squares(corners: Floats, squares: Floats) -> tuple[Integers, Integers]:
    """Return the pairs of a corner and a square (n, 4, 2) that has it on one of its sides."""
    low, high = squares[:, 0], squares[:, 3]
    in_line = np.flatnonzero((np.isin(low, corners) | np.isin(high, corners)).any(axis=1))
    boxes = shapely.box(*low[in_line].T, *high[in_line].T)
    box, corner = shapely.STRtree(shapely.points(corners)).query(boxes)
    return corner, in_line[box]


def _all_pairs(nodes: Integers, sides: int) -> Integers:
    return nodes.reshape(-1, sides)[:, list(combinations(range(sides), 2))].reshape(-1, 2)


def _distinct(listed: Floats) -> tuple[Floats, Integers]:
    """Return the distinct points in order of first appearance, and where each listed one went."""
    x, y = np.round(listed * 2.0**31).astype(np.int64).T
    _, first, inverse = np.unique((x << 32) + y, return_index=True, return_inverse=True)
    return listed[np.sort(first)], np.argsort(np.argsort(first))[inverse]


def _heirs(
    region: Region, points: Floats, links: Integers, corners: Integers, gap: float
) -> Integers:
    """Return the node that each becomes. Slivers leave close nodes with next to no weight.

    A corner always survives, and a node on the boundary outlives one inside. Nodes that face each
    other across a narrow passage both stay.
    """
    lengths = np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1)
    crowded = np.unique(np.sort(links[(lengths > 0) & (lengths < gap)], axis=1), axis=0)
    boundary = region.shape.boundary
    shapely.prepare(boundary)

    def on_boundary(places: Floats) -> Flags:
        return shapely.dwithin(boundary, shapely.points(places), region.rounding)

    ranks = np.zeros(len(points), dtype=np.int64)
    ranks[crowded] = on_boundary(points[crowded])
    ranks[corners] = 2
    facing = ranks[crowded].all(axis=1) & ~on_boundary(points[crowded].mean(axis=1))
    heirs = np.arange(len(points))
    for one, other in crowded[~facing].tolist():
        loser, winner = (other, one) if ranks[other] < ranks[one] else (one, other)
        if ranks[loser] < 2 and heirs[loser] == loser and heirs[winner] == winner:
            heirs[loser] = winner
    while (heirs != heirs[heirs]).any():
        heirs = heirs[heirs]
    return heirs


def _merged(
    region: Region, points: Floats, weights: Floats, links: Integers, heirs: Integers
) -> tuple[Floats, Floats, Integers]:
    """Pass weights and links on to the heirs, without a link that would then cross a wall."""
    usable = heirs[links[:, 0]] != heirs[links[:, 1]]
    moved = usable & (heirs[links] != links).any(axis=1)
    links = heirs[links]
    shapely.prepare(region.padded)
    usable[moved] = shapely.contains_properly(
        region.padded, shapely.linestrings(points[links[moved]])
    )
    alive = heirs == np.arange(len(points))
    renumbered = alive.cumsum() - 1
    weights = np.bincount(renumbered[heirs], weights).astype(float)
    return points[alive], weights, renumbered[links[usable]]
