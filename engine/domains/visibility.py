"""Compiled kernels for shortest paths among walls.

`walls` is (k, 2, 2), each with the free side on its left. They stand a rounding error outside the
region, so no point is on one, a path may graze a true edge or corner, and touching a wall can
count as crossing it. Sets of points are (2, n), a row for each coordinate, so that loops vectorise.
"""

import numpy as np

from ..kernels import njit
from ..types import Flags, Floats, Integers

# Legs are whole multiples of this, so their sums are exact in any order. A distance then has the
# same bits whichever end it is measured from, and whatever batch it is part of.
GRAIN = 2.0**-46
SECTORS = 256
MARGIN = 1e-6
# Tests of a point against a wall, below which it is quicker to make them all.
WORTH_CULLING = 4000


@njit(cache=True, nogil=True, inline="always")
def _behind(x0: float, y0: float, x1: float, y1: float, x: float, y: float) -> bool:
    """Say if (x, y) is in the shadow that a wall facing the origin casts from there."""
    between = (x0 * y >= y0 * x) & (x1 * y <= y1 * x)
    return between & ((x1 - x0) * (y - y0) < (y1 - y0) * (x - x0))


@njit(cache=True, nogil=True, inline="always")
def hides(x0: float, y0: float, x1: float, y1: float, x: float, y: float) -> bool:
    """Say if a wall hides (x, y) from the origin. Only one that faces the origin can."""
    return ((y1 - y0) * x0 > (x1 - x0) * y0) & _behind(x0, y0, x1, y1, x, y)


@njit(cache=True, nogil=True, inline="always")
def _bearing(x: float, y: float) -> float:
    """Return a number from 0 to SECTORS that grows with the angle, without trigonometry."""
    cosine = x / (abs(x) + abs(y))
    return SECTORS / 4 * (1 - cosine if y >= 0 else 3 + cosine)


@njit(cache=True, nogil=True)
def _unoccluded(walls: Floats) -> Floats:
    """Drop the walls (k, 4) that nearer ones hide from the origin, by a depth for each sector."""
    depths = np.full(SECTORS, np.inf)
    spans = np.empty((len(walls), 2))
    for k in range(len(walls)):
        x0, y0, x1, y1 = walls[k, 0], walls[k, 1], walls[k, 2], walls[k, 3]
        # A wall spans under half a turn. Seen edge-on, it may round to slightly less than nothing.
        start = _bearing(x0, y0) + SECTORS
        end = _bearing(x1, y1) + SECTORS
        end += SECTORS if end < start - 1 else 0
        end -= SECTORS if end > start + SECTORS - 1 else 0
        spans[k, 0], spans[k, 1] = start, end
        farthest = max(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1)
        for sector in range(int(start + MARGIN) + 1, int(end - MARGIN)):
            depths[sector % SECTORS] = min(depths[sector % SECTORS], farthest)
    kept = 0
    for k in range(len(walls)):
        x0, y0, x1, y1 = walls[k, 0], walls[k, 1], walls[k, 2], walls[k, 3]
        run, rise = x1 - x0, y1 - y0
        along = min(max(-(x0 * run + y0 * rise) / (run * run + rise * rise), 0.0), 1.0)
        nearest = (x0 + along * run) ** 2 + (y0 + along * rise) ** 2
        for sector in range(int(spans[k, 0] - MARGIN), int(spans[k, 1] + MARGIN) + 1):
            if nearest * (1 - MARGIN) <= depths[sector % SECTORS]:
                walls[kept, 0], walls[kept, 1], walls[kept, 2], walls[kept, 3] = x0, y0, x1, y1
                kept += 1
                break
    return walls[:kept]


@njit(cache=True, nogil=True)
def _shade(x: float, y: float, walls: Floats, xs: Floats, ys: Floats, hidden: Flags) -> None:
    """Mark the points that some wall hides from (x, y)."""
    facing, count = np.empty((len(walls), 4)), 0
    for k in range(len(walls)):
        x0, y0 = walls[k, 0, 0] - x, walls[k, 0, 1] - y
        x1, y1 = walls[k, 1, 0] - x, walls[k, 1, 1] - y
        # A line of sight leaves the region through a wall that faces its start.
        if (y1 - y0) * x0 > (x1 - x0) * y0:
            facing[count, 0], facing[count, 1], facing[count, 2], facing[count, 3] = x0, y0, x1, y1
            count += 1
    facing = facing[:count]
    if count * len(xs) > WORTH_CULLING:
        facing = _unoccluded(facing)
    hidden[:] = False
    for k in range(len(facing)):
        x0, y0, x1, y1 = facing[k, 0], facing[k, 1], facing[k, 2], facing[k, 3]
        for j in range(len(xs)):
            hidden[j] |= _behind(x0, y0, x1, y1, xs[j] - x, ys[j] - y)


@njit(cache=True, nogil=True)
def clear_pairs(starts: Floats, ends: Floats, walls: Floats) -> Flags:
    """Say which segments, given by their ends (n, 2), cross no wall."""
    clear = np.ones(len(starts), dtype=np.bool_)
    xs, ys = starts[:, 0].copy(), starts[:, 1].copy()
    dxs, dys = ends[:, 0] - xs, ends[:, 1] - ys
    for k in range(len(walls)):
        from_x, from_y, to_x, to_y = walls[k].ravel()
        for j in range(len(xs)):
            x0, y0, x1, y1 = from_x - xs[j], from_y - ys[j], to_x - xs[j], to_y - ys[j]
            clear[j] &= not hides(x0, y0, x1, y1, dxs[j], dys[j])
    return clear


@njit(cache=True, nogil=True)
def first_legs(
    points: Floats, walls: Floats, pivots: Floats, arms: Floats, rounding: float
) -> tuple[Integers, Integers, Floats]:
    """List the pivots round which a shortest path from each point could first turn.

    Those are in sight, and have both `arms` (r, 2, 2) on one side of the line of sight. Point i has
    entries starts[i] to starts[i + 1] of the pivots' indices and of the distances to them.
    """
    starts = np.zeros(points.shape[1] + 1, dtype=np.int64)
    indices, lengths = [], []
    hidden = np.empty(pivots.shape[1], dtype=np.bool_)
    for i in range(points.shape[1]):
        x, y = points[0, i], points[1, i]
        _shade(x, y, walls, pivots[0], pivots[1], hidden)
        for r in range(len(hidden)):
            if hidden[r]:
                continue
            dx, dy = pivots[0, r] - x, pivots[1, r] - y
            one = dx * arms[r, 0, 1] - dy * arms[r, 0, 0]
            other = dx * arms[r, 1, 1] - dy * arms[r, 1, 0]
            length = np.rint(np.sqrt(dx * dx + dy * dy) / GRAIN) * GRAIN
            if length > 0 and (min(one, other) > -rounding or max(one, other) < rounding):
                indices.append(r)
                lengths.append(length)
        starts[i + 1] = len(indices)
    return starts, np.array(indices, dtype=np.int64), np.array(lengths, dtype=np.float64)


@njit(cache=True, nogil=True)
def shortest_paths(
    sources: Floats,
    source_legs: tuple[Integers, Integers, Floats],
    targets: Floats,
    target_legs: tuple[Integers, Integers, Floats],
    walls: Floats,
    between: Floats,
    scale: float,
    distances: Floats,
    turns: Integers,
) -> None:
    """Fill `distances`, a row for each source, given the distances `between` pivots.

    A row covers every target or, if it has one column, the target with the source's own index.
    `turns`, unless empty, gets the last pivot of each path that is not straight.
    """
    source_starts, source_pivots, source_lengths = source_legs
    starts, pivots, lengths = target_legs
    width = distances.shape[1]
    paired, tracing = width < targets.shape[1], turns.size > 0
    hidden = np.empty(width, dtype=np.bool_)
    reach = np.empty(len(between))
    for i in range(sources.shape[1]):
        x, y = sources[0, i], sources[1, i]
        first = i if paired else 0
        xs, ys, row = (
            targets[0, first : first + width],
            targets[1, first : first + width],
            distances[i],
        )
        for j in range(width):
            row[j] = scale * np.sqrt((xs[j] - x) ** 2 + (ys[j] - y) ** 2)
        _shade(x, y, walls, xs, ys, hidden)
        reach[:] = np.inf
        for leg in range(source_starts[i], source_starts[i + 1]):
            onward, length = between[source_pivots[leg]], source_lengths[leg]
            for r in range(len(reach)):
                reach[r] = min(reach[r], length + onward[r])
        own_starts = starts[first:]
        for j in range(width):
            if hidden[j]:
                best, turn = np.inf, -1
                # Unsigned indices spare numba its check for negative ones.
                for leg in range(np.uint64(own_starts[j]), np.uint64(own_starts[j + 1])):
                    total = reach[np.uint64(pivots[leg])] + lengths[leg]
                    if total < best:
                        best, turn = total, pivots[leg]
                row[j] = scale * best
                if tracing:
                    turns[i, j] = turn
