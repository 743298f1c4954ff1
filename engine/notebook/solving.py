"""The reference solver, and scores of strategies that someone brings."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from ..games.build import build_game, built_from
from ..games.game import Game
from ..inputs import InputError
from ..progress import progress_bar
from ..scoring.reading import file_or_text, read_strategy
from ..scoring.score import guarantee, scored
from ..solver import solution, solver
from .arguments import GameLike, argument, entry, game_file
from .results import Score, Solution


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
    state = solver.begin(game)
    with progress_bar("Solving", progress) as show:
        while not state.finished:
            state = solver.improve(game, state)
            show(state.progress)
    return state


def _parts(value: Any) -> dict[str, Any]:
    return {part.name: getattr(value, part.name) for part in fields(value)}
