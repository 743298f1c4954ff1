"""Rough bounds on a shortest path between two boxes, by way of exact paths between a few points."""

import numpy as np

from ..domains.visibility import hides
from ..types import Floats
from .floors import MOST_ANCHORS, Box, Floor, is_new, meets, norm, wall_from
from .rounding import inline, kernel

# The details of `Floor.viewed[1]`, after its box.
_ANCHORS, _WALK = 4, 5


@inline
def _sees(walls: Floats, x: float, y: float, other_x: float, other_y: float) -> bool:
    hidden = 0
    for wall in range(walls.shape[1]):
        x0, y0, x1, y1 = wall_from(walls, wall, x, y)
        hidden += hides(x0, y0, x1, y1, other_x - x, other_y - y)
    return not hidden


@kernel
def _find_legs(walls: Floats, pivots: Floats, x: float, y: float, legs: Floats) -> None:
    """Measure the distance from a point to each pivot, as infinite if that is hidden."""
    for pivot in range(len(pivots)):
        at_x, at_y = pivots[pivot, 0], pivots[pivot, 1]
        legs[pivot] = norm(at_x - x, at_y - y) if _sees(walls, x, y, at_x, at_y) else np.inf


@kernel
def find_ways(floor: Floor, x: float, y: float, ways: Floats) -> None:
    """Measure the shortest path from every pivot to a point."""
    count, legs = len(floor.pivots), floor.legs[-1]
    _find_legs(floor.walls, floor.pivots, x, y, legs)
    for pivot in range(count):
        ways[pivot] = np.inf
    for last in range(count):
        leg, onward = legs[last], floor.between[last]
        for pivot in range(count if leg < ways[last] else 0):
            ways[pivot] = min(ways[pivot], leg + onward[pivot])
    ways[count] = 1.0


@inline
def _length(floor: Floor, anchor: int, end_x: float, end_y: float, ways: Floats) -> float:
    x, y, legs = floor.anchors[0, anchor, 0], floor.anchors[0, anchor, 1], floor.legs[anchor]
    if _sees(floor.walls, x, y, end_x, end_y):
        return norm(x - end_x, y - end_y)
    # Numbers that are not negative have the order of their bits, and that minimum vectorises.
    least = np.float64(np.inf).view(np.int64)
    for pivot in range(len(legs)):
        least = min(least, np.float64(legs[pivot] + ways[pivot]).view(np.int64))
    return float(np.int64(least).view(np.float64))


@kernel
def _anchor(floor: Floor, box: Box, anchors: Floats) -> tuple[int, float]:
    """Place points such that any point of the region in a box is a short walk from one of them.

    Return their number, which is 0 if there would be too many, and the longest walk: straight to
    the first edge in the way, then along that edge.
    """
    count, radius = 0, norm(box[2], box[3])
    for edge in floor.edges[: len(floor.edges) if radius > 0 else 0]:
        if meets(edge, box, floor.padding):
            if count == MOST_ANCHORS:
                return 0, np.inf
            run, rise = edge[2] - edge[0], edge[3] - edge[1]
            along = (box[0] - edge[0]) * run + (box[1] - edge[1]) * rise
            along = min(max(along / (run * run + rise * rise), 0.0), 1.0)
            anchors[count, 0], anchors[count, 1] = edge[0] + along * run, edge[1] + along * rise
            count += 1
    if count:
        return count, 4 * (radius + 2 * floor.padding)
    anchors[0, 0], anchors[0, 1] = box[0], box[1]
    return 1, radius


@inline
def by_walking(floor: Floor, start: Box, end: Box, ways: Floats) -> tuple[float, float]:
    """Bound the length to first order. `ways` is the end's if that is a point, or else spare."""
    viewed, anchors = floor.viewed[1], floor.anchors
    if is_new(viewed, start):
        viewed[_ANCHORS], viewed[_WALK] = _anchor(floor, start, anchors[0])
        for i in range(int(viewed[_ANCHORS])):
            _find_legs(floor.walls, floor.pivots, anchors[0, i, 0], anchors[0, i, 1], floor.legs[i])
    starts, walk = int(viewed[_ANCHORS]), viewed[_WALK]
    ends, more = _anchor(floor, end, anchors[1])
    least, most = np.inf, 0.0
    for j in range(ends if starts else 0):
        x, y = anchors[1, j, 0], anchors[1, j, 1]
        if more > 0 or not ways[-1]:
            find_ways(floor, x, y, ways)
        for i in range(starts):
            length = _length(floor, i, x, y, ways)
            least, most = min(least, length), max(most, length)
    apart_x = max(abs(start[0] - end[0]) - start[2] - end[2], 0.0)
    apart_y = max(abs(start[1] - end[1]) - start[3] - end[3], 0.0)
    straight = norm(apart_x, apart_y)
    if least == np.inf:
        return straight, floor.longest
    return max(least - walk - more, straight), min(most + walk + more, floor.longest)
