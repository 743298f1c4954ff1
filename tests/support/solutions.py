"""Each reference game is solved once."""

from functools import cache

from engine.solver.solver import solve
from tests.support.reference_games import BY_NAME


@cache
def solved(name):
    return solve(BY_NAME[name].game)
