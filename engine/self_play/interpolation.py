"""The average reward at every node from its values at a few, where the payoff has low rank.

A gradient learner sums no rewards on its mesh, yet each frame draws them. Against hundreds of
atoms that would take longer than playing does.
"""

from functools import lru_cache

import numpy as np

from ..games.game import Side
from ..proof.objective import Objective
from ..types import Floats, Integers, Mixture
from .factors import TOLERANCE, Factors
from .tables import tables_for

# Besides the nodes that decide the fit, this many are read to check it.
WITNESSES = 24
FEW_ATOMS = 32


def average_rewards(side: Side, mesh_size: int | None, opponent: Mixture) -> Floats:
    """Return each node's reward against a mixture: exactly, or as closely as a table holds it."""
    nodes, exact = side.mesh(mesh_size).points, Objective(side, opponent)
    # The factors vouch for the opponent's nodes, and only continuity for the points between them.
    if exact.atoms > FEW_ATOMS and not side.game.can_jump:
        factors, middle = tables_for(side.game, mesh_size).factors, side.sign * side.game.middle
        if factors:
            basis, sample, fit = _fitting(factors, side.player)
            known = exact(nodes[sample]) - middle
            fitted = basis @ (fit @ known)
            if np.abs(fitted[sample] - known).max() <= TOLERANCE * side.game.spread:
                return np.asarray(fitted + middle)
    return exact(nodes)


@lru_cache(maxsize=4)
def _fitting(factors: Factors, player: int) -> tuple[Floats, Integers, Floats]:
    """Return a basis (n, r) for a player's rewards, some nodes, and the fit (r, k) to those."""
    basis = np.linalg.qr(factors.right if player else factors.left).Q
    # Each pivot is the node that those before it say least about, so a narrow peak gets one.
    unexplained, pivots = basis.copy(), []
    for _ in range(basis.shape[1]):
        pivots.append(np.einsum("ij,ij->i", unexplained, unexplained).argmax())
        row = unexplained[pivots[-1]]
        unexplained -= np.outer(unexplained @ row, row / (row @ row))
    spread_out = (np.arange(WITNESSES) * (5**0.5 - 1) / 2 % 1 * len(basis)).astype(int)
    sample = np.unique([*pivots, *spread_out])
    return basis, sample, np.linalg.pinv(basis[sample])
