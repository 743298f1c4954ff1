"""What `play` and `snapshots` return."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from .. import digits
from ..games.game import Game
from ..runs.exports import curve_rows
from ..runs.frames import Frame
from ..runs.spec import PlaySpec
from ..self_play import snapshot
from ..self_play.orbits import orbit_size
from ..solver.strategy import Strategy
from ..solver.words import describe
from .views import (
    PLAYERS,
    Columns,
    Facts,
    Shown,
    columns,
    game_facts,
    strategy_table,
    value_in_words,
)


@dataclass(eq=False, repr=False)
class Numbers(Shown):
    """Self-play after a round. Only the numbers are fields, so a list of these is a table."""

    round: int
    value_lower: float  # what x's average play secures against the whole of y's domain
    value_upper: float  # what y's average play concedes
    gap: float
    payoff: float  # the average so far
    regret_x: float  # realised, per round
    regret_y: float
    last_gap: float  # of the last strategies, as opposed to their averages
    proved: bool

    @classmethod
    def of(cls, state: snapshot.Snapshot, game: Game) -> Self:
        numbers = cls(**{part.name: getattr(state, part.name) for part in fields(cls)})
        numbers._hold(state, game)
        return numbers

    def _hold(self, state: snapshot.Snapshot, game: Game) -> None:
        self.x, self.y, self.game = state.x, state.y, game

    @property
    def strategies(self) -> Columns:
        """Return each player's average play: a row for each point that has weight."""
        return strategy_table(self.game, (self.x.mixture, self.y.mixture))

    def _value(self) -> str:
        return value_in_words(self.value_lower, self.value_upper, self.game.spread, self.proved)

    def _line(self) -> str:
        return f"at round {self.round:,}: value {self._value()}, gap {digits.at_most(self.gap)}"

    def _facts(self) -> Facts:
        facts = {"Rounds": f"{self.round:,}", "Value": self._value()}
        facts["Gap"] = digits.at_most(self.gap)
        for name, side, player in zip(PLAYERS, self.game.sides, (self.x, self.y), strict=True):
            facts[name] = describe(side.domain, Strategy.of(player.mixture))
        return game_facts(self.game) | facts


class Snapshot(Numbers):
    """Both players after a round, as `x` and `y`. `orbit` is the play since the last snapshot."""

    def _hold(self, state: snapshot.Snapshot, game: Game) -> None:
        super()._hold(state, game)
        self.orbit = state.orbit


class Run(Numbers):
    """Self-play at its last round, with its `curves`, its `strategies` and its `orbit`."""

    spec: PlaySpec
    frames: list[Frame]  # as the page draws them; only the first and the last have arrays
    traced: list[snapshot.Orbit]

    @property
    def curves(self) -> Columns:
        """Return the bracket, the gap, the regrets and their bounds at every frame."""
        table = columns(curve_rows([frame.numbers for frame in self.frames]))
        return {name: column for name, column in table.items() if name != "orbit"}

    @property
    def orbit(self) -> Columns:
        """Return a row for each of the first 1000 rounds, or for all after `trace=True`.

        A strategy is its mean on a line, and otherwise its shares or probabilities. The table is
        empty unless each player has an interval, or at most three shares or actions.
        """
        if not self.traced:
            return {}
        parts = {
            "": np.vstack([part.strategies for part in self.traced]),
            "average_": np.vstack([part.averages for part in self.traced]),
        }
        table: Columns = {"round": list(range(1, len(parts[""]) + 1))}
        for prefix, both in parts.items():
            split = np.hsplit(both, [orbit_size(self.game.domain_x)])
            for letter, side, places in zip("xy", self.game.sides, split, strict=True):
                if side.domain.actions is None and side.domain.coordinates == 1:
                    low, high = side.domain.extent[:, 0]
                    table[prefix + letter] = (low + (high - low) * places[:, 0]).tolist()
                    continue
                shares = np.vstack([places.T, 1 - places.sum(axis=1)]).tolist()
                table |= {f"{prefix}{letter}{n}": share for n, share in enumerate(shares, 1)}
        return table
