"""How self-play measures a frame: best responses over the whole of both domains."""

from enum import Enum, auto

from ..proof.bracket import Bracket, Pair, bracket
from .player import Player
from .refinement import ADDED_AT_ONCE

# The work for each player's proof. Every frame aims at the same tightness, so the last differs
# from the same round of a longer run only where that frame ran out of work.
FRAME_WORK, FINAL_WORK = 1.2e7, 4e9


class Occasion(Enum):
    FRAME = auto()  # one of a hundred: it must be quick
    REFINEMENT = auto()  # its best responses become nodes
    FINAL = auto()  # the figure that a run reports


class Measurer:
    """Lives as long as a slice of a run. No result may depend on what it measured before."""

    def __init__(self, x: Player, y: Player):
        self._players, self._game = (x, y), x.side.game

    def play_so_far(self, t: int, occasion: Occasion) -> Bracket:
        """Measure the players' `mixture`s, whose rewards on the nodes are already summed."""
        x, y = self._players
        leaders = [player.seat.total.argmax() for player in (x, y)]
        reach = self._game.spread / t
        return bracket(
            self._game,
            (x.mixture, y.mixture),
            starts=(x.seat.nodes[leaders[:1]], y.seat.nodes[leaders[1:]]),
            lower=self._game.middle - reach * y.seat.total[leaders[1]],
            **self._effort(occasion),
        )

    def other_pair(self, mixtures: Pair, occasion: Occasion) -> Bracket:
        """Measure any mixtures, on the nodes or off them, such as the last strategies."""
        return bracket(self._game, mixtures, **self._effort(occasion))

    def _effort(self, occasion: Occasion) -> dict:
        return {
            "work": FINAL_WORK if occasion is Occasion.FINAL else FRAME_WORK,
            "replies": 4 * ADDED_AT_ONCE if occasion is Occasion.REFINEMENT else 1,
        }
