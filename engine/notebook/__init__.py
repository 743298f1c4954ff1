"""The engine for notebooks and scripts. `regretlab` is this, with figures.

>>> game = game_from_function(lambda x, y: (x - y) ** 2, interval(0, 1), interval(0, 1))
>>> end = play(game, rounds=10_000)
>>> end.value_lower <= 0.25 <= end.value_upper
True
"""

from ..domains.registry import read_domain
from ..games.game import Game
from ..inputs import InputError
from .comparing import Comparison, compare
from .games import game_from_formula, game_from_function, game_from_matrix, interval, load
from .play_results import Run, Snapshot
from .playing import play, snapshots
from .solving import Score, Solution, score, solve
from .sweeping import Sweep, sweep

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
