"""What self-play reports after a round."""

from dataclasses import dataclass

import numpy as np

from ..types import Floats, Mixture


@dataclass(frozen=True, slots=True, eq=False)
class PlayerSnapshot:
    """One player after round t."""

    points: Floats  # (n, d) the mesh's nodes, then those added since
    weights: Floats  # (base,) the quadrature weights of the mesh's own nodes
    counts: Floats  # (n,) plays so far; a point is counted at its nearest node
    average_reward: Floats  # (n,) U_t/t, in the player's own sign and the payoff's units
    masses: Floats  # (n,) the strategy for round t+1
    played: Floats  # (d,) the action of round t
    drawn: Floats  # (d,) the action drawn from that strategy, or the point picked
    best: Floats  # (d,) the best response, in the whole domain, to the opponent's play so far
    # The average play, if that is not `counts` on the nodes: it is weighted, or of exact points.
    average: Mixture | None = None
    picks_point: bool = False

    @property
    def base(self) -> int:
        return len(self.weights)

    @property
    def mixture(self) -> Mixture:
        """Return the average play: the empirical distribution, unless rounds are weighted."""
        return self.average or Mixture.of(self.points, self.counts)

    @property
    def strategy(self) -> Mixture:
        """Return the last iterate."""
        if self.picks_point:
            return Mixture(self.drawn[None], np.ones(1))
        return Mixture.of(self.points, self.masses)


@dataclass(frozen=True, slots=True, eq=False)
class Orbit:
    """Play since the last snapshot. A row is x's `orbit_places`, then y's."""

    strategies: Floats  # of each round played, or after `TRACED_ROUNDS` just the next strategy
    averages: Floats  # the average play after each of those rounds, or just the last


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """Both players after a round. The value, if the game has one, lies in the bracket."""

    round: int
    x: PlayerSnapshot
    y: PlayerSnapshot
    value_lower: float  # what x's average play secures against the whole of y's domain
    value_upper: float  # what y's average play concedes
    payoff: float  # the average so far
    # Realised regret per round, which may be zero or negative. The two add up to the gap, unless
    # the average is weighted.
    regret_x: float
    regret_y: float
    # The gap of the two strategies, as opposed to that of their averages. The last snapshot always
    # has it; strategies of many atoms are measured in only some of the others.
    last_gap: float | None
    proved: bool  # whether the bracket and the gaps are proved bounds
    orbit: Orbit | None  # None unless both strategies can be drawn in a plane

    @property
    def gap(self) -> float:
        return self.value_upper - self.value_lower
