"""Tables of rewards between chosen actions, and what they cost."""

import numpy as np

from ..games.game import Game, Side
from ..types import Floats, Mixture
from .strategy import cell_points

# Tables of this many entries stay in the processor's cache.
CHUNK = 1 << 16
FINE_SAMPLES, MOST_RESAMPLED = 512, 64
_QUARTERS = np.arange(4)[:, None] / 4


def rewards(side: Side, own: Floats, other: Floats, grain: int = 1) -> Floats:
    """Return a player's rewards, with each `grain` of its own points averaged into one row."""
    rows = grain * max(CHUNK // (grain * len(other)), 1)
    parts = (side.rewards(own[start : start + rows], other) for start in range(0, len(own), rows))
    if grain > 1:
        parts = (part.reshape(-1, grain, len(other)).mean(axis=1) for part in parts)
    table = np.vstack(list(parts))
    # A Python function may be undefined on a set too thin for its checks to have met.
    table[~np.isfinite(table)] = side.sign * side.game.middle
    return table


def cell_rewards(side: Side, edges: Floats, replies: Floats) -> Floats:
    """Return the reward of uniform play on each cell of a line, where the payoff may jump.

    Simpson's rule serves wherever five points of a cell look smooth. A cell that holds a jump
    against a reply is sampled again, finely, against that reply.
    """
    points = edges[:-1, None] + _QUARTERS * np.diff(edges, axis=0)[:, None]
    samples = rewards(side, np.vstack([*points, edges[-1:]]), replies)
    five = [samples[start::4][: len(points)] for start in range(5)]
    table = (five[0] + five[4] + 4 * (five[1] + five[3]) + 2 * five[2]) / 12
    rough = np.abs(five[0] + five[4] - 4 * (five[1] + five[3]) + 6 * five[2])
    flagged = rough > 1e-4 * rough.max() + 1e-12 * side.game.spread
    for cell in np.flatnonzero(flagged.any(axis=1)):
        columns = np.flatnonzero(flagged[cell])
        columns = columns[np.argsort(-rough[cell, columns])[:MOST_RESAMPLED]]
        fine = cell_points(edges[cell : cell + 2], FINE_SAMPLES)
        table[cell, columns] = rewards(side, fine, replies[columns]).mean(axis=0)
    return table


def conceded(side: Side, mixture: Mixture, replies: Floats) -> float:
    """Return the most that the opponent earns against a player's mixture with any of `replies`."""
    return -float((mixture.weights @ rewards(side, mixture.points, replies)).min())


def entry_work(game: Game) -> float:
    """Return the work of one entry."""
    return 2 + 0.7 * game.entry_cost
