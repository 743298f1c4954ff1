"""Enclosures of the length of a shortest path among walls.

From a point a to a fixed end b, the length is the least of |a − p| + length(p, b) over the turning
points p that a sees, b itself included. Each term is convex. So a term whose p is seen from the
whole cell bounds the length from above, and the tangent planes of all that may be seen bound it
from below. Where no other term comes near, the length takes that one's curvature too.
"""

import numpy as np

from ..types import Floats, Integers
from .floors import HIDDEN, SEEN, Box, Floor, fences, is_new, norm, sight
from .forms import (
    CENTRE,
    CURVED,
    ERROR,
    FIRST,
    HIGH,
    LINEAR,
    LOW,
    SECOND,
    SLOPES,
    combine,
    set_interval,
    size,
)
from .memo import Places
from .rounding import ALLOWANCE, inline, kernel
from .walks import by_walking, find_ways

# The columns of `Floor.turns`: a pivot, how a box sees it, and the distance's tangent plane there.
# The last row is for the end itself.
_PIVOT, _SIGHT, _LENGTH, _ALONG_X, _ALONG_Y, _BULGE = range(6)
# The details of `Floor.viewed[0]`, after its box: how many pivots it may see, and two fences.
_TURNS, _FENCES = 4, 5


@inline
def _tangent(turn: Floats, seen: int, x: float, y: float, box: Box) -> None:
    """Record the tangent plane of the distance to a point, and how far that bulges above it."""
    length, radius = norm(box[0] - x, box[1] - y), norm(box[2], box[3])
    along_x, along_y = ((box[0] - x) / length, (box[1] - y) / length) if length else (0.0, 0.0)
    across = _reach(along_y, along_x, box)
    turn[_SIGHT], turn[_LENGTH], turn[_ALONG_X], turn[_ALONG_Y] = seen, length, along_x, along_y
    far = length > 1.5 * radius
    turn[_BULGE] = across * across / (2 * (length - radius)) if far else 2 * radius


@inline
def _reach(x: float, y: float, box: Box) -> float:
    """Return how far a plane with these slopes rises from a box's centre."""
    return abs(x) * box[2] + abs(y) * box[3]


@inline
def _box(floor: Floor, x: Floats, y: Floats, lane: int) -> Box:
    per = 0.5 / floor.scale
    return (
        ((x[LOW, lane] - floor.origin[0]) + (x[HIGH, lane] - floor.origin[0])) * per,
        ((y[LOW, lane] - floor.origin[1]) + (y[HIGH, lane] - floor.origin[1])) * per,
        (x[HIGH, lane] - x[LOW, lane]) * per,
        (y[HIGH, lane] - y[LOW, lane]) * per,
    )


@kernel
def _look_around(floor: Floor, box: Box) -> None:
    """List the pivots that some part of a box may see."""
    viewed, beside, count = floor.viewed[0], fences(floor, box), 0
    for pivot in range(len(floor.pivots)):
        x, y, turn = floor.pivots[pivot, 0], floor.pivots[pivot, 1], floor.turns[count]
        seen = sight(floor.walls, x, y, box, beside)
        if seen != HIDDEN:
            _tangent(turn, seen, x, y, box)
            turn[_PIVOT], count = pivot, count + 1
    viewed[_TURNS], viewed[_FENCES], viewed[_FENCES + 1] = count, beside[0], beside[1]


@inline
def _through(floor: Floor, ways: Floats, turn: int) -> float:
    onward = ways[int(floor.turns[turn, _PIVOT])] if turn < len(floor.pivots) else 0.0
    return floor.turns[turn, _LENGTH] + onward


@inline
def _best_turn(floor: Floor, ways: Floats) -> tuple[int, float]:
    """Of the turns seen from the whole box, return the best and its bound less its tilt."""
    turns, best, above = floor.turns, len(floor.pivots), np.inf
    if turns[best, _SIGHT] == SEEN:
        return best, turns[best, _LENGTH] + turns[best, _BULGE]
    for turn in range(int(floor.viewed[0, _TURNS])):
        top = _through(floor, ways, turn) + turns[turn, _BULGE]
        if (turns[turn, _SIGHT] == SEEN) & (top < above):
            best, above = turn, top
    return best, above


@inline
def _rivals(floor: Floor, ways: Floats, box: Box, best: int, least: float) -> tuple[float, float]:
    """Bound the other turns' terms from below: less the best turn's tilt, and as they are.

    The length is known to be `least` or more, so a term that stays under that is hidden.
    """
    turns, direct, tilted, level = floor.turns, len(floor.pivots), np.inf, np.inf
    least -= norm(box[2], box[3])
    # No term is below the straight line's.
    straight = turns[direct, _SIGHT] != HIDDEN and turns[direct, _LENGTH] >= least
    first, end = (direct, direct + 1) if straight else (0, int(floor.viewed[0, _TURNS]))
    for turn in range(first, end):
        through = _through(floor, ways, turn)
        if through < least or (turn == best and turns[best, _SIGHT] == SEEN):
            continue
        if turn < direct and best < direct:
            # Nor is a term below the best if its way leads past the best's pivot.
            pivot, other = int(turns[turn, _PIVOT]), int(turns[best, _PIVOT])
            if ways[pivot] + floor.padding / 64 >= ways[other] + floor.between[other, pivot]:
                continue
        x, y = turns[turn, _ALONG_X], turns[turn, _ALONG_Y]
        tilt = _reach(x - turns[best, _ALONG_X], y - turns[best, _ALONG_Y], box)
        tilted = min(tilted, through - tilt)
        level = min(level, through - min(_reach(x, y, box), turns[turn, _LENGTH]))
    return tilted, level


@inline
def _curvature(turn: Floats, box: Box) -> tuple[float, float, float]:
    """Return c such that a distance rises about c·a² above its tangent, the most of that and error.

    At s along the way and a across it, the rise is exactly a² / (distance + length + s).
    """
    length, radius = turn[_LENGTH], norm(box[2], box[3])
    if not length > 1.5 * radius:
        return 0.0, 0.0, np.inf
    along = _reach(turn[_ALONG_X], turn[_ALONG_Y], box)
    across = _reach(turn[_ALONG_Y], turn[_ALONG_X], box) ** 2
    cubic = min(across * along, 0.385 * radius**3)
    error = (cubic + across * turn[_BULGE] / 2) / (2 * length * (length - along))
    return 0.5 / length, 0.5 / length * across, error


@inline
def _write_form(
    out: Floats, x: Floats, y: Floats, lane: int, floor: Floor, box: Box, turn: Floats,
    height: float, bend: float, error: float,
) -> None:  # fmt: skip
    """Record height + s + bend·a², in x and y. LINEAR and CURVED get the slopes of √bend·a."""
    along_x, along_y, root = turn[_ALONG_X], turn[_ALONG_Y], np.sqrt(bend / floor.scale)
    across_x, across_y = -along_y * root, along_x * root
    off_x = x[CENTRE, lane] - floor.origin[0] - box[0] * floor.scale
    off_y = y[CENTRE, lane] - floor.origin[1] - box[1] * floor.scale
    shift = across_x * off_x + across_y * off_y
    out[CENTRE, lane] = height * floor.scale + along_x * off_x + along_y * off_y + shift * shift
    out[FIRST, lane], out[SECOND, lane] = (
        along_x + 2 * shift * across_x,
        along_y + 2 * shift * across_y,
    )
    out[LINEAR, lane], out[CURVED, lane] = across_x, across_y
    carried = x[ERROR, lane] + y[ERROR, lane] + ALLOWANCE / 16 * (size(x, lane) + size(y, lane))
    error = error * floor.scale + carried
    if bend:
        linear = root * (x[LINEAR, lane] + y[LINEAR, lane])
        rest = root * (x[CURVED, lane] + y[CURVED, lane] + carried)
        error += 2 * abs(shift) * root * carried + rest * (2 * linear + rest)
        error += ALLOWANCE * (abs(shift) + linear + rest) ** 2
    out[ERROR, lane] = error


@inline
def _add_squares(out: Floats, x: Floats, y: Floats, n: int, pairs: Integers) -> None:
    for pair in range(len(pairs)):
        terms, i, j = out[len(out) - len(pairs) + pair], pairs[pair, 0], pairs[pair, 1]
        times = 1.0 if i == j else 2.0
        for lane in range(n):
            by_x, by_y = out[LINEAR, lane], out[CURVED, lane]
            one = by_x * x[SLOPES + i, lane] + by_y * y[SLOPES + i, lane]
            terms[lane] += times * one * (by_x * x[SLOPES + j, lane] + by_y * y[SLOPES + j, lane])


@inline
def _measure(
    floor: Floor, box: Box, end: Box, ways: Floats, slack: float, curved: bool
) -> tuple[int, float, float, float, float, float]:
    """Return the best turn, the length's two bounds, and its quadratic's height, bend and error."""
    turns, viewed = floor.turns, floor.viewed[0]
    if is_new(viewed, box):
        _look_around(floor, box)
    seen = sight(floor.walls, end[0], end[1], box, (int(viewed[_FENCES]), int(viewed[_FENCES + 1])))
    _tangent(turns[-1], seen, end[0], end[1], box)
    if seen != SEEN and not ways[-1]:
        find_ways(floor, end[0], end[1], ways)
    best, above = _best_turn(floor, ways)
    through = _through(floor, ways, best) if above < np.inf else np.inf
    tilt = _reach(turns[best, _ALONG_X], turns[best, _ALONG_Y], box)
    (rivals, least), most = _rivals(floor, ways, box, best, 0.0), above + tilt
    shortest = 0.0
    if not above - min(rivals, through) < 4 * (box[2] + box[3]) + slack:
        # No turn is seen from the whole cell, or one is hidden by two walls together.
        shortest, longest = by_walking(floor, box, end, ways)
        (rivals, least), most = (
            _rivals(floor, ways, box, best, shortest - slack),
            min(most, longest),
        )
    least = min(least, through - min(tilt, turns[best, _LENGTH]))
    least = max(least, shortest) if least < np.inf else shortest
    bend, rise, error = _curvature(turns[best], box)
    if curved and above < np.inf and 2 * error < rise and rivals - rise >= through - error:
        return best, least, most, through, bend, error
    below = min(rivals, through)
    return best, least, most, (above + below) / 2, 0.0, abs(above - below) / 2


@kernel
def geodesic(
    out: Floats, x: Floats, y: Floats, end_x: Floats, end_y: Floats,
    floor: Floor, table: int, atoms: Places, n: int, pairs: Integers,
) -> None:  # fmt: skip
    """Enclose the length from (x, y) to an end, which stays put if it has a `table` of ways."""
    # The padding lets a path cut a corner, and covers the rounding of these sums many times over.
    slack = 8 * floor.padding
    for lane in range(n):
        box, end = _box(floor, x, y, lane), _box(floor, end_x, end_y, lane)
        if table >= 0 and end[2] + end[3] < floor.padding / 8 and box[2] + box[3] < np.inf:
            ways = floor.ways[table, atoms[lane]]
            best, least, most, height, bend, error = _measure(
                floor, box, (end[0], end[1], 0.0, 0.0), ways, slack, len(pairs) > 0
            )
            _write_form(out, x, y, lane, floor, box, floor.turns[best], height, bend, error + slack)
        else:
            spare = floor.ways[0, -1]
            spare[-1] = 0.0
            least, most = by_walking(floor, box, end, spare)
            set_interval(out, lane, least, most)
        out[LOW, lane] = max(least - slack, 0.0) * floor.scale
        out[HIGH, lane] = (most + slack) * floor.scale
    combine(out, x, y, n)
    _add_squares(out, x, y, n, pairs)
