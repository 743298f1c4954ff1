"""The solver's state between steps, and the gaps that it aims for."""

from dataclasses import dataclass, field

from ..digits import scale
from ..games.game import Game
from ..types import Floats, Mixture
from .strategy import Strategy

# Of the value's scale: six digits.
CONVERGED = 1e-6
AIM = 4e-7
ROUNDING = 2e-14
# Of the gap: how closely an open bracket is proved, and what a simpler strategy may give up.
SLACK = 0.05

MOST_STEPS = 40
# Work is counted in units of about a nanosecond, so that no result depends on the clock.
WORK = 7e9


@dataclass(frozen=True, slots=True, eq=False)
class Player:
    """One player's actions in the finite game, and the best strategy found so far.

    Against `strategy`, the opponent has a reply that earns `attained`, and none that earns more
    than `conceded`.
    """

    actions: Floats
    strategy: Strategy
    attained: float
    conceded: float


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """What a method proposes: a strategy for each player or None, and the value that it expects."""

    strategies: tuple[Strategy | None, Strategy | None]
    value: float
    work: float
    actions: tuple[Floats, Floats] | None = None  # in place of the players' present ones
    spread_out: bool = False  # play is spread along a line, which suggests a density


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    """The solver's state after `step` steps. x secures `lower`, and y concedes `upper`."""

    players: tuple[Player, Player] = field(repr=False)
    proved: bool
    step: int = 0
    work: float = 0.0
    methods: tuple[str, ...] = ()  # still to be tried, the next one first
    converged: bool = False

    @property
    def x(self) -> Mixture:
        return self.players[0].strategy.mixture

    @property
    def y(self) -> Mixture:
        return self.players[1].strategy.mixture

    @property
    def lower(self) -> float:
        return 0.0 - self.players[0].conceded

    @property
    def upper(self) -> float:
        # A search's two ends can cross by rounding. A proof's cannot.
        conceded = self.players[1].conceded
        return conceded + 0.0 if self.proved else max(conceded, self.lower)

    @property
    def gap(self) -> float:
        return self.upper - self.lower

    @property
    def finished(self) -> bool:
        return not self.methods

    @property
    def progress(self) -> float:
        return 1.0 if self.finished else min(max(self.step / MOST_STEPS, self.work / WORK), 0.99)


def aim(game: Game, lower: float, upper: float) -> float:
    """Return the gap at which to stop: six digits of the value, or of the range if that is less."""
    least = _least_size(lower, upper)
    size = min(game.spread, max(least, 0.01 * scale(0.0, game.spread)))
    return max(AIM * size, ROUNDING * least)


def is_closed(game: Game, lower: float, upper: float) -> bool:
    """Say whether a bracket gives the value to six digits, or to all that rounding leaves."""
    least = _least_size(lower, upper)
    return upper - lower <= max(CONVERGED * scale(least, game.spread), 2 * ROUNDING * least)


def is_rounding(game: Game, lower: float, upper: float) -> bool:
    """Say whether a closed bracket is as narrow as the last digits of the largest payoffs."""
    return is_closed(game, lower, upper) and upper - lower <= 4e-16 * game.spread


def _least_size(lower: float, upper: float) -> float:
    return max(lower, -upper, 0.0)
