"""Enclosures of the length of a shortest path among walls.

From a point a to a fixed end b, the length is the least of |a − p| + length(p, b) over the turning
points p that a sees, b itself included. Each term is convex. So a term whose p is seen from the
whole cell bounds the length from above, and the tangent planes of all that may be seen bound it
from below. Lengths are in the region's own frame, as in `engine.domains.paths`.
"""

from typing import NamedTuple

import numpy as np

from ..types import Floats, Integers
from .forms import CENTRE, ERROR, FIRST, HIGH, LOW, SECOND, combine, set_interval, size
from .rounding import ALLOWANCE, inline, kernel

HIDDEN, PARTLY_SEEN, SEEN = range(3)
MOST_ANCHORS = 6
# The columns of `Floor.turns`: how a cell sees a turning point, and its tangent plane there.
_SIGHT, _LENGTH, _ALONG_X, _ALONG_Y, _BULGE, TURN_COLUMNS = range(6)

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
    ways: Floats  # (geodesics, atoms + 1, r + 1) from each pivot to each end; the last says "known"
    turns: Floats  # (r + 1, TURN_COLUMNS)
    viewed: Floats  # (6,) the box that `turns` is for, and up to two walls that fence it, or −1
    anchors: Floats  # (2, MOST_ANCHORS, 2)


def with_room(floor: Floor, geodesics: int, atoms: int) -> Floor:
    """Return a floor with room of its own to work in, unless there are no walls to work on."""
    if not floor.padding:
        return floor
    turns = len(floor.pivots) + 1
    return floor._replace(
        ways=np.zeros((geodesics, atoms + 1, turns)),
        turns=np.zeros((turns, TURN_COLUMNS)),
        viewed=np.full(6, np.nan),
        anchors=np.zeros((2, MOST_ANCHORS, 2)),
    )


@inline
def _span(x: float, y: float, at: float, box: Box) -> tuple[float, float]:
    """Return the least and the greatest of (x, y)·point + at over a box."""
    middle, spread = x * box[0] + y * box[1] + at, abs(x) * box[2] + abs(y) * box[3]
    return middle - spread, middle + spread


@inline
def _meets(ends: Floats, box: Box, margin: float) -> bool:
    x0, y0, x1, y1 = ends[0], ends[1], ends[2], ends[3]
    wide = box[0], box[1], box[2] + margin, box[3] + margin
    if abs(x0 + x1 - 2 * wide[0]) > abs(x1 - x0) + 2 * wide[2]:
        return False
    if abs(y0 + y1 - 2 * wide[1]) > abs(y1 - y0) + 2 * wide[3]:
        return False
    least, most = _span(y1 - y0, x0 - x1, 0.0, (wide[0] - x0, wide[1] - y0, wide[2], wide[3]))
    return least <= 0 <= most


@inline
def _sight(walls: Floats, x: float, y: float, box: Box, beside: tuple[int, int]) -> int:
    """Say how much of a box (x, y) sees. Only its part inside the walls `beside` it counts."""
    hidden, shaded, moved = 0, 0, (box[0] - x, box[1] - y, box[2], box[3])
    for wall in range(walls.shape[1]):
        x0, y0, x1, y1 = (
            walls[0, wall] - x,
            walls[1, wall] - y,
            walls[2, wall] - x,
            walls[3, wall] - y,
        )
        facing = x0 * y1 - y0 * x1
        casts = (facing > 0) & (wall != beside[0]) & (wall != beside[1])
        # The wall's shadow is where all three are positive.
        one, other = _span(-y0, x0, 0.0, moved), _span(y1, -x1, 0.0, moved)
        beyond = _span(y1 - y0, x0 - x1, -facing, moved)
        hidden += casts & (one[0] >= 0) & (other[0] >= 0) & (beyond[0] >= 0)
        shaded += casts & (one[1] >= 0) & (other[1] >= 0) & (beyond[1] >= 0)
    return HIDDEN if hidden else PARTLY_SEEN if shaded else SEEN


@kernel
def _sees(walls: Floats, x: float, y: float, other_x: float, other_y: float) -> bool:
    return _sight(walls, x, y, (other_x, other_y, 0.0, 0.0), (-1, -1)) != HIDDEN


@inline
def _norm(x: float, y: float) -> float:
    return np.sqrt(x * x + y * y)


@kernel
def _find_ways(floor: Floor, x: float, y: float, ways: Floats) -> None:
    """Measure the shortest path from every pivot to a point."""
    count = len(floor.pivots)
    for pivot in range(count):
        ways[pivot] = np.inf
    for last in range(count):
        leg = _norm(floor.pivots[last, 0] - x, floor.pivots[last, 1] - y)
        if leg < ways[last] and _sees(
            floor.walls, x, y, floor.pivots[last, 0], floor.pivots[last, 1]
        ):
            for pivot in range(count):
                ways[pivot] = min(ways[pivot], leg + floor.between[last, pivot])
    ways[count] = 1.0


@kernel
def _length(floor: Floor, x: float, y: float, end_x: float, end_y: float, ways: Floats) -> float:
    if _sees(floor.walls, x, y, end_x, end_y):
        return _norm(x - end_x, y - end_y)
    length = np.inf
    for pivot in range(len(floor.pivots)):
        at_x, at_y = floor.pivots[pivot, 0], floor.pivots[pivot, 1]
        through = _norm(at_x - x, at_y - y) + ways[pivot]
        if through < length and _sees(floor.walls, x, y, at_x, at_y):
            length = through
    return length


@kernel
def _anchor(floor: Floor, box: Box, anchors: Floats) -> tuple[int, float]:
    """Place points such that any point of the region in a box is a short walk from one of them.

    Return their number, which is 0 if there would be too many, and the longest walk: straight to
    the first edge in the way, then along that edge.
    """
    count, radius = 0, _norm(box[2], box[3])
    for edge in floor.edges[: len(floor.edges) if radius > 0 else 0]:
        if _meets(edge, box, floor.padding):
            if count == MOST_ANCHORS:
                return 0, np.inf
            run, rise = edge[2] - edge[0], edge[3] - edge[1]
            along = (box[0] - edge[0]) * run + (box[1] - edge[1]) * rise
            along = min(max(along / (run * run + rise * rise), 0.0), 1.0)
            anchors[count, 0], anchors[count, 1] = (
                edge[0] + along * run,
                edge[1] + along * rise,
            )
            count += 1
    if count:
        return count, 4 * (radius + 2 * floor.padding)
    anchors[0, 0], anchors[0, 1] = box[0], box[1]
    return 1, radius


@kernel
def _by_walking(floor: Floor, start: Box, end: Box, ways: Floats) -> tuple[float, float]:
    """Bound the length to first order. `ways` is the end's if that is a point, or else spare."""
    starts, walk = _anchor(floor, start, floor.anchors[0])
    ends, more = _anchor(floor, end, floor.anchors[1])
    least, most = np.inf, 0.0
    for j in range(ends if starts else 0):
        x, y = floor.anchors[1, j, 0], floor.anchors[1, j, 1]
        if more > 0 or not ways[-1]:
            _find_ways(floor, x, y, ways)
        for i in range(starts):
            length = _length(floor, floor.anchors[0, i, 0], floor.anchors[0, i, 1], x, y, ways)
            least, most = min(least, length), max(most, length)
    apart_x = max(abs(start[0] - end[0]) - start[2] - end[2], 0.0)
    apart_y = max(abs(start[1] - end[1]) - start[3] - end[3], 0.0)
    straight = _norm(apart_x, apart_y)
    if least == np.inf:
        return straight, floor.longest
    return max(least - walk - more, straight), min(most + walk + more, floor.longest)


@inline
def _tangent(turn: Floats, sight: int, x: float, y: float, box: Box) -> None:
    """Record the tangent plane of the distance to a point, and how far that bulges above it."""
    length, radius = _norm(box[0] - x, box[1] - y), _norm(box[2], box[3])
    along_x, along_y = ((box[0] - x) / length, (box[1] - y) / length) if length else (0.0, 0.0)
    across = abs(along_y) * box[2] + abs(along_x) * box[3]
    turn[_SIGHT], turn[_LENGTH], turn[_ALONG_X], turn[_ALONG_Y] = sight, length, along_x, along_y
    far = length > 1.5 * radius
    turn[_BULGE] = across * across / (2 * (length - radius)) if far else 2 * radius


@inline
def _box(floor: Floor, x: Floats, y: Floats, lane: int) -> Box:
    per = 0.5 / floor.scale
    return (
        ((x[LOW, lane] - floor.origin[0]) + (x[HIGH, lane] - floor.origin[0])) * per,
        ((y[LOW, lane] - floor.origin[1]) + (y[HIGH, lane] - floor.origin[1])) * per,
        (x[HIGH, lane] - x[LOW, lane]) * per,
        (y[HIGH, lane] - y[LOW, lane]) * per,
    )


@inline
def _corner(walls: Floats, first: int, second: int) -> bool:
    """Say whether one wall leads into another at a convex corner of the region."""
    x, y = walls[2, first], walls[3, first]
    turn = (x - walls[0, first]) * (walls[3, second] - y) - (y - walls[1, first]) * (
        walls[2, second] - x
    )
    return x == walls[0, second] and y == walls[1, second] and turn > 0


@kernel
def _look_around(floor: Floor, box: Box) -> None:
    """Fill in `viewed`, and `turns` for the pivots."""
    walls, viewed, one, other, touched = floor.walls, floor.viewed, -1, -1, 0
    for wall in range(walls.shape[1]):
        if _meets(walls[:, wall], box, 4 * floor.padding):
            one, other, touched = wall, one, touched + 1
    if touched > 2 or (
        touched == 2 and not (_corner(walls, one, other) or _corner(walls, other, one))
    ):
        one = other = -1
    viewed[0], viewed[1], viewed[2], viewed[3] = box
    viewed[4], viewed[5] = beside = one, other
    for pivot in range(len(floor.pivots)):
        x, y = floor.pivots[pivot, 0], floor.pivots[pivot, 1]
        _tangent(floor.turns[pivot], _sight(floor.walls, x, y, box, beside), x, y, box)


@inline
def _through(floor: Floor, ways: Floats, turn: int) -> float:
    return floor.turns[turn, _LENGTH] + (ways[turn] if turn < len(floor.pivots) else 0.0)


@inline
def _underneath(
    floor: Floor, ways: Floats, box: Box, best: int, least: float
) -> tuple[float, float]:
    """Bound from below the length less the best turn's tilt, and the length, given `least`."""
    turns, tilted, level = floor.turns, np.inf, np.inf
    radius = _norm(box[2], box[3])
    for turn in range(len(turns)):
        through = _through(floor, ways, turn)
        if turns[turn, _SIGHT] != HIDDEN and through + radius >= least:
            x, y = turns[turn, _ALONG_X], turns[turn, _ALONG_Y]
            tilt = abs(x - turns[best, _ALONG_X]) * box[2] + abs(y - turns[best, _ALONG_Y]) * box[3]
            tilted = min(tilted, through - tilt)
            drop = min(abs(x) * box[2] + abs(y) * box[3], turns[turn, _LENGTH])
            level = min(level, through - drop)
    return tilted, level


@kernel
def geodesic(
    out: Floats, x: Floats, y: Floats, end_x: Floats, end_y: Floats,
    floor: Floor, table: int, atoms: Integers, n: int,
) -> None:  # fmt: skip
    """Enclose the length from (x, y) to an end, which stays put if it has a `table` of ways."""
    # The padding lets a path cut a corner, and covers the rounding of these sums many times over.
    slack, turns, direct = 8 * floor.padding, floor.turns, len(floor.pivots)
    viewed = floor.viewed
    for lane in range(n):
        box, end = _box(floor, x, y, lane), _box(floor, end_x, end_y, lane)
        if table < 0 or not (end[2] + end[3] < floor.padding / 8 and box[2] + box[3] < np.inf):
            spare = floor.ways[0, -1]
            spare[-1] = 0.0
            least, most = _by_walking(floor, box, end, spare)
            set_interval(
                out, lane, max(least - slack, 0.0) * floor.scale, (most + slack) * floor.scale
            )
            continue
        end, ways = (end[0], end[1], 0.0, 0.0), floor.ways[table, atoms[lane]]
        if not ways[-1]:
            _find_ways(floor, end[0], end[1], ways)
        if box != (viewed[0], viewed[1], viewed[2], viewed[3]):
            _look_around(floor, box)
        sight = _sight(floor.walls, end[0], end[1], box, (int(viewed[4]), int(viewed[5])))
        _tangent(turns[direct], sight, end[0], end[1], box)
        best, above = direct, np.inf
        for turn in range(len(turns)):
            top = _through(floor, ways, turn) + turns[turn, _BULGE]
            if turns[turn, _SIGHT] == SEEN and top < above:
                best, above = turn, top
        below, least = _underneath(floor, ways, box, best, 0.0)
        along_x, along_y = turns[best, _ALONG_X], turns[best, _ALONG_Y]
        most = above + abs(along_x) * box[2] + abs(along_y) * box[3]
        if not above - below < 4 * (box[2] + box[3]) + slack:
            # No turn is seen from the whole cell, or one is hidden by two walls together.
            floor_of_walk, most_of_walk = _by_walking(floor, box, end, ways)
            below, least = _underneath(floor, ways, box, best, floor_of_walk - slack)
            least = max(least, floor_of_walk) if least < np.inf else floor_of_walk
            most = min(most, most_of_walk)
        out[LOW, lane] = max(least - slack, 0.0) * floor.scale
        out[HIGH, lane] = (most + slack) * floor.scale
        out[FIRST, lane], out[SECOND, lane] = along_x, along_y
        out[CENTRE, lane] = (
            (above + below) / 2 * floor.scale
            + along_x * (x[CENTRE, lane] - floor.origin[0] - box[0] * floor.scale)
            + along_y * (y[CENTRE, lane] - floor.origin[1] - box[1] * floor.scale)
        )
        out[ERROR, lane] = (
            (abs(above - below) / 2 + slack) * floor.scale
            + (x[ERROR, lane] + y[ERROR, lane])
            + ALLOWANCE / 16 * (size(x, lane) + size(y, lane))
        )
    combine(out, x, y, n)
