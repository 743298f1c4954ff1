"""What self-play reports after a round."""

from dataclasses import dataclass

from ..types import Floats, Mixture


@dataclass(frozen=True, slots=True, eq=False)
class PlayerSnapshot:
    """One player after round t."""

    points: Floats  # (n, d) the mesh's nodes, then those added since
    weights: Floats  # (base,) the quadrature weights of the mesh's own nodes
    counts: Floats  # (n,) plays so far
    average_reward: Floats  # (n,) U_t/t, in the player's own sign and the payoff's units
    masses: Floats  # (n,) the strategy that U_t gives
    played: Floats  # (d,) the action of round t
    drawn: Floats  # (d,) the action drawn from `masses` for round t+1
    best: Floats  # (d,) the best response, in the whole domain, to the opponent's play so far

    @property
    def base(self) -> int:
        return len(self.weights)

    @property
    def mixture(self) -> Mixture:
        """Return the empirical distribution of play."""
        return Mixture.of(self.points, self.counts)


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """Both players after a round. The value, if the game has one, lies in the bracket."""

    round: int
    x: PlayerSnapshot
    y: PlayerSnapshot
    value_lower: float  # what x's play so far secures against the whole of y's domain
    value_upper: float  # what y's play so far concedes
    payoff: float  # the average so far

    @property
    def gap(self) -> float:
        return self.value_upper - self.value_lower

    @property
    def regret_x(self) -> float:
        """Return the time average of realised regret, which may be zero or negative."""
        return self.value_upper - self.payoff

    @property
    def regret_y(self) -> float:
        return self.payoff - self.value_lower
