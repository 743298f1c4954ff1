"""How self-play measures a frame: best responses over the whole of both domains."""

from enum import Enum, auto

from ..proof.bracket import SLACK, Bracket, Lead, Pair, bracket
from .player import Player
from .refinement import ADDED_AT_ONCE

# The work for each player's proof. Every frame aims at the same tightness, so the last differs
# from the same round of a longer run only where that frame ran out of work. A smaller gap takes
# more to prove, so later frames get more.
LEAST_WORK, WORK_PER_ROUND, MOST_WORK, FINAL_WORK = 1.5e7, 1.5e3, 1.5e8, 5e9
GLANCE_SLACK, GLANCE_WORK = 0.2, 0.1


class Occasion(Enum):
    FRAME = auto()  # one of a hundred: it must be quick
    REFINEMENT = auto()  # its best responses become nodes
    GLANCE = auto()  # for the last iterate's curve, which is read to a factor at best
    FINAL = auto()  # the figure that a run reports


_REPLIES = {Occasion.REFINEMENT: 4 * ADDED_AT_ONCE, Occasion.FINAL: 1}


class Measurer:
    """Lives as long as a slice of a run. No result may depend on what it measured before."""

    def __init__(self, x: Player, y: Player):
        self._players = x, y

    def play_so_far(self, mixtures: Pair, t: int, occasion: Occasion) -> Bracket:
        """Measure the players' `mixture`s, whose rewards on the nodes are already summed."""
        x, y = self._players
        return self._measure(mixtures, t, occasion, (_lead(x, t), _lead(y, t)))

    def other_pair(self, mixtures: Pair, t: int, occasion: Occasion) -> Bracket:
        """Measure any mixtures, on the nodes or off them, such as the last strategies."""
        return self._measure(mixtures, t, occasion, None)

    def _measure(
        self, mixtures: Pair, t: int, occasion: Occasion, leads: tuple[Lead, Lead] | None
    ) -> Bracket:
        x, y = self._players
        glancing = occasion is Occasion.GLANCE
        work = min(LEAST_WORK + WORK_PER_ROUND * t, MOST_WORK) * (GLANCE_WORK if glancing else 1)
        return bracket(
            x.side.game,
            mixtures,
            work=FINAL_WORK if occasion is Occasion.FINAL else work,
            replies=_REPLIES.get(occasion, 0),
            slack=GLANCE_SLACK if glancing else SLACK,
            leads=leads,
            meshes=(x.mesh, y.mesh),
        )


def _lead(player: Player, t: int) -> Lead:
    side, seat, leader = player.side, player.seat, player.seat.total.argmax()
    reward = side.sign * side.game.middle + side.game.spread * seat.total[leader] / t
    return Lead(seat.nodes[leader, None], reward)
