"""The reference solver, and scores of strategies that someone brings."""

from copy import deepcopy
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from .. import digits
from ..games.build import build_game, built_from
from ..games.game import Game
from ..inputs import InputError
from ..progress import progress_bar
from ..scoring import score as scoring
from ..scoring.reading import file_or_text, read_strategy
from ..scoring.score import guarantee, scored
from ..solver import solution, solver
from ..solver.words import describe
from .arguments import GameLike, argument, entry, game_file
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

# Every score of a game needs its value, which can take far longer to find than the score.
_solutions: WeakKeyDictionary[Game, solution.Solution] = WeakKeyDictionary()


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
        return strategy_table(self.game, (self.x, self.y))

    def _value(self) -> str:
        return value_in_words(self.lower, self.upper, self.game.spread, self.proved)

    def _line(self) -> str:
        ending = "converged" if self.converged else "not converged"
        return f"with value {self._value()}, gap {digits.at_most(self.gap)}, {ending}"

    def _facts(self) -> Facts:
        ending = "" if self.converged else ", with the bracket still open"
        facts = game_facts(self.game) | {
            "Value": self._value(),
            "Gap": digits.at_most(self.gap) + ending,
        }
        players = zip(PLAYERS, self.game.sides, self.players, strict=True)
        return facts | {name: describe(side.domain, one.strategy) for name, side, one in players}


@dataclass(frozen=True, eq=False, repr=False)
class Score(Shown, scoring.Score):
    """What each stated strategy guarantees, as `x` and `y`, and the game's `value` as a bracket."""

    game: Game

    @property
    def strategies(self) -> Columns:
        """Return a row for each point that the bounds are proved for."""
        x, y = (own.mixture if own else None for own in (self.x, self.y))
        return strategy_table(self.game, (x, y))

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
        return game_facts(self.game) | {
            "Value": value_in_words(*self.value, self.game.spread, self.proved)
        }

    def _listed(self) -> Columns:
        return self.table


@entry
def solve(game: GameLike, *, progress: bool | None = None, **parameters: float) -> Solution:
    """Return a bracket on a game's value, and an equilibrium. Keywords set its parameters.

    >>> solve([[3, -1], [-1, 1]]).x.weights.round(4).tolist()
    [0.3333, 0.6667]
    """
    file = game_file(game, parameters)
    return Solution(**_parts(_solved(build_game(file), progress)), game=built_from(file))


@entry
def score(
    game: GameLike,
    x: Any = None,
    y: Any = None,
    *,
    progress: bool | None = None,
    **parameters: float,
) -> Score:
    """Prove what each given strategy secures, and find the best reply to it.

    A strategy is text or a file as on the command line, a point, a dictionary from points to
    weights, a mixture such as `solve(game).x`, or a function that gives a density on an interval.
    Keywords set the game's parameters.

    >>> round(score("squared-distance", x={0: 0.25, 1: 0.75}).value_lower, 6)
    0.1875
    """
    if x is None and y is None:
        raise InputError("Give a strategy to check: x, y or both.")
    file = game_file(game, parameters)
    built, found = build_game(file), []
    for side, player, stated in zip(built.sides, "xy", (x, y), strict=True):
        with argument(player):
            text = file_or_text(stated) if isinstance(stated, str | Path) else stated
            read = (
                None if text is None else read_strategy(side.domain, text, player, file.parameters)
            )
        found.append(guarantee(side, read) if read else None)
    solved = _solved(built, progress)
    whole = scored(built, found[0], found[1], solved.lower, solved.upper)
    return Score(**_parts(whole), game=built_from(file))


def _solved(game: Game, progress: bool | None) -> solution.Solution:
    # A Python function may read something that has changed since.
    if game not in _solutions or not game.proved:
        with progress_bar("Solving", progress) as show:
            _solutions[game] = solver.solve(game, show)
    # The caller may change the arrays.
    return deepcopy(_solutions[game])


def _parts(value: Any) -> dict[str, Any]:
    return {part.name: getattr(value, part.name) for part in fields(value)}
