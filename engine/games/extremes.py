"""Measure the least and the greatest payoff."""

from collections.abc import Callable

import numpy as np

from ..types import Floats
from .game import Pairwise
from .space import Space

CLIMBERS = 6
MOST_CLIMBS = 8
_REACHES = np.array([1.0, -1.0, 0.3, -0.3, 0.05, -0.05])


def table_extremes(table: Pairwise, xs: Floats, ys: Floats) -> Floats:
    """Return the pairs that give the highest and the lowest entries of a few rows of a table."""
    entries = table(xs, ys)
    pairs = []
    for columns, sign in ((entries.argmax(axis=1), -1), (entries.argmin(axis=1), 1)):
        rows = np.argsort(sign * entries[np.arange(len(xs)), columns], kind="stable")[:CLIMBERS]
        pairs.append(np.hstack([xs[rows], ys[columns[rows]]]))
    return np.vstack(pairs)


def climb(at: Callable[[Floats], Floats], space: Space, pairs: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and highest pair found by a compass search from the best of some pairs."""
    values = at(pairs)
    _, ranked = np.unique(values, return_index=True)
    starts = np.concatenate([ranked[:CLIMBERS], ranked[-CLIMBERS:]])
    signs = np.repeat([-1.0, 1.0], len(starts) // 2)
    pairs, heights = pairs[starts], signs * values[starts]
    each = np.arange(len(pairs))
    spacings = [
        len(grid) ** (-1 / domain.freedom)
        for grid, domain in zip(space.grids, space.domains, strict=True)
        for _ in range(domain.freedom)
    ]
    moves = _REACHES[:, None, None] * space.axes * np.array(spacings)[:, None] / 2

    def heights_at(trials: Floats) -> Floats:
        return at(trials.reshape(-1, trials.shape[-1])).reshape(trials.shape[:-1]) * signs

    for _ in range(MOST_CLIMBS):
        singles = space.project(pairs + moves[:, :, None, :])
        found = heights_at(singles)
        if (found - heights).max() <= 2e-4 * np.ptp(signs * heights):
            break
        # The best move along each axis is tried alone, and together with the others.
        best = np.take_along_axis(singles, found.argmax(axis=0)[None, :, :, None], axis=0)[0]
        found = found.max(axis=0)
        together = ((best - pairs) * (found > heights)[:, :, None]).sum(axis=0)
        joint = space.project(pairs + np.array([1.0, 0.5])[:, None, None] * together)
        trials = np.concatenate([pairs[None], best, joint])
        found = np.concatenate([heights[None], found, heights_at(joint)])
        pairs, heights = trials[found.argmax(axis=0), each], found.max(axis=0)
        moves = moves * 0.7
    ends = [(signs * heights).argmin(), (signs * heights).argmax()]
    return pairs[ends], (signs * heights)[ends]
