"""What is known of a player's best replies to a mixture."""

from dataclasses import dataclass

from ..types import Floats


@dataclass(frozen=True, slots=True, eq=False)
class BestResponse:
    """Distinct good replies (p, d), best first, and their mean rewards in the payoff's units.

    No action earns more than `bound`, if the game is `proved`.
    """

    points: Floats
    values: Floats
    bound: float
    work: float  # spent, in units of about a nanosecond
