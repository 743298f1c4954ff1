"""In a large matrix, a quick pass in single precision leaves few actions to be judged exactly."""

from functools import lru_cache

import numpy as np

from ..domains.points import Points
from ..games.game import Game, Side
from ..kernels import njit
from ..types import Floats, Integers, Mixture, Singles

LEAST_ENTRIES = 2**15
# Of the payoff's range. An entry in [−½, ½] is stored to within 2⁻²⁶, and sums are in double
# precision, so two rough rewards can be out of order by under a third of this.
MARGIN = 2.0**-23


@lru_cache(maxsize=2)
def _rough_rows(game: Game) -> tuple[Singles, Singles]:
    """Return each player's scaled rewards, with a row for each opposing action."""
    table = game.payoff(game.domain_x.mesh().points, game.domain_y.mesh().points) - game.middle
    table /= game.spread
    rough = table.astype(np.float32)
    return np.ascontiguousarray(rough.T), np.ascontiguousarray(-rough)


@njit(cache=True, nogil=True, fastmath=True)
def _mix(rows: Singles, chosen: Integers, weights: Floats) -> Floats:
    rewards = np.zeros(rows.shape[1])
    for atom in range(len(chosen)):
        row, weight = rows[chosen[atom]], weights[atom]
        for action in range(len(rewards)):
            rewards[action] += weight * row[action]
    return rewards


def contenders(side: Side, opponent: Mixture, actions: Floats, count: int) -> Floats:
    """Return some of a finite domain's actions, among which are the `count` best replies."""
    opposing = side.opponent.domain
    if not isinstance(opposing, Points) or len(actions) * len(opponent.weights) < LEAST_ENTRIES:
        return actions
    weights = opponent.weights / opponent.weights.sum()
    rewards = _mix(_rough_rows(side.game)[side.player], opposing.index(opponent.points), weights)
    return actions[rewards >= np.sort(rewards)[-max(count, 1) :][0] - MARGIN]
