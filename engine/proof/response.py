"""Best responses over a player's whole domain, which every bracket is measured against."""

import numpy as np

from ..games.game import Side
from ..types import Floats, Mixture
from .objective import Objective
from .replies import BestResponse
from .search import local_peaks

__all__ = ["BestResponse", "best_response"]

EPSILON = float(np.finfo(np.float64).eps)


def best_response(
    side: Side,
    opponent: Mixture,
    *,
    tolerance: float,
    work: float = 2e9,
    starts: Floats | None = None,
    share: float = 0.0,
    base: float = 0.0,
    replies: int = 64,
) -> BestResponse:
    """Return a bound on the reward against a mixture, and up to so many good `replies`.

    It stops within max(tolerance, share·(best − base)) of the best reply, or when the work is
    spent. If the game is `proved`, the bound holds either way. `starts` are worth trying first.
    """
    game, domain = side.game, side.domain
    if domain.actions is not None and not game.prover:
        return _by_enumeration(side, opponent, domain.actions, replies)
    if not game.prover:
        scanning = game.entry_cost * len(domain.mesh()) * len(opponent.weights) <= work / 8
        return local_peaks(side, opponent, starts, tolerance=tolerance, scanning=scanning)
    found = game.prover.maximise(
        side.player, opponent, starts, tolerance=tolerance, work=work, share=share, base=base
    )
    # The cell that sets the bound may hold a tie, which no neighbouring cell gives a hint of.
    points = np.vstack([found.points[:replies], found.hope])
    points = domain.project(points[np.isfinite(points).all(axis=1)])
    values = Objective(side, opponent)(points)
    distinct = {point.tobytes(): at for at in np.argsort(values) for point in [points[at]]}
    kept = sorted(distinct.values(), key=lambda at: -values[at])[:replies]
    return BestResponse(
        points[kept], np.minimum(values[kept], found.bound), found.bound, found.work
    )


def _by_enumeration(side: Side, opponent: Mixture, actions: Floats, replies: int) -> BestResponse:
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
    best = np.argsort(-values, kind="stable")[:replies]
    bound = float(bounds.max() if side.game.proved else values[best[0]])
    return BestResponse(actions[best], values[best], bound, 3.0 * rewards.size)
