"""A polygonal region as geodesics' enclosures read it, and what can be seen from a box in it.

Lengths are in the region's own frame, as in `engine.domains.paths`.
"""

from typing import NamedTuple

import numpy as np

from ..types import Floats
from .rounding import inline

HIDDEN, PARTLY_SEEN, SEEN = range(3)
MOST_ANCHORS, TURN_COLUMNS, VIEW_COLUMNS = 6, 6, 7

Box = tuple[float, float, float, float]  # its centre and its half-widths


class Floor(NamedTuple):
    """A polygonal region, and room to work in. The walls stand `padding` outside its edges."""

    origin: Floats
    scale: float
    padding: float
    longest: float  # no shortest path is longer
    edges: Floats  # (k, 4)
    walls: Floats  # (4, w) the ends of those that can hide anything; the free side is on the left
    pivots: Floats  # (r, 2)
    between: Floats  # (r, r)
    ways: Floats  # (geodesics, places + 1, r + 1) from each pivot to each end, then 1 if known
    turns: Floats  # (r + 1, TURN_COLUMNS) the pivots that a box may see
    viewed: Floats  # (2, VIEW_COLUMNS) the boxes that `turns` and `legs` are for, and their details
    anchors: Floats  # (2, MOST_ANCHORS, 2) of the start and of the end
    legs: Floats  # (MOST_ANCHORS + 1, r) from the start's anchors to the pivots, and a spare row


def with_room(floor: Floor, geodesics: int, places: int) -> Floor:
    """Return a floor with room of its own to work in, unless there are no walls to work on."""
    if not floor.padding:
        return floor
    pivots = len(floor.pivots)
    return floor._replace(
        ways=np.zeros((geodesics, places + 1, pivots + 1)),
        turns=np.zeros((pivots + 1, TURN_COLUMNS)),
        viewed=np.full((2, VIEW_COLUMNS), np.nan),
        anchors=np.zeros((2, MOST_ANCHORS, 2)),
        legs=np.zeros((MOST_ANCHORS + 1, pivots)),
    )


@inline
def forget_ways(floor: Floor, place: int) -> None:
    for table in range(len(floor.ways) if floor.padding else 0):
        floor.ways[table, place, -1] = 0.0


@inline
def is_new(viewed: Floats, box: Box) -> bool:
    """Say whether a box differs from the one last viewed, and note it."""
    new = box != (viewed[0], viewed[1], viewed[2], viewed[3])
    viewed[0], viewed[1], viewed[2], viewed[3] = box
    return bool(new)


@inline
def norm(x: float, y: float) -> float:
    return np.sqrt(x * x + y * y)


@inline
def _span(x: float, y: float, at: float, box: Box) -> tuple[float, float]:
    """Return the least and the greatest of (x, y)·point + at over a box."""
    middle, spread = x * box[0] + y * box[1] + at, abs(x) * box[2] + abs(y) * box[3]
    return middle - spread, middle + spread


@inline
def meets(ends: Floats, box: Box, margin: float) -> bool:
    x0, y0, x1, y1 = ends[0], ends[1], ends[2], ends[3]
    wide = box[0], box[1], box[2] + margin, box[3] + margin
    if abs(x0 + x1 - 2 * wide[0]) > abs(x1 - x0) + 2 * wide[2]:
        return False
    if abs(y0 + y1 - 2 * wide[1]) > abs(y1 - y0) + 2 * wide[3]:
        return False
    least, most = _span(y1 - y0, x0 - x1, 0.0, (wide[0] - x0, wide[1] - y0, wide[2], wide[3]))
    return least <= 0 <= most


@inline
def wall_from(walls: Floats, wall: int, x: float, y: float) -> tuple[float, float, float, float]:
    """Return a wall's ends as seen from a point."""
    return walls[0, wall] - x, walls[1, wall] - y, walls[2, wall] - x, walls[3, wall] - y


@inline
def sight(walls: Floats, x: float, y: float, box: Box, beside: tuple[int, int]) -> int:
    """Say how much of a box (x, y) sees. Only its part inside the walls `beside` it counts."""
    hidden, shaded, moved = 0, 0, (box[0] - x, box[1] - y, box[2], box[3])
    for wall in range(walls.shape[1]):
        x0, y0, x1, y1 = wall_from(walls, wall, x, y)
        facing = x0 * y1 - y0 * x1
        casts = (facing > 0) & (wall != beside[0]) & (wall != beside[1])
        # The wall's shadow is where all three are positive.
        one, other = _span(-y0, x0, 0.0, moved), _span(y1, -x1, 0.0, moved)
        beyond = _span(y1 - y0, x0 - x1, -facing, moved)
        hidden += casts & (one[0] >= 0) & (other[0] >= 0) & (beyond[0] >= 0)
        shaded += casts & (one[1] >= 0) & (other[1] >= 0) & (beyond[1] >= 0)
    return HIDDEN if hidden else PARTLY_SEEN if shaded else SEEN


@inline
def _corner(floor: Floor, first: int, second: int) -> bool:
    """Say whether one wall leads into another at a convex corner. The padding blunts sharp ones."""
    x0, y0, x1, y1 = wall_from(floor.walls, first, 0.0, 0.0)
    x2, y2, x3, y3 = wall_from(floor.walls, second, 0.0, 0.0)
    joined = max(abs(x2 - x1), abs(y2 - y1)) <= 4 * floor.padding
    return joined and (x1 - x0) * (y3 - y2) > (y1 - y0) * (x3 - x2)


@inline
def fences(floor: Floor, box: Box) -> tuple[int, int]:
    """Return the one or two walls that cut a convex part out of a box, with −1 for none."""
    walls, one, other, touched = floor.walls, -1, -1, 0
    for wall in range(walls.shape[1]):
        if meets(walls[:, wall], box, 4 * floor.padding):
            one, other, touched = wall, one, touched + 1
    cornered = touched == 2 and (_corner(floor, one, other) or _corner(floor, other, one))
    return (one, other) if touched < 2 or cornered else (-1, -1)
