"""The function that a best response maximises: the average reward against a mixture."""

from dataclasses import dataclass

import numpy as np

from ..games.game import Side
from ..types import Floats, Mixture

# Tables of this many entries stay in the processor's cache, and bound the memory used.
CHUNK = 1 << 15
# What a point costs before it meets any atom, in table entries: projecting it, or tracing its view.
POINT_COST = 30


@dataclass(slots=True, eq=False)
class Objective:
    side: Side
    opponent: Mixture
    evaluations: int = 0  # of the payoff, so far

    @property
    def atoms(self) -> int:
        return len(self.opponent.weights)

    @property
    def rounding(self) -> float:
        """Return the difference between two values that floating point alone can cause."""
        game = self.side.game
        return 2e-15 * max(abs(game.low), abs(game.high))

    def __call__(self, points: Floats) -> Floats:
        """Return the average reward of each point (n, d), in payoff units."""
        others, weights = self.opponent.points, self.opponent.weights
        rows = max(CHUNK // self.atoms, 16)
        self.evaluations += len(points) * (self.atoms + POINT_COST)
        values = np.empty(len(points))
        for start in range(0, len(points), rows):
            chunk = slice(start, start + rows)
            values[chunk] = self.side.rewards(points[chunk], others) @ weights
        # A payoff may be undefined on a set too thin for its checks to have met.
        values[~np.isfinite(values)] = min(
            self.side.sign * self.side.game.low, self.side.sign * self.side.game.high
        )
        return values
