"""What a stated strategy secures, the best reply to it, and how far that is from the value."""

from dataclasses import dataclass, field

import numpy as np

from ..digits import scale
from ..games.game import Game, Side
from ..proof.response import best_response
from ..solver.solution import aim
from ..solver.strategy import is_finite
from ..solver.tables import conceded, entry_work
from ..solver.words import place
from ..types import Floats, Mixture
from .stated import StatedStrategy

# Points that stand for spread play, and how many times as many estimate what that changes.
POINTS, POINTS_AT_JUMPS, FINER = 2000, 5000, 8
POINTS_WORK, PROOF_WORK = 2e6, 3e9
REPLIES_COMPARED = 32
# Of the payoff's range: the proof need not be much closer than the points are to the density.
SPREAD_TOLERANCE_AT_JUMPS = 2e-5


@dataclass(frozen=True, slots=True, eq=False)
class Guarantee:
    """A player's `mixture` gets the payoff `bound` or better, and `attained` against `best_reply`.

    For player 1 that is at least `bound`, and for player 2 at most. If the strategy was `spread`,
    the mixture's points only stand for it, and `attained` is an estimate within about `error`.
    """

    words: str
    bound: float
    best_reply: Floats
    best_reply_words: str
    attained: float
    spread: bool
    error: float
    notes: tuple[str, ...]
    mixture: Mixture = field(repr=False)


@dataclass(frozen=True, slots=True, eq=False)
class Score:
    """Each stated strategy's guarantee. The game's value lies between the two ends of `value`."""

    x: Guarantee | None
    y: Guarantee | None
    value: tuple[float, float]
    proved: bool

    @property
    def value_lower(self) -> float | None:
        return self.x.bound if self.x else None

    @property
    def value_upper(self) -> float | None:
        return self.y.bound if self.y else None

    @property
    def gap(self) -> float | None:
        return self.y.bound - self.x.bound if self.x and self.y else None

    @property
    def shortfall_x(self) -> tuple[float, float] | None:
        """Return the least and the most by which x secures less than the value."""
        return (
            shortfall(0, self.x.bound, self.x.attained + self.x.error, self.value)
            if self.x
            else None
        )

    @property
    def shortfall_y(self) -> tuple[float, float] | None:
        """Return the least and the most by which y concedes more than the value."""
        return (
            shortfall(1, self.y.bound, self.y.attained - self.y.error, self.value)
            if self.y
            else None
        )


def shortfall(
    player: int, bound: float, attained: float, value: tuple[float, float]
) -> tuple[float, float]:
    lower, upper = value
    least, most = (attained - upper, bound - lower) if player else (lower - attained, upper - bound)
    return max(least, 0.0), max(most, 0.0)


def guarantee(side: Side, strategy: StatedStrategy) -> Guarantee:
    """Prove what a player's strategy concedes to every action of the other."""
    game = side.game
    count = min(POINTS_AT_JUMPS if game.can_jump else POINTS, int(POINTS_WORK / entry_work(game)))
    mixture, nodes = strategy.mixture(count, game.can_jump), side.opponent.domain.mesh(65).points
    rough = conceded(side, mixture, nodes)
    tolerance = aim(game, rough, rough) / 8
    if strategy.densities and game.can_jump:
        tolerance = max(tolerance, SPREAD_TOLERANCE_AT_JUMPS * scale(rough, game.spread))
    reply = best_response(side.opponent, mixture, tolerance=tolerance, work=PROOF_WORK)
    bound, attained, error, notes = reply.bound, float(reply.values[0]), 0.0, strategy.notes
    if strategy.densities:
        finer = conceded(
            side, strategy.mixture(FINER * count, game.can_jump), reply.points[:REPLIES_COMPARED]
        )
        error = abs(finer - attained) / 2
        bound, attained = max(bound, finer + error), finer
        notes += (
            f"{'Proved' if game.proved else 'Found'} for {len(mixture.weights):,} weighted points "
            "that approximate this strategy. For the strategy itself the bound is an estimate, "
            f"checked with {FINER} times as many points.",
        )
    return Guarantee(
        words=strategy.words,
        bound=0.0 - side.sign * bound,
        best_reply=reply.points[0],
        best_reply_words=_reply_words(side, mixture, reply.points[0], bool(strategy.densities)),
        attained=0.0 - side.sign * attained,
        spread=bool(strategy.densities),
        error=error,
        notes=notes,
        mixture=mixture,
    )


def _reply_words(side: Side, mixture: Mixture, reply: Floats, spread: bool) -> str:
    """Beside a jump, the place that a reply rounds to may earn something else altogether."""
    letter, domain = "yx"[side.player], side.opponent.domain
    written = place(domain, reply)
    if is_finite(domain) or spread or not side.game.can_jump:
        return f"{letter} = {written}"
    rounded = domain.project(np.array([written.strip("()").split(",")], dtype=float))
    exact, rough = (conceded(side, mixture, point) for point in (reply[None], rounded))
    if exact - rough <= 1e-3 * scale(exact, side.game.spread):
        return f"{letter} = {written}"
    way = "beside" if len(reply) > 1 else "below" if reply[0] < rounded[0, 0] else "above"
    return f"{letter} just {way} {written}"


def scored(
    game: Game, x: Guarantee | None, y: Guarantee | None, lower: float, upper: float
) -> Score:
    """Hold the guarantees against the solver's bracket, which they may narrow."""
    value = max(lower, x.bound) if x else lower, min(upper, y.bound) if y else upper
    return Score(x, y, value, game.proved)
