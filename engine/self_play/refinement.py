"""Best responses that fall between nodes become nodes themselves."""

import numpy as np

from ..domains.staggering import node_reach
from ..games.game import Side
from ..learners.base import Seat
from ..proof.objective import Objective
from ..proof.response import BestResponse
from ..types import Floats, Mixture

# Fixed in advance, so that a run is a prefix of any longer one.
REFINEMENT_ROUNDS = frozenset(
    {100, *(step * 10**power for power in range(3, 10) for step in (1, 3))}
)
ADDED_AT_ONCE = 8
MOST_ADDED = 2 * ADDED_AT_ONCE * len(REFINEMENT_ROUNDS)
# Of the payoff's range. A smaller gain is lost in the rounding of U_t.
LEAST_GAIN = 1e-5
RIVALS = 128


def worth_adding(
    side: Side, seat: Seat, leaders: Floats, opponent: Mixture, replies: BestResponse
) -> Floats:
    """Return the best of the replies that beat the `leaders` among the nodes."""
    needed = Objective(side, opponent)(leaders).max() + LEAST_GAIN * side.game.spread
    better = replies.points[replies.values > needed]
    if side.game.can_jump and side.opponent.domain.freedom > 1 and len(better):
        better = _lasting(side, better, seat.nodes[np.argsort(-seat.total)[:RIVALS]], opponent)
    return better[:ADDED_AT_ONCE]


def refined(side: Side, seat: Seat, own: Floats, opposing: Floats) -> tuple[Floats, Floats]:
    """Return nodes and weights with a player's new points. Each halves its nearest node's weight.

    A cusp at x = y has its tip on the opponent's new points, so those become nodes too.
    """
    nodes, weights, domain = seat.nodes, seat.weights, side.domain
    if domain == side.opponent.domain and not side.game.can_jump:
        own = np.vstack([own, opposing])
    for point in own:
        distances = np.linalg.norm((nodes - point) / np.ptp(domain.extent, axis=0), axis=1)
        nearest = distances.argmin()
        if distances[nearest] > 0:
            nodes, weights = np.vstack([nodes, point]), np.append(weights, weights[nearest] / 2)
            weights[nearest] /= 2
    return nodes, weights


def _lasting(side: Side, replies: Floats, rivals: Floats, opponent: Mixture) -> Floats:
    """Keep the replies that stay ahead when the opponent's atoms are shaken within their cells.

    Among crossing jumps some sliver always tops a few more atoms than any node does. As a node it
    would lead by far, draw a heavy atom of play, and so widen the gap.
    """
    domain = side.opponent.domain
    cell = np.median(node_reach(domain, domain.mesh()), axis=0)
    steps = np.random.default_rng(0).uniform(-1, 1, (len(opponent.weights), domain.freedom))
    shaken = domain.project(opponent.points + steps @ domain.basis * cell)
    objective = Objective(side, Mixture(shaken, opponent.weights))
    return replies[objective(replies) > objective(rivals).max()]
