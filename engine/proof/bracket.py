"""The bracket on a game's value that a pair of mixtures gives."""

from dataclasses import dataclass

import numpy as np

from ..games.game import Game, Side
from ..types import Floats, Mesh, Mixture
from .objective import Objective
from .response import BestResponse, best_response

Pair = tuple[Mixture, Mixture]

# Each end may pass the best reply by this share of the gap, or failing that of the range.
SLACK, FINEST = 0.045, 1e-7
QUANTILES = np.linspace(0.01, 0.99, 8)


@dataclass(frozen=True, slots=True, eq=False)
class Bracket:
    """The best responses of x and of y, each to the other's mixture."""

    responses: tuple[BestResponse, BestResponse]

    @property
    def lower(self) -> float:
        """Return what x's mixture secures against the whole of y's domain."""
        return 0.0 - self.responses[1].bound

    @property
    def upper(self) -> float:
        """Return what y's mixture concedes."""
        return self.responses[0].bound + 0.0

    @property
    def gap(self) -> float:
        return self.upper - self.lower


@dataclass(frozen=True, slots=True, eq=False)
class Lead:
    """Good replies (k, d) that are known already, and about what the best of them earns."""

    points: Floats
    reward: float


def bracket(
    game: Game,
    mixtures: Pair,
    *,
    work: float,
    replies: int = 1,
    slack: float = SLACK,
    leads: tuple[Lead, Lead] | None = None,
    meshes: tuple[Mesh | None, Mesh | None] = (None, None),
) -> Bracket:
    """Measure both mixtures, with `work` for each. `best_response` explains `replies`.

    Name the `meshes` that the mixtures are on, if many more will follow.
    """
    leads = leads or (_heaviest(game.sides[0], mixtures), _heaviest(game.sides[1], mixtures))
    # On a line without jumps, a proof finds as good a point in less time than it takes to try one.
    easy = [game.prover and side.domain.freedom == 1 and not game.can_jump for side in game.sides]
    of_x, of_y = (
        best_response(
            side,
            mixtures[1 - side.player],
            tolerance=FINEST * game.spread,
            share=slack,
            base=-leads[1 - side.player].reward,
            work=work,
            starts=None if easy[side.player] else leads[side.player].points,
            replies=replies,
            nodes=meshes[1 - side.player],
        )
        for side in game.sides
    )
    return Bracket((of_x, of_y))


def _heaviest(side: Side, mixtures: Pair) -> Lead:
    """Try a spread of a player's own atoms, which near an equilibrium are good replies."""
    own, other = mixtures[side.player], mixtures[1 - side.player]
    quantiles = np.searchsorted(own.weights.cumsum(), QUANTILES).clip(max=len(own.weights) - 1)
    points = own.points[np.unique(quantiles)]
    rewards = Objective(side, other)(points)
    return Lead(points[[rewards.argmax()]], float(rewards.max()))
