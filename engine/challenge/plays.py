"""Every move of a match that has been scored, as one table with a row for each."""

import numpy as np
from numpy.typing import NDArray

from ..games.game import Game
from ..types import Floats, Mixture

# People are numbered from 1, and this number stands for the learner.
LEARNER = 0

Plays = NDArray[np.void]


def play_type(game: Game) -> np.dtype[np.void]:
    """Return the columns. The store holds these bytes, so a change here needs a migration.

    A `person` was `player` 0 or 1 against a `partner`, and the two played `x` and `y`. Up to that
    round, the person's regret per round is proved to be at most `regret`, and a fixed action
    attains `attained`.
    """
    whole = [(name, "<i4") for name in ("round", "person", "player", "partner")]
    points = [("xy"[side.player], "<f8", (side.domain.coordinates,)) for side in game.sides]
    return np.dtype(
        [*whole, *points, *((name, "<f8") for name in ("payoff", "regret", "attained"))]
    )


def actions(plays: Plays, player: int) -> Floats:
    """Return what x (0) or y (1) played in each row, as an array (rows, d)."""
    return np.array(plays["xy"[player]], order="C")


def evenly(points: Floats) -> Mixture:
    """Return the mixture in which each of some moves counts once."""
    ordered = points[np.lexsort(points.T)]
    firsts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
    return Mixture(ordered[firsts], np.diff(firsts, append=len(points)) / len(points))
