"""What the library's calls return. Each pickles, and its tables are dictionaries of lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from .. import digits
from ..domains.points import Points
from ..games.game import Game
from ..runs.exports import curve_rows
from ..runs.frames import Frame
from ..runs.spec import PlaySpec
from ..scoring import score
from ..self_play import snapshot
from ..self_play.orbits import orbit_size
from ..solver import solution
from ..solver.strategy import Strategy
from ..solver.words import describe
from ..sweeps import sweep
from ..sweeps.bands import over_seeds
from ..types import Mixture
from .views import Columns, Facts, Shown, at_most, columns, value_in_words

PLAYERS = {"x": "Player 1 (x)", "y": "Player 2 (y)"}


def _about(game: Game) -> Facts:
    assert game.file is not None
    values = (f", {name} = {value:g}" for name, value in game.file.parameters.items())
    return {"Game": game.file.title, "Payoff": game.file.summary + "".join(values)}


def _strategies(game: Game, mixtures: tuple[Mixture | None, Mixture | None]) -> Columns:
    rows: list[dict[str, Any]] = []
    for side, mixture in zip(game.sides, mixtures, strict=True):
        if mixture is None:
            continue
        for point, weight in zip(mixture.points, mixture.weights.tolist(), strict=True):
            row = {"player": "xy"[side.player], "weight": weight}
            row |= {f"s{index}": value for index, value in enumerate(point.tolist(), 1)}
            if isinstance(side.domain, Points) and side.domain.labels:
                row["action"] = side.domain.names[int(side.domain.index(point))]
            rows.append(row)
    return columns(rows)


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
        return _strategies(self.game, (self.x.mixture, self.y.mixture))

    def _value(self) -> str:
        return value_in_words(self.value_lower, self.value_upper, self.game.spread, self.proved)

    def _line(self) -> str:
        return f"at round {self.round:,}: value {self._value()}, gap {at_most(self.gap)}"

    def _facts(self) -> Facts:
        facts = _about(self.game) | {"Rounds": f"{self.round:,}", "Value": self._value()}
        return (
            facts
            | {"Gap": at_most(self.gap)}
            | {
                name: describe(side.domain, Strategy.of(player.mixture))
                for name, side, player in zip(
                    PLAYERS.values(), self.game.sides, (self.x, self.y), strict=True
                )
            }
        )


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


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Shown, solution.Solution):
    """The solver's bracket, `lower` to `upper`, and the mixtures `x` and `y` that give it."""

    game: Game = field(kw_only=True)

    @property
    def value_lower(self) -> float:
        return self.lower

    @property
    def value_upper(self) -> float:
        return self.upper

    @property
    def strategies(self) -> Columns:
        """Return a row for each point of each player's mixture."""
        return _strategies(self.game, (self.x, self.y))

    def _value(self) -> str:
        return value_in_words(self.lower, self.upper, self.game.spread, self.proved)

    def _line(self) -> str:
        ending = "converged" if self.converged else "not converged"
        return f"with value {self._value()}, gap {at_most(self.gap)}, {ending}"

    def _facts(self) -> Facts:
        ending = "" if self.converged else ", with the bracket still open"
        facts = _about(self.game) | {"Value": self._value(), "Gap": at_most(self.gap) + ending}
        players = zip(PLAYERS.values(), self.game.sides, self.players, strict=True)
        return facts | {name: describe(side.domain, one.strategy) for name, side, one in players}


@dataclass(frozen=True, eq=False, repr=False)
class Score(Shown, score.Score):
    """What each stated strategy guarantees, as `x` and `y`, and the game's `value` as a bracket."""

    game: Game

    @property
    def strategies(self) -> Columns:
        """Return a row for each point that the bounds are proved for."""
        x, y = (own.mixture if own else None for own in (self.x, self.y))
        return _strategies(self.game, (x, y))

    @property
    def table(self) -> Columns:
        """Return a row for each stated strategy."""
        stated = (("x", self.x, self.shortfall_x), ("y", self.y, self.shortfall_y))
        return columns(
            [
                {"player": player, "strategy": own.words, "bound": own.bound}
                | {"best_reply": own.best_reply_words, "attained": own.attained}
                | {"shortfall_least": shortfall[0], "shortfall_most": shortfall[1]}
                for player, own, shortfall in stated
                if own and shortfall
            ]
        )

    def _line(self) -> str:
        stated = ((self.x, "x secures", digits.DOWN), (self.y, "y concedes", digits.UP))
        parts = [
            f"{verb} {digits.figure(own.bound, 6, 0, way)}" for own, verb, way in stated if own
        ]
        return f"where {' and '.join(parts)}; value {self._facts()['Value']}"

    def _facts(self) -> Facts:
        return _about(self.game) | {
            "Value": value_in_words(*self.value, self.game.spread, self.proved)
        }

    def _listed(self) -> Columns:
        return self.table


class Comparison(Shown, dict[str, Any]):
    """What `regretlab compare --json` prints, as a dictionary, with its `table` and `curves`."""

    frames: list[Frame]

    @property
    def table(self) -> Columns:
        """Return a row for each learner, at the last round."""
        return _learner_rows(self.frames[-1:])

    @property
    def curves(self) -> Columns:
        """Return a row for each frame and learner."""
        return _learner_rows(self.frames)

    def _line(self) -> str:
        regrets = ((name, digits.figure(own["regret"])) for name, own in self["learners"].items())
        listed = ", ".join(" ".join(pair) for pair in regrets)
        return f"at round {self['rounds']:,}, regret per round: {listed}"

    def _facts(self) -> Facts:
        title = self.frames[0].numbers["about"]["title"]
        return {"Rewards": title, **{k.title(): f"{self[k]:,}" for k in ("rounds", "repetitions")}}

    def _listed(self) -> Columns:
        return {name: self.table[name] for name in ("learner", "regret", "bound", "slope")}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


def _learner_rows(frames: list[Frame]) -> Columns:
    return columns(curve_rows([frame.numbers for frame in frames]))


class Sweep(Shown, sweep.Sweep):
    """Every run of a sweep: `rows` or `table`, and for self-play `curves` and `slopes`."""

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    @property
    def table(self) -> Columns:
        """Return `rows` as a list for each column."""
        return columns(self.rows)

    @property
    def curves(self) -> Columns:
        """Return the gaps and the regrets of each run, at every frame."""
        return columns(self.curve_rows())

    @property
    def slopes(self) -> Columns:
        """Return a row for each curve: the last gap's quantiles over the seeds, and its slope."""
        return columns(
            [
                band.settings
                | {"seeds": len(band.points), "gap": float(band.median[-1])}
                | {"gap_10": float(band.low[-1]), "gap_90": float(band.high[-1])}
                | {"slope": band.slope}
                for band in over_seeds(self.spec, self.done)
            ]
        )

    def _line(self) -> str:
        return f"of {self.spec.summary}: {self._facts()['Runs']}"

    def _facts(self) -> Facts:
        runs = f"{len(self.done):,} of {self.spec.size:,} done"
        if self.failed:
            runs += f", {len(self.failed):,} failed ({str(self.failed[0].error)[:100]})"
        return {"Game": self.spec.game.title, "Varied": self.spec.summary, "Runs": runs}

    def _listed(self) -> Columns:
        table = self.table
        for name, way in (("value_lower", digits.DOWN), ("value_upper", digits.UP)):
            table[name] = [one and digits.figure(one, 7, 0, way) for one in table.get(name, ())]
        return {name: cells for name, cells in table.items() if name != "error" or self.failed}
