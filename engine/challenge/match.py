"""People play a game round by round: one against a learner, or a class against it or in pairs.

A match is its terms, its seed and its history, so any process can take the next round.
"""

import hashlib
import hmac
import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..inputs import InputError
from ..types import Arrays, Floats
from .opponent import Opponent
from .plays import LEARNER, Plays, actions, evenly, play_type
from .scoring import Tally, own_regrets, payoffs, tally
from .terms import Terms

# Learners are kept as they were last seen, so that a late round costs no more than an early one.
MOST_REMEMBERED = 300
_remembered: OrderedDict[tuple[str, int], tuple[bytes, Arrays]] = OrderedDict()
_remembering = threading.Lock()

# The actions that the learners on x and on y have committed to. One that never plays has none.
Sealed = list[list[float]]


class Move(NamedTuple):
    player: int
    point: Floats


@dataclass(frozen=True, slots=True)
class Round:
    """A round that has been played, with the tallies of x's and of y's people up to it."""

    sealed: Sealed
    tallies: tuple[Tally | None, Tally | None]

    @property
    def bracket(self) -> tuple[float, float]:
        """Return what x's play secures and what y's concedes. The value lies between them."""
        x, y = self.tallies
        if x and y:
            return x.secures, y.secures
        if x:
            return x.secures, x.hindsight
        assert y
        return y.hindsight, y.secures


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """`sealed` is for the next round. Whoever knows `seed` can foresee the learner."""

    terms: Terms
    seed: str
    plays: Plays
    rounds: tuple[Round, ...]
    sealed: Sealed

    @classmethod
    def begin(cls, terms: Terms, seed: str) -> "Match":
        return cls(terms, seed, np.empty(0, play_type(terms.built)), (), [])._committed()

    @property
    def finished(self) -> bool:
        return len(self.rounds) >= self.terms.rounds

    def random(self, purpose: str) -> np.random.Generator:
        """Return the random numbers for one purpose in the next round."""
        return np.random.default_rng(int(self._secret(purpose, len(self.rounds) + 1), 16))

    def _secret(self, purpose: str, number: int) -> str:
        return hmac.digest(self.seed.encode(), f"{purpose} {number}".encode(), "sha256").hex()[:32]

    def note(self, number: int, player: int) -> str:
        """Return the text that holds a learner's action. Its salt keeps the action from a guess."""
        sealed = self.rounds[number - 1].sealed if number <= len(self.rounds) else self.sealed
        salt = self._secret(f"salt {player}", number)
        return f"round {number} action {sealed[player]} salt {salt}"

    def seal(self, number: int, player: int) -> str:
        return hashlib.sha256(self.note(number, player).encode()).hexdigest()

    def opponent(self, player: int) -> Opponent:
        """Return the learner that is x (0) or y (1), after all that the people opposite played."""
        learner = Opponent(self.terms.built.sides[player], self.terms.learner)
        opposing = self.plays[self.plays["player"] != player]
        rounds, moves = opposing["round"], actions(opposing, 1 - player)
        numbers, key = np.unique(rounds), (self.seed, player)

        def history(t: int) -> bytes:
            seen = moves[rounds <= numbers[:t].max(initial=0)]
            return hashlib.sha256(self.terms.learner.encode() + seen.tobytes()).digest()

        # A round that was scored here may have lost to another process's, so the moves must agree.
        if (kept := _remembered.get(key)) and kept[0] == history(int(kept[1]["t"])):
            learner.restore(kept[1])
        for number in numbers[learner.t :]:
            learner.observe(evenly(moves[rounds == number]))
        if learner.t:
            with _remembering:
                _remembered.pop(key, None)
                _remembered[key] = history(learner.t), learner.checkpoint()
                if len(_remembered) > MOST_REMEMBERED:
                    _remembered.popitem(last=False)
        return learner

    def _committed(self) -> "Match":
        sealed: Sealed = [[], []]
        for player in (1 - person for person in self.terms.players):
            sealed[player] = self.opponent(player).draw(self.random(f"draw {player}")).tolist()
        return replace(self, sealed=sealed)

    def check(self, move: Move) -> None:
        """Refuse a move that cannot be scored."""
        side = self.terms.built.sides[move.player]
        # Against every node, so that a refusal tells nothing about the one that was drawn.
        replies = np.vstack([side.opponent.mesh().points, self.sealed[1 - move.player]])
        if not np.isfinite(side.rewards(move.point[None], replies)).all():
            raise InputError("The payoff is not defined at exactly that point. Pick one beside it.")

    def play(self, moves: Mapping[int, Move]) -> "Match":
        """Return the match after a round of moves that passed `check`, by people's numbers."""
        if self.finished:
            raise InputError("The match is over.")
        game, people, partners = self.terms.built, sorted(moves), self._partners(moves)
        new = np.zeros(len(people), self.plays.dtype)
        new["round"], new["person"] = len(self.rounds) + 1, people
        new["player"] = [moves[person].player for person in people]
        new["partner"] = [partners.get(person, LEARNER) for person in people]
        for player, letter in enumerate("xy"):
            movers = np.where(new["player"] == player, new["person"], new["partner"]).tolist()
            new[letter] = [moves[who].point if who else self.sealed[player] for who in movers]
        new["payoff"] = payoffs(game, actions(new, 0), actions(new, 1))
        plays = np.concatenate([self.plays, new])
        latest = plays[len(self.plays) :]
        latest["regret"], latest["attained"] = own_regrets(game, plays, people).T
        sealed = [*(past.sealed for past in self.rounds), self.sealed]
        x, y = (
            tally(side, plays, np.array([each[1 - side.player] for each in sealed]))
            for side in game.sides
        )
        played = (*self.rounds, Round(self.sealed, (x, y)))
        return replace(self, plays=plays, rounds=played)._committed()

    def _partners(self, moves: Mapping[int, Move]) -> dict[int, int]:
        """Pair the two sides at random. Those left out of the result meet the learner."""
        rng = self.random("pairs")
        xs, ys = (
            rng.permutation([who for who in sorted(moves) if moves[who].player == player]).tolist()
            for player in (0, 1)
        )
        count = min(len(xs), len(ys))
        points = (np.array([moves[who].point for who in side[:count]]) for side in (xs, ys))
        defined = np.isfinite(payoffs(self.terms.built, *points))
        pairs = {x: y for x, y, scored in zip(xs, ys, defined, strict=False) if scored}
        return pairs | {y: x for x, y in pairs.items()}
