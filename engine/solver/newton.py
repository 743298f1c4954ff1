"""Polish an equilibrium of a few atoms on two lines, by Newton's method.

Each player's atoms must earn the same, and each atom inside its interval must stand where the
reward is level. Derivatives come from one table around the atoms, so any payoff will do.
"""

import numpy as np

from ..games.game import Game
from ..types import Floats, Mixture
from .strategy import along, share_along
from .tables import rewards

MOST_ITERATIONS = 10
# Of the interval's length.
STEP, LONGEST_MOVE, SETTLED = 2e-5, 0.03, 1e-8
# Values, slopes and curvatures from three points, around a place and forward or backward from it.
_OFFSETS = np.array([[-1, 0, 1], [0, 1, 2], [0, -1, -2]]) * STEP
_STENCILS = np.linalg.inv(_OFFSETS[:, :, None] ** np.arange(3) / [1, 1, 2])


def polish(game: Game, x: Mixture, y: Mixture) -> tuple[Mixture, Mixture] | None:
    """Return where the method ends, or None if it leaves an atom no weight."""
    split = len(x.weights)
    places = np.append(share_along(game.domain_x, x.points), share_along(game.domain_y, y.points))
    places = np.where(np.abs(places - 0.5) > 0.5 - STEP, places.round(), places)
    weights = np.append(x.weights, y.weights)
    for _ in range(MOST_ITERATIONS):
        moves = _moves(game, places, weights, split)
        longest = np.abs(moves[1]).max()
        moves *= LONGEST_MOVE / max(longest, LONGEST_MOVE)
        weights, places = weights + moves[0], np.clip(places + moves[1], 0, 1)
        if not weights.min() > 0:
            return None
        if np.abs(moves).max() < SETTLED:
            break
    return (
        Mixture.of(along(game.domain_x, places[:split]), weights[:split]),
        Mixture.of(along(game.domain_y, places[split:]), weights[split:]),
    )


def _moves(game: Game, places: Floats, weights: Floats, split: int) -> Floats:
    """Return Newton's step for the weights and for the places of all atoms, x's first."""
    count, own = len(places), (slice(split), slice(split, None))
    kinds = (places < STEP) + 2 * (places > 1 - STEP)
    around, stencils = places[:, None] + _OFFSETS[kinds], _STENCILS[kinds]
    xs, ys = (along(side.domain, around[own[side.player]].ravel()) for side in game.sides)
    table = rewards(game.sides[0], xs, ys).reshape(split, 3, -1, 3)
    table = (table - table[0, 1, 0, 1]) / game.spread
    mixed = np.einsum("iac,icjd,jbd->abij", stencils[own[0]], table, stencils[own[1]])
    # Entry (a, b, i, j) is atom i's reward against atom j, differentiated a times in i and b in j.
    reward = np.zeros((3, 3, count, count))
    reward[:, :, own[0], own[1]] = mixed
    reward[:, :, own[1], own[0]] = -mixed.transpose(1, 0, 3, 2)
    level, slope, curvature = reward[:, 0] @ weights

    # The unknowns are the weights, the places and each player's reward.
    players = np.eye(2)[(np.arange(count) >= split).astype(int)]
    jacobian = np.zeros((2 * count + 2,) * 2)
    first, second = slice(count), slice(count, -2)
    jacobian[first, first], jacobian[second, first] = reward[:2, 0]
    jacobian[first, second] = reward[0, 1] * weights + np.diag(slope)
    jacobian[second, second] = reward[1, 1] * weights + np.diag(curvature)
    jacobian[first, -2:], jacobian[-2:, first] = -players, players.T
    misses = np.concatenate([level - players @ ((weights * level) @ players), slope, [0, 0]])
    pinned = ((places == 0) & (slope <= 0)) | ((places == 1) & (slope >= 0))
    free = np.concatenate([np.ones(count, bool), ~pinned, [True, True]])
    step = np.zeros(len(free))
    step[free] = np.linalg.lstsq(jacobian[free][:, free], -misses[free], rcond=1e-9)[0]
    return step[:-2].reshape(2, count)
