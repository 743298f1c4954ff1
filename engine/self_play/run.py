"""Two learners play a game against each other.

A run is cut into legs whose ends depend on the round alone, and each leg has random numbers of its
own. So a run does not depend on where it was interrupted, and is a prefix of any longer one.
"""

from collections.abc import Iterator

import numpy as np

from ..games.game import Game
from ..learners.base import Learner
from ..timeline import next_frame
from ..types import Arrays, group, grouped
from .measure import Measurer, Occasion
from .player import Player
from .refinement import REFINEMENT_ROUNDS
from .rounds import DRAWN, EARNED, compiled_play, pointer
from .snapshot import Snapshot
from .tables import affordable, tables_for

# Nodes times rounds in a leg, for the ways to play from fastest to slowest: some tens of
# milliseconds, which is how soon a run can yield to another.
LEG_IN_BLOCKS = 2**28
LEG_BY_ROUNDS = 2**23
LEG_OF_EXPECTATIONS = 2**28
# Additions in a leg, were each round to need two new rows of a table too costly to build whole.
LEG_OF_NEW_ROWS = 4e9


class SelfPlay:
    def __init__(
        self,
        game: Game,
        learners: tuple[Learner, Learner],
        rates: tuple[str, str] = ("default", "default"),
        *,
        seed: int = 0,
        expected: bool = False,
        mesh: int | None = None,
    ):
        self.game, self.seed, self.expected, self.mesh = game, seed, expected, mesh
        self.x, self.y = (
            Player(side, learner, rate, mesh, expected)
            for side, learner, rate in zip(game.sides, learners, rates, strict=True)
        )
        self.t = 0
        self._measurer = Measurer(self.x, self.y)
        self._earned = 0.0  # by x, in scaled rewards
        self._steps = [pointer(learner.step) for learner in learners]
        self._play = compiled_play()
        size_x, size_y = len(self.x.mesh), len(self.y.mesh)
        if expected:
            self._leg = max(1, LEG_OF_EXPECTATIONS // (size_x * size_y))
        else:
            in_blocks = all(learner.exponential for learner in learners)
            self._leg = (LEG_IN_BLOCKS if in_blocks else LEG_BY_ROUNDS) // max(
                size_x + size_y, 2000
            )
        if not affordable(game, size_x * size_y):
            round_cost = game.entry_cost * (size_x + size_y)
            self._leg = min(self._leg, max(1, int(LEG_OF_NEW_ROWS / round_cost)))

    def legs(self, rounds: int) -> Iterator[Snapshot | None]:
        """Play until `rounds`, pausing after each leg: with a snapshot if it ends on a frame."""
        while self.t < rounds:
            frame = min(next_frame(self.t), rounds)
            self._play_until(min(frame, self.t + self._leg))
            yield self._measure(final=self.t == rounds) if self.t == frame else None

    def checkpoint(self) -> Arrays:
        state = {"t": np.array(self.t), "earned": np.array(self._earned)}
        return state | grouped("x.", self.x.checkpoint()) | grouped("y.", self.y.checkpoint())

    def restore(self, state: Arrays) -> None:
        self.t, self._earned = int(state["t"]), float(state["earned"])
        self.x.restore(group("x.", state))
        self.y.restore(group("y.", state))

    def _play_until(self, last: int) -> None:
        x, y, first = self.x, self.y, self.t
        tables = tables_for(self.game, self.mesh)
        tables.hold(x.seat.nodes, y.seat.nodes)
        players = (
            x.arrays(tables, y, x.rates(first, last)),
            y.arrays(tables, x, y.rates(first, last)),
        )
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=[first]))
        while True:
            self.t = self._play(*players, *self._steps, first, self.t, last, self.expected, rng)
            x.actions, y.actions = (player.marks[: DRAWN + 1] for player in players)
            if self.t == last:
                break
            x.rows(tables, y)
            y.rows(tables, x)
        self._earned += players[0].sums[EARNED]

    def _measure(self, final: bool) -> Snapshot:
        x, y, t = self.x, self.y, self.t
        refining = t in REFINEMENT_ROUNDS and not final
        occasion = Occasion.FINAL if final else Occasion.REFINEMENT if refining else Occasion.FRAME
        mixture_x, mixture_y = x.mixture, y.mixture
        bracket = self._measurer.play_so_far(t, occasion)
        peaks_x, peaks_y = bracket.responses
        snapshot = Snapshot(
            round=t,
            x=x.snapshot(t, peaks_x.points[0]),
            y=y.snapshot(t, peaks_y.points[0]),
            value_lower=bracket.lower,
            value_upper=bracket.upper,
            payoff=self.game.middle + (self.game.high - self.game.low) * float(self._earned) / t,
        )
        if refining:
            x.refine(mixture_y, t, peaks_x)
            y.refine(mixture_x, t, peaks_y)
        return snapshot
