"""Regret Lab: zero-sum games, no-regret learners, and proved brackets on the value.

>>> import regretlab
>>> game = regretlab.game_from_formula("(x-y)^2 - a*x^2", (-1, 1), a=0.5)
>>> round(regretlab.solve(game).upper, 6)
0.5

Make a game with `load`, `game_from_formula`, `game_from_function` or `game_from_matrix`. Study it
with `play`, `snapshots`, `solve`, `score` and `sweep`, or learners alone with `compare`. `plot`
draws any result.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.learners.base import Learner
    from engine.notebook import (
        Comparison,
        Game,
        InputError,
        Run,
        Score,
        Snapshot,
        Solution,
        Sweep,
        compare,
        game_from_formula,
        game_from_function,
        game_from_matrix,
        interval,
        load,
        play,
        read_domain,
        score,
        snapshots,
        solve,
        sweep,
    )

    from .plotting import Figures, plot

__all__ = [
    "Comparison",
    "Figures",
    "Game",
    "InputError",
    "Learner",
    "Run",
    "Score",
    "Snapshot",
    "Solution",
    "Sweep",
    "compare",
    "game_from_formula",
    "game_from_function",
    "game_from_matrix",
    "interval",
    "load",
    "play",
    "plot",
    "read_domain",
    "score",
    "snapshots",
    "solve",
    "sweep",
]
_HOMES = {
    "Figures": "regretlab.plotting",
    "plot": "regretlab.plotting",
    "Learner": "engine.learners.base",
}


def __getattr__(name: str) -> object:
    """Load the engine when it is first used, so that the import and `--help` are instant."""
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in __all__:
        raise AttributeError(f"module 'regretlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "engine.notebook")), name)


def __dir__() -> list[str]:
    return __all__
