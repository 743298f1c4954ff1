"""What is known of a player's best replies to a mixture."""

from dataclasses import dataclass

import numpy as np

from ..formula.evaluation import EPSILON
from ..games.game import Side
from ..types import Floats, Mixture


@dataclass(frozen=True, slots=True, eq=False)
class BestResponse:
    """Distinct good replies (p, d), best first, and their mean rewards in the payoff's units.

    No action earns more than `bound`, if the game is `proved`.
    """

    points: Floats
    values: Floats
    bound: float
    work: float  # spent, in units of about a nanosecond


def by_enumeration(side: Side, opponent: Mixture, actions: Floats, replies: int) -> BestResponse:
    """Try every action. A sum of n terms is out by at most n roundings of their sizes' sum."""
    weights = opponent.weights / opponent.weights.sum()
    rewards = side.rewards(actions, opponent.points)
    # Averaging differences keeps equal rewards exact, and spares a large constant's rounding.
    anchors = rewards[:, weights.argmax()].copy()
    rewards = rewards - anchors[:, None]
    shifts = rewards @ weights
    rounding = (len(weights) + 32) * EPSILON * (np.abs(rewards, out=rewards) @ weights)
    bounds = np.where(rounding > 0, np.nextafter(anchors + (shifts + rounding), np.inf), anchors)
    values = anchors + shifts
    best = np.argsort(-values, kind="stable")[: max(replies, 1)]
    return BestResponse(actions[best], values[best], float(bounds.max()), 3.0 * rewards.size)
