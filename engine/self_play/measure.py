"""How self-play measures a frame: best responses over the whole of both domains."""

from dataclasses import dataclass
from enum import Enum, auto

from ..proof.search import Effort, Peaks, best_responses
from ..types import Mixture
from .player import Player

Pair = tuple[Mixture, Mixture]


class Occasion(Enum):
    FRAME = auto()  # one of a hundred: it must be quick
    REFINEMENT = auto()  # its best responses become nodes
    FINAL = auto()  # the figure that a run reports


_EFFORTS = {
    Occasion.FRAME: Effort.FRAME,
    Occasion.REFINEMENT: Effort.REFINE,
    Occasion.FINAL: Effort.FINAL,
}


@dataclass(frozen=True, slots=True, eq=False)
class Bracket:
    """What a pair of mixtures guarantees."""

    lower: float  # what x's mixture secures against the whole of y's domain
    upper: float  # what y's concedes
    responses: tuple[Peaks, Peaks]  # of x and of y, each to the other's mixture

    @property
    def gap(self) -> float:
        return self.upper - self.lower


class Measurer:
    """Lives as long as a slice of a run. No result may depend on what it measured before."""

    def __init__(self, x: Player, y: Player):
        self._players = x, y

    def play_so_far(self, t: int, occasion: Occasion) -> Bracket:
        """Measure the players' `mixture`s, whose rewards on the nodes are already summed."""
        x, y = self._players
        return self._bracket((x.mixture, y.mixture), occasion, t)

    def other_pair(self, mixtures: Pair, occasion: Occasion) -> Bracket:
        """Measure any mixtures, on the nodes or off them, such as the last strategies."""
        return self._bracket(mixtures, occasion, None)

    def _bracket(self, mixtures: Pair, occasion: Occasion, t: int | None) -> Bracket:
        of_x, of_y = (
            best_responses(
                player.side,
                opposing,
                player.mesh,
                player.added,
                None if t is None else player.seat.total / t,
                _EFFORTS[occasion],
            )
            for player, opposing in zip(self._players, mixtures[::-1], strict=True)
        )
        return Bracket(-float(of_y.values[0]), float(of_x.values[0]), (of_x, of_y))
