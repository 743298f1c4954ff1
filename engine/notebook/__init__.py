"""The engine for notebooks and scripts. `regretlab` is this, with figures.

>>> game = game_from_function(lambda x, y: (x - y) ** 2, interval(0, 1), interval(0, 1))
>>> end = play(game, rounds=10_000)
>>> end.value_lower <= 0.25 <= end.value_upper
True
"""

from ..domains.registry import read_domain
from ..games.game import Game
from ..inputs import InputError
from .comparing import compare
from .games import game_from_formula, game_from_function, game_from_matrix, interval, load
from .playing import play, snapshots, sweep
from .results import Comparison, Run, Score, Snapshot, Solution, Sweep
from .solving import score, solve

__all__ = [
    "Comparison",
    "Game",
    "InputError",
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
    "read_domain",
    "score",
    "snapshots",
    "solve",
    "sweep",
]
