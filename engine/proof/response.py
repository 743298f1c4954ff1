"""Best responses over a player's whole domain, which every bracket is measured against."""

import numpy as np

from ..games.game import Side
from ..types import Floats, Mesh, Mixture
from .objective import Objective
from .replies import BestResponse, by_enumeration
from .screening import contenders
from .search import local_peaks

__all__ = ["BestResponse", "best_response"]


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
    nodes: Mesh | None = None,
) -> BestResponse:
    """Return a bound on the reward against a mixture, and up to so many good `replies`.

    It stops within max(tolerance, share·(best − base)) of the best reply, or when the work is
    spent. If the game is `proved`, the bound holds either way. `starts` are worth trying first.
    With `replies` 0 there is still one, but its value is only a close estimate from below. Name the
    `nodes` that the atoms are among, if many mixtures of them will follow.
    """
    game, domain = side.game, side.domain
    if domain.actions is not None and not game.prover:
        actions = contenders(side, opponent, domain.actions, replies)
        return by_enumeration(side, opponent, actions, replies)
    if not game.prover:
        scanning = game.entry_cost * len(domain.mesh()) * len(opponent.weights) <= work / 8
        return local_peaks(side, opponent, starts, tolerance=tolerance, scanning=scanning)
    aim = {"tolerance": tolerance, "work": work, "share": share, "base": base}
    found = game.prover.maximise(side.player, opponent, starts=starts, nodes=nodes, **aim)
    if not replies and len(found.points):
        return BestResponse(found.points[:1], found.values[:1], found.bound, found.work)
    # The cell that sets the bound may hold a tie, which no neighbouring cell gives a hint of.
    points = domain.project(
        np.vstack([found.points[:replies], np.nan_to_num(found.hope, neginf=0)])
    )
    points = np.unique(points, axis=0) if replies > 1 else points
    # Rounding can flatter a point that is evaluated, but not the bound.
    values = np.minimum(Objective(side, opponent)(points), found.bound)
    best = np.argsort(-values, kind="stable")[: max(replies, 1)]
    return BestResponse(points[best], values[best], found.bound, found.work)
