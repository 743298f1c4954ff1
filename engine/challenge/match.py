"""A person plays a game against a learner, one round at a time.

A match is its seed and its history, so any process can take the next round.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..games.game import Side
from ..inputs import InputError
from ..proof.bracket import FINEST
from ..proof.objective import Objective
from ..proof.response import BestResponse, best_response
from ..types import Arrays, Floats, Mixture
from .opponent import Opponent

# States are remembered every so many rounds, so a late move costs no more than an early one.
REMEMBERED_EVERY = 8
# For each player's proof after a move, which someone is waiting for.
MOVE_WORK = 3e7


@dataclass(frozen=True, slots=True, eq=False)
class History:
    """The t rounds so far. The person plays moves, and the learner replies."""

    moves: Floats  # (t, d)
    replies: Floats  # (t, e)
    payoffs: Floats  # (t,)
    regrets: Floats  # (t, 2) time averages after each round: the person's, then the learner's
    best_move: Floats  # (d,) against all the replies; empty before round 1
    best_reply: Floats  # (e,) against all the moves

    def __len__(self) -> int:
        return len(self.payoffs)


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """`side` is the person's. Whoever knows `seed` can foresee the learner."""

    side: Side
    rounds: int
    seed: int
    history: History
    learner: str = "entropy"

    @classmethod
    def begin(cls, side: Side, rounds: int, seed: int, learner: str = "entropy") -> "Match":
        moves, replies = (np.empty((0, each.domain.coordinates)) for each in (side, side.opponent))
        nothing = np.empty(0)
        history = History(moves, replies, nothing, np.empty((0, 2)), nothing, nothing)
        return cls(side, rounds, seed, history, Opponent(side.opponent, learner).learner.name)

    @property
    def finished(self) -> bool:
        return len(self.history) == self.rounds

    def opponent(self) -> Opponent:
        """Return the learner after all the moves so far."""
        return _replayed(self.side.opponent, self.learner, self.history.moves)

    def strategy(self) -> Floats:
        """Return the learner's masses on its mesh for the next round."""
        return self.opponent().masses

    def committed(self) -> Floats:
        """Return the learner's action in the next round. The person's move plays no part in it."""
        rng = np.random.default_rng([self.seed, len(self.history)])
        return self.opponent().draw(rng)

    def play(self, move: Floats) -> "Match":
        """Return the match after a round in which the person plays a point of their domain."""
        side, learner, past = self.side, self.side.opponent, self.history
        if self.finished:
            raise InputError("The match is over.")
        # Against every node, so that a refusal tells nothing about the one that was drawn.
        if not np.isfinite(learner.rewards(learner.domain.mesh().points, move[None])).all():
            raise InputError("The payoff is not defined at exactly that point. Pick one beside it.")
        reply = self.committed()
        moves, replies = np.vstack([past.moves, move]), np.vstack([past.replies, reply])
        payoffs = np.append(past.payoffs, side.sign * side.rewards(move[None], reply[None]))
        own, other = _hindsight(side, replies), _hindsight(learner, moves)
        earned = side.sign * payoffs.mean()
        regrets = np.vstack([past.regrets, [own.bound - earned, other.bound + earned]])
        history = History(moves, replies, payoffs, regrets, own.points[0], other.points[0])
        return replace(self, history=history)


def _replayed(side: Side, learner: str, moves: Floats) -> Opponent:
    opponent = Opponent(side, learner)
    if len(moves):
        opponent.restore(_state_after(side, learner, moves.tobytes()))
    return opponent


@lru_cache(maxsize=512)
def _state_after(side: Side, learner: str, played: bytes) -> Arrays:
    moves = np.frombuffer(played).reshape(-1, side.opponent.domain.coordinates)
    earlier = (len(moves) - 1) // REMEMBERED_EVERY * REMEMBERED_EVERY
    opponent = _replayed(side, learner, moves[:earlier])
    for move in moves[earlier:]:
        opponent.observe(_evenly(move[None]))
    return opponent.checkpoint()


def total_rewards(side: Side, opposing: Floats) -> Floats:
    """Return U_t on a player's mesh, in payoff units, after the opponent's actions (t, d)."""
    if not len(opposing):
        return np.zeros(len(side.domain.mesh()))
    return _total_rewards(side, opposing.tobytes())


@lru_cache(maxsize=1024)
def _total_rewards(side: Side, actions: bytes) -> Floats:
    opposing = np.frombuffer(actions).reshape(-1, side.opponent.domain.coordinates)
    earlier = (len(opposing) - 1) // REMEMBERED_EVERY * REMEMBERED_EVERY
    recent = opposing[earlier:]
    average = Objective(side, _evenly(recent))(side.domain.mesh().points)
    total = total_rewards(side, opposing[:earlier]) + len(recent) * average
    total.setflags(write=False)
    return total


def _evenly(points: Floats) -> Mixture:
    return Mixture.of(points, np.ones(len(points)))


def _hindsight(side: Side, opposing: Floats) -> BestResponse:
    tolerance = FINEST * side.game.spread
    return best_response(side, _evenly(opposing), tolerance=tolerance, work=MOVE_WORK, replies=1)
