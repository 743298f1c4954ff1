"""Two learners play a game against each other.

A run is cut into legs whose ends depend only on the play so far, and each has random numbers of its
own. So a run does not depend on where it was interrupted, and is a prefix of any longer one.
"""

from collections.abc import Iterator

import numpy as np

from ..games.game import Game
from ..learners.base import Learner
from ..learners.bounds import Bound
from ..proof.bracket import Bracket, Pair
from ..timeline import next_frame
from ..types import Arrays, Floats, Mixture, group, grouped
from .legs import Loops
from .measure import Measurer, Occasion
from .options import Options
from .orbits import has_orbit, orbit_places, orbit_size
from .refinement import REFINEMENT_ROUNDS, refined, worth_adding
from .seating import seat_players, with_mesh
from .snapshot import Orbit, Snapshot

# The last iterate's gap is measured in every frame if the strategies have few atoms between them.
FEW_ATOMS, NEGLIGIBLE = 64, 1e-13
MEASURED_ROUNDS = frozenset(step * 10**power for power in range(11) for step in (1, 2, 5))


class SelfPlay:
    def __init__(self, game: Game, learners: tuple[Learner, Learner], options: Options):
        options = with_mesh(options, game, learners)
        self.game, self.options = game, options
        self.x, self.y = self.players = seat_players(game, learners, options)
        self.t = 0
        self._earned = 0.0  # by x, in scaled rewards
        self._loops, self._measurer = Loops(self.x, self.y, options), Measurer(self.x, self.y)
        size = orbit_size(game.domain_x) + orbit_size(game.domain_y)
        # The rounds traced since the last frame, and the weighted sum of all traced so far.
        self._path, self._path_sum = np.zeros((0, 2, size)), np.zeros(size + 1)

    def bounds(self) -> list[Bound | None]:
        """With alternating updates y learns from x's next action, which no bound allows for."""
        simultaneous = self.options.updates == "simultaneous"
        return [player.bound() if simultaneous else None for player in self.players]

    def legs(self, rounds: int) -> Iterator[Snapshot | None]:
        """Play until `rounds`, pausing after each leg: with a snapshot if it ends on a frame."""
        while self.t < rounds:
            frame = min(next_frame(self.t), rounds)
            self.play_until(min(frame, self.t + self._loops.longest()))
            yield self._measure(final=self.t == rounds) if self.t == frame else None

    def play_until(self, last: int) -> None:
        """Play one leg."""
        leg = self._loops.play(self.t, last)
        if leg.path is not None:
            weights = np.arange(self.t + 1.0, last + 1)[:, None] ** self.x.power
            terms = np.hstack([weights * leg.path[:, 1], weights])
            sums = self._path_sum + terms.cumsum(axis=0)
            leg.path[:, 1] = sums[:, :-1] / sums[:, -1:]
            self._path, self._path_sum = np.concatenate([self._path, leg.path]), sums[-1]
        self.t, self._earned = last, self._earned + leg.earned

    def checkpoint(self) -> Arrays:
        state = {"t": np.array(self.t), "earned": np.array(self._earned)}
        state |= {"path": self._path, "path_sum": self._path_sum}
        return state | grouped("x.", self.x.checkpoint()) | grouped("y.", self.y.checkpoint())

    def restore(self, state: Arrays) -> None:
        self.t, self._earned = int(state["t"]), float(state["earned"])
        self._path, self._path_sum = state["path"], state["path_sum"]
        self.x.restore(group("x.", state))
        self.y.restore(group("y.", state))

    def _measure(self, final: bool) -> Snapshot:
        x, y, t, measurer = self.x, self.y, self.t, self._measurer
        refining = t in REFINEMENT_ROUNDS and not final and (x.refines or y.refines)
        reporting = Occasion.FINAL if final else Occasion.FRAME
        occasion = Occasion.REFINEMENT if refining else reporting
        mixtures, strategies = (x.mixture, y.mixture), (x.strategy, y.strategy)
        averages = (x.average, y.average) if x.power else mixtures
        if self._counts_tell_all():
            plain = measurer.play_so_far(mixtures, t, occasion)
        else:
            plain = measurer.other_pair(mixtures, t, occasion)
        bracket = measurer.other_pair(averages, t, occasion) if x.power else plain
        payoff = self.game.middle + (self.game.high - self.game.low) * self._earned / t
        snapshot = Snapshot(
            round=t,
            x=x.snapshot(t, plain.responses[0].points[0], mixtures[1]),
            y=y.snapshot(t, plain.responses[1].points[0], mixtures[0]),
            value_lower=bracket.lower,
            value_upper=bracket.upper,
            payoff=payoff,
            regret_x=plain.upper - payoff,
            regret_y=payoff - plain.lower,
            last_gap=self._last_gap(strategies, reporting),
            proved=self.game.proved,
            orbit=self._orbit(strategies, averages) if has_orbit(self.game) else None,
        )
        if refining:
            self._refine(bracket, averages, mixtures)
        for player in self.players:
            player.prepare(t)
        return snapshot

    def _last_gap(self, strategies: Pair, occasion: Occasion) -> float | None:
        """A proof costs in proportion to the atoms, so the negligible ones are set aside."""
        kept = [each.weights > NEGLIGIBLE for each in strategies]
        few = sum(map(np.count_nonzero, kept)) <= FEW_ATOMS
        if not (few or occasion is Occasion.FINAL or self.t in MEASURED_ROUNDS):
            return None
        x, y = (
            Mixture.of(each.points, each.weights * held)
            for each, held in zip(strategies, kept, strict=True)
        )
        # Play that was set aside could have moved either end by its share of the range.
        aside = sum(each.weights[each.weights <= NEGLIGIBLE].sum() for each in strategies)
        effort = Occasion.FRAME if few or occasion is Occasion.FINAL else Occasion.GLANCE
        gap = self._measurer.other_pair((x, y), self.t, effort).gap
        return max(gap, 0.0) + float(aside) * self.game.spread

    def _counts_tell_all(self) -> bool:
        """Say whether both play nodes, and each has summed its rewards against just that play."""
        on_nodes = all(each.sums_rewards and not each.learner.picks_point for each in self.players)
        return on_nodes and self.options.updates == "simultaneous"

    def _refine(self, bracket: Bracket, averages: Pair, mixtures: Pair) -> None:
        new = [player.seat.nodes[:0] for player in self.players]
        refining = [(own, player) for own, player in enumerate(self.players) if player.refines]
        for own, player in refining:
            seat, replies = player.seat, bracket.responses[own]
            leaders = seat.nodes if player.power else seat.nodes[[seat.total.argmax()]]
            new[own] = worth_adding(player.side, seat, leaders, averages[1 - own], replies)
        for own, player in refining:
            grown = refined(player.side, player.seat, new[own], new[1 - own])
            player.add_nodes(*grown, mixtures[1 - own], self.t)

    def _orbit(self, strategies: Pair, averages: Pair) -> Orbit:
        path, self._path = self._path, self._path[:0]
        if len(path):
            return Orbit(path[:, 0], path[:, 1])
        return Orbit(self._place(strategies), self._place(averages))

    def _place(self, mixtures: Pair) -> Floats:
        places = [
            mixture.weights @ orbit_places(side.domain, mixture.points)
            for side, mixture in zip(self.game.sides, mixtures, strict=True)
        ]
        return np.concatenate(places)[None]
