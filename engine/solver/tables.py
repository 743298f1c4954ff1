"""Tables of rewards between chosen actions, and what they cost."""

import numpy as np

from ..games.game import Game, Side
from ..types import Floats, Mixture

# Tables of this many entries stay in the processor's cache.
CHUNK = 1 << 16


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


def conceded(side: Side, mixture: Mixture, replies: Floats) -> float:
    """Return the most that the opponent earns against a player's mixture with any of `replies`."""
    return -float((mixture.weights @ rewards(side, mixture.points, replies)).min())


def price(game: Game) -> float:
    """Return the work of one entry."""
    return 2 + 0.7 * game.entry_cost
