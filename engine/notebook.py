"""The engine for notebooks and scripts.

>>> game = game_from_function(lambda x, y: (x - y) ** 2, interval(0, 1), interval(0, 1))
>>> end = play(game, rounds=10_000)
>>> end.value_lower <= 0.25 <= end.value_upper
True
"""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .domains.base import Domain
from .domains.registry import read_domain
from .games.build import build_game, game_from_function
from .games.files import GameFile
from .games.game import Game
from .inputs import InputError, validated
from .learners.base import Learner
from .learners.registry import find_learner
from .runs import compare as comparisons
from .runs.slices import complete
from .runs.sources import given, open_run, run_of_game
from .runs.spec import (
    Average,
    CompareSpec,
    Feedback,
    MeshSize,
    Rate,
    Rounds,
    Seed,
    Start,
    Updates,
    read_spec,
)
from .scoring.reading import file_or_text, read_strategy
from .scoring.score import Score, guarantee, scored
from .self_play.options import Options
from .self_play.run import SelfPlay
from .self_play.snapshot import Snapshot
from .solver import solver
from .solver.solution import Solution

__all__ = [
    "compare",
    "game_from_formula",
    "game_from_function",
    "game_from_matrix",
    "interval",
    "load",
    "play",
    "read_domain",
    "score",
    "snapshots",
    "solve",
]


def interval(low: float, high: float) -> Domain:
    return read_domain({"kind": "box", "bounds": [[low, high]]})


def load(source: str | Path, **parameters: float) -> Game:
    """Return the game of a catalogue id, a game file, an exported result or a link."""
    return build_game(run_of_game(open_run(str(source))).game.with_parameters(parameters))


def game_from_formula(payoff: str, domain_x: Domain, domain_y: Domain, **parameters: float) -> Game:
    fields = {"payoff": payoff, "domain_x": domain_x, "domain_y": domain_y}
    return build_game(validated(GameFile, fields | {"parameters": parameters}))


def game_from_matrix(
    matrix: Any, actions_x: Sequence[str] | None = None, actions_y: Sequence[str] | None = None
) -> Game:
    """Return the game of a matrix: rows, an array, a data frame, or text such as "[0 -1; 1 0]".

    Player 1 picks a row and maximises. Row i is the point [i], counted from 0.
    """
    labels = given(actions_x=actions_x, actions_y=actions_y)
    return build_game(validated(GameFile, {"matrix": [] if matrix is None else matrix, **labels}))


def snapshots(
    game: Game | str | Path,
    rounds: int | float = 100_000,
    *,
    seed: int = 0,
    learner: str | Learner = "entropy",
    learner_y: str | Learner | None = None,
    rate: str = "default",
    rate_y: str | None = None,
    feedback: str = "sampled",
    mesh: int | None = None,
    start: object = None,
    start_y: object = None,
    updates: str = "simultaneous",
    average: str = "uniform",
) -> Iterator[Snapshot]:
    """Let two learners play, and yield both after every round at first, then 24 times a decade."""
    options = Options(
        rates=(validated(Rate, rate), validated(Rate, rate_y or rate)),
        starts=(validated(Start, start), validated(Start, start if start_y is None else start_y)),
        seed=validated(Seed, seed),
        feedback=validated(Feedback, feedback),
        updates=validated(Updates, updates),
        average=validated(Average, average),
        mesh=None if mesh is None else validated(MeshSize, mesh),
    )
    loop = SelfPlay(_game(game), (_learner(learner), _learner(learner_y or learner)), options)
    return filter(None, loop.legs(validated(Rounds, rounds)))


def play(game: Game | str | Path, rounds: int | float = 100_000, **options: Any) -> Snapshot:
    """Return the last of `snapshots`."""
    return deque(snapshots(game, rounds, **options), maxlen=1)[0]


def solve(game: Game | str | Path) -> Solution:
    """Return the reference solver's bracket and strategies."""
    return solver.solve(_game(game))


def score(game: Game | str | Path, x: Any = None, y: Any = None) -> Score:
    """Prove what each given strategy secures, and find the best reply to it.

    A strategy is text or a file as on the command line, a point, a dictionary from points to
    weights, a mixture such as `solve(game).x`, or a function that gives a density on an interval.

    >>> round(score("squared-distance", x={0: 0.25, 1: 0.75}).value_lower, 6)
    0.1875
    """
    if x is None and y is None:
        raise InputError("Give a strategy to check: x, y or both.")
    built, found = _game(game), []
    for side, player, stated in zip(built.sides, "xy", (x, y), strict=True):
        if isinstance(stated, str | Path):
            stated = file_or_text(stated)
        read = None if stated is None else read_strategy(side.domain, stated, player)
        found.append(guarantee(side, read) if read else None)
    solution = solver.solve(built)
    return scored(built, found[0], found[1], solution.lower, solution.upper)


def compare(scenario: str, **options: Any) -> dict[str, Any]:
    """Return what `regretlab compare --json` prints. `learners` are names, or `Learner`s."""
    chosen = options.get("learners", ())
    if not any(isinstance(each, Learner) for each in chosen):
        return complete(read_spec({"kind": "compare", "scenario": scenario, **options}))
    own = tuple(dict.fromkeys(map(_learner, chosen)))
    if len({learner.name for learner in own}) < len(own):
        raise InputError("Two of these learners have the same name. Give each its own.", "learners")
    # No spec can name a learner that is not registered, so this result has none.
    spec: CompareSpec = validated(CompareSpec, options | {"scenario": scenario, "learners": ()})
    run = comparisons.advance(spec, None, float("inf"), own)
    return comparisons.result(spec, run.frames, run.seconds)


def _game(game: Game | str | Path) -> Game:
    return game if isinstance(game, Game) else load(game)


def _learner(learner: str | Learner) -> Learner:
    return learner if isinstance(learner, Learner) else find_learner(learner)
