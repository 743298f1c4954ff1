"""Best responses that fall between nodes become nodes themselves."""

import numpy as np

from ..games.game import Side
from ..proof.response import BestResponse
from ..types import Floats

# Fixed in advance, so that a run is a prefix of any longer one.
REFINEMENT_ROUNDS = frozenset(
    {100, *(step * 10**power for power in range(3, 10) for step in (1, 3))}
)
ADDED_AT_ONCE = 8
MOST_ADDED = ADDED_AT_ONCE * len(REFINEMENT_ROUNDS)
# Of the payoff's range. A smaller gain is lost in the rounding of U_t.
LEAST_GAIN = 1e-5
# Of the domain's extent. Beside a jump the best response is a limit, and chasing it would pack
# nodes more closely than any search can probe.
LEAST_SEPARATION = 1e-10
LEAST_SEPARATION_AT_JUMPS = 1e-5


def refine(
    side: Side, nodes: Floats, weights: Floats, best_on_nodes: float, peaks: BestResponse
) -> tuple[Floats, Floats]:
    """Add the peaks that beat every node. Each takes half the weight of its nearest node."""
    least, greatest = side.domain.extent
    separation = LEAST_SEPARATION_AT_JUMPS if side.game.can_jump else LEAST_SEPARATION
    better = peaks.points[peaks.values > best_on_nodes + LEAST_GAIN * side.game.spread]
    for peak in better[:ADDED_AT_ONCE]:
        distances = np.linalg.norm((nodes - peak) / (greatest - least), axis=1)
        nearest = distances.argmin()
        if distances[nearest] > separation:
            nodes, weights = np.vstack([nodes, peak]), np.append(weights, weights[nearest] / 2)
            weights[nearest] /= 2
    return nodes, weights
