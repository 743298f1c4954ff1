"""Where a strategy is drawn in an orbit: one number for a line, and two for a triangle."""

import numpy as np

from ..domains.base import Domain
from ..games.game import Game
from ..types import Floats

# Up to this round a path has every round, so that a spiral looks like one. Then it has each frame.
TRACED_ROUNDS = 1000


def orbit_size(domain: Domain) -> int:
    """Return how many numbers place a strategy: 1 or 2, or 0 if that takes more than a plane."""
    if domain.actions is not None:
        return len(domain.actions) - 1 if len(domain.actions) <= 3 else 0
    if domain.freedom == 1:
        return 1
    return 2 if (domain.freedom, domain.coordinates) == (2, 3) else 0


def has_orbit(game: Game) -> bool:
    return bool(orbit_size(game.domain_x) and orbit_size(game.domain_y))


def orbit_places(domain: Domain, points: Floats) -> Floats:
    """Return the places (m, k) of actions (m, d), from 0 to 1. A mixture's place is their mean.

    On a line that is how far along it the action lies. Otherwise it is the first shares, or the
    probabilities of the first actions.
    """
    size = orbit_size(domain)
    if domain.actions is not None:
        return (points[:, None] == domain.actions[:size]).all(axis=2).astype(float)
    low, high = domain.extent[:, :size]
    return np.asarray((points[:, :size] - low) / (high - low))
