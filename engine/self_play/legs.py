"""One leg of self-play: hand both players to the fastest loop that can play them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..learners.base import NearGibbs, compiled, pointer
from ..learners.checks import BadStrategyError
from ..learners.dual_averaging import entropy_step
from ..types import Floats, Integers
from . import blocks
from .options import Options
from .orbits import has_orbit, orbit_places
from .player import Player
from .pointwise import by_numpy, interpreter
from .remainder import GREATEST_RATE
from .rounds import (
    DRAWN,
    FEEDBACKS,
    NotFiniteError,
    PlayerArrays,
    Rules,
    compiled_rounds,
    play_rounds,
)
from .rows import NO_NODES, miss_chance
from .tables import (
    NO_REWARDS,
    Rewards,
    Tables,
    affordable,
    exact_table,
    most_rows_at_once,
    tables_for,
)
from .tape import NO_TAPE, Tape, new_tape

# Nodes times rounds in a leg, for the ways to play from fastest to slowest: some tens of
# milliseconds, which is how soon a run can yield to another.
LEG_IN_BLOCKS = 2**28
LEG_BY_ROUNDS = 2**24
LEG_OF_EXPECTATIONS = 2**28
# Additions in a leg, were each round to need two new rows of a table too costly to build whole.
LEG_OF_NEW_ROWS = 4e9
LEG_IN_PYTHON = 256
# Learners that are only near the Gibbs strategy play in blocks if this round's rate suits them.
TYPICAL_ROUND = 10_000
# A process that takes a run over has none of its rows, however seldom new ones are needed.
LEAST_MISS_CHANCE = 1 / 16
# NumPy's step between independent streams of PCG64: the golden ratio's share of its period.
JUMP = 210306068529402873165736369884012333109


@dataclass(frozen=True, slots=True, eq=False)
class Leg:
    earned: float  # by x, in scaled rewards
    path: Floats | None = None  # (rounds, 2, k): the places of the strategies, and of the actions


def _suits_blocks(player: Player, t: int) -> bool:
    """Say whether a player can be played in blocks from round t on, and gains by it."""
    if player.learner.exponential:
        return True
    return bool(player.learner.near_gibbs and player.kernel and player.schedule(t) <= GREATEST_RATE)


class Loops:
    def __init__(self, x: Player, y: Player, options: Options):
        self._players, self._options, game = (x, y), options, x.side.game
        self._rules = Rules(FEEDBACKS[options.feedback], options.updates == "alternating", x.power)
        self._traced = options.traced if has_orbit(game) else 0
        self._bits = np.random.PCG64(options.seed)
        self._rng, self._seeded = np.random.Generator(self._bits), self._bits.state
        learners = x.learner, y.learner
        self.in_blocks = (options.feedback, options.updates) == ("sampled", "simultaneous") and all(
            _suits_blocks(player, TYPICAL_ROUND) for player in self._players
        )
        self._exact = options.feedback == "bandit" or all(
            side.domain.actions is not None for side in game.sides
        )
        self._off_mesh = any(each.picks_point or each.needs_gradient for each in learners)
        tapes = [new_tape(side) if self._off_mesh else NO_TAPE for side in game.sides]
        self._tapes = [tape or NO_TAPE for tape in tapes]
        self._compiled = None not in (*tapes, x.kernel, y.kernel)
        # Loading the loops is no part of a run's computing time.
        if self.in_blocks:
            blocks.compiled_blocks()
        self._only_blocks = self.in_blocks and all(each.exponential for each in learners)
        if self._compiled and (self._traced or not self._only_blocks):
            compiled_rounds(), interpreter(self._off_mesh)

    def longest(self) -> int:
        """Return how many rounds the next leg may have."""
        if not (self._off_mesh or self._exact) and self._rows_at_once:
            x, y = self._players
            chance = max(miss_chance(y.counts, len(x.mesh)), miss_chance(x.counts, len(y.mesh)))
            return min(self._longest, int(self._rows_at_once / max(chance, LEAST_MISS_CHANCE)))
        return self._longest

    @cached_property
    def _rows_at_once(self) -> int | None:
        return most_rows_at_once(self._players[0].side.game, self._options.mesh)

    @cached_property
    def _longest(self) -> int:
        x, y = self._players
        game, size_x, size_y = x.side.game, len(x.mesh), len(y.mesh)
        nodes = max(size_x + size_y, 2000 if self._only_blocks else 200)
        leg = (LEG_IN_BLOCKS if self._only_blocks else LEG_BY_ROUNDS) // nodes
        if self._options.feedback == "expected" and not self._off_mesh:
            leg = min(leg, LEG_OF_EXPECTATIONS // (size_x * size_y))
        if self._off_mesh or not affordable(game, size_x * size_y):
            leg = min(leg, int(LEG_OF_NEW_ROWS / (max(game.entry_cost, 1) * nodes)))
        return max(1, leg if self._compiled else min(leg, LEG_IN_PYTHON))

    def play(self, first: int, last: int) -> Leg:
        suited = self.in_blocks and all(_suits_blocks(each, first) for each in self._players)
        try:
            if suited and first >= self._traced:
                return self._in_blocks(first, last)
            return self._by_fastest_rounds(first, last)
        except (BadStrategyError, ValueError):
            for player in self._players:
                player.check()
            raise

    def _by_fastest_rounds(self, first: int, last: int) -> Leg:
        saved = [player.checkpoint() for player in self._players if self._off_mesh]
        try:
            return self._by_rounds(first, last, self._compiled)
        except NotFiniteError:
            for player, state in zip(self._players, saved, strict=True):
                player.restore(state)
            return self._by_rounds(first, last, compiled=False)

    def _generator(self, first: int) -> np.random.Generator:
        """Return the seed's stream `jumped(first)`. A new generator costs more than a short leg."""
        self._bits.state = self._seeded
        self._bits.advance(first * JUMP)
        return self._rng

    def _tables(self) -> Tables:
        x, y = self._players
        tables = tables_for(x.side.game, self._options.mesh)
        tables.hold(x.seat.nodes, y.seat.nodes)
        return tables

    def _rewards(self, player: Player, by_rounds: bool, kept: Integers = NO_NODES) -> Rewards:
        """Fetch the rows that a player's next round reads, if it reads any."""
        opponent = self._players[1 - player.side.player]
        if by_rounds and (self._exact or opponent.learner.picks_point or not player.reads_rewards):
            return NO_REWARDS
        wanted: Integers = np.maximum(opponent.marks[DRAWN : DRAWN + 1], 0)
        if self._options.feedback == "expected":
            return self._tables().rewards(player.side.player, np.arange(len(opponent.counts)))
        return self._tables().rewards(player.side.player, wanted, not self.in_blocks, kept)

    def _in_blocks(self, first: int, last: int) -> Leg:
        x, y = (
            blocks.block_player(
                player.seat,
                NearGibbs(*map(float, player.learner.near_gibbs or ())),
                self._rewards(player, by_rounds=False),
                blocks.held_rates(player.schedule, first, last),
                player.counts,
                player.weighted,
                player.marks,
            )
            for player in self._players
        )
        t, rng = first, self._generator(first)
        # An exponential learner's own step may be plain Python, and writes what entropy's does.
        steps = [
            pointer(compiled(entropy_step) if player.learner.exponential else player.kernel)
            for player in self._players
        ]
        loop = blocks.compiled_blocks()
        while (t := loop(x, y, *steps, self._rules.power, first, t, last, rng)) < last:
            for player, block in zip(self._players, (x, y), strict=True):
                self._rewards(player, by_rounds=False, kept=block.nodes_met)
        return Leg(float(x.sums[blocks.EARNED]))

    def _arrays(self, player: Player, tape: Tape, first: int, last: int) -> PlayerArrays:
        seat, learner, rounds = player.seat, player.learner, last - first
        opponent = self._players[1 - player.side.player]
        rewards, traced = self._rewards(player, by_rounds=True), first < self._traced
        places = orbit_places(player.side.domain, seat.nodes).T if traced else np.zeros((0, 0))
        table = np.zeros((0, 0))
        if self._exact:
            table = exact_table(player.side, seat.nodes.tobytes(), opponent.seat.nodes.tobytes())
        return PlayerArrays(
            seat=seat,
            rewards=rewards,
            table=table,
            tape=tape,
            rates=player.rates(first, last),
            exploration=player.exploration(first, last),
            counts=player.counts,
            weighted=player.weighted,
            action=np.array(
                [seat.position if learner.picks_point else seat.nodes[player.marks[DRAWN]]]
            ),
            points=np.empty((rounds if learner.picks_point else 0, len(seat.position))),
            places=np.ascontiguousarray(places),
            path=np.empty((rounds if traced else 0, 2, len(places))),
            summed=np.zeros(len(rewards.loadings) or len(seat.nodes), np.float32),
            scalars=np.ones(2),
            marks=player.marks,
            picks_point=learner.picks_point,
            needs_gradient=learner.needs_gradient,
            needs_rewards=player.reads_rewards,
        )

    def _by_rounds(self, first: int, last: int, compiled: bool) -> Leg:
        players = self._players
        both = [self._arrays(*each, first, last) for each in zip(players, self._tapes, strict=True)]
        if compiled:
            loop, steps = compiled_rounds(), [pointer(player.kernel) for player in players]
            evaluators = [pointer(interpreter(self._off_mesh))] * 2
        else:
            loop, steps = play_rounds, [each.kernel or each.learner.step for each in players]
            evaluators = [by_numpy(player.side) for player in players]
        t, earned, rng = first, np.zeros(1), self._generator(first)
        while (
            t := loop(*both, *steps, *evaluators, self._rules, first, t, last, earned, rng)
        ) < last:
            for player in players:
                self._rewards(player, by_rounds=True)
        for player, arrays in zip(players, both, strict=True):
            player.record(arrays.points, first)
            if len(arrays.path) and len(arrays.points):
                arrays.path[:] = orbit_places(player.side.domain, arrays.points)[:, None]
        path = np.concatenate([arrays.path for arrays in both], axis=2)
        return Leg(float(earned[0]), path if len(path) else None)
