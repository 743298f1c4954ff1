"""The bracket on a game's value that a pair of mixtures gives."""

from dataclasses import dataclass

from ..games.game import Game
from ..types import Floats, Mixture
from .response import BestResponse, best_response

Pair = tuple[Mixture, Mixture]

# Each end may pass the best reply by this share of the gap, or failing that of the range.
SLACK, FINEST = 0.04, 1e-7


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


def bracket(
    game: Game,
    mixtures: Pair,
    *,
    work: float,
    replies: int = 1,
    starts: tuple[Floats | None, Floats | None] = (None, None),
    lower: float | None = None,
) -> Bracket:
    """Measure both mixtures, with `work` for each. `lower` is what some reply holds x's to."""
    (x, y), (side_x, side_y) = mixtures, game.sides
    if lower is None:
        heaviest = y.points[[y.weights.argmax()]]
        lower = float(x.weights @ game.payoff(x.points, heaviest)[:, 0])
    aim = {"tolerance": FINEST * game.spread, "share": SLACK, "work": work}
    of_x = best_response(side_x, y, starts=starts[0], base=lower, replies=replies, **aim)
    of_y = best_response(side_y, x, starts=starts[1], base=-of_x.values[0], replies=replies, **aim)
    return Bracket((of_x, of_y))
