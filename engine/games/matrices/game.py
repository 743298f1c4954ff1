"""Games in which both players have finitely many actions."""

from functools import lru_cache

import numpy as np

from ...domains.base import Domain
from ...domains.points import Points
from ...formula.payoff import Payoff
from ...formula.tree import fault
from ...types import Floats
from ..game import Game
from .matrix import LARGEST_ENTRY, MOST_LISTED, Matrix

# In additions: a few seconds of work.
COSTLIEST_TABLE = 4e9


def matrix_game(matrix: Matrix, domain_x: Domain, domain_y: Domain) -> Game:
    """Return the game in which action i against action j pays `matrix.entries[i, j]`."""
    recent = _small_games if matrix.entries.size <= MOST_LISTED else _large_games
    return recent(matrix, domain_x, domain_y)


def listed_game(formula: Payoff, domain_x: Domain, domain_y: Domain) -> Game:
    """Return the game of a formula on two finite domains: that of its table, computed once."""
    entries = len(domain_x.mesh()) * len(domain_y.mesh())
    if formula.entry_cost * entries > COSTLIEST_TABLE:
        raise fault("This payoff is too costly for so many points. Use fewer of them.", None)
    table = formula.table(domain_x.mesh().points, domain_y.mesh().points)
    if np.abs(table).max() > LARGEST_ENTRY:
        raise fault(f"The payoff passes {LARGEST_ENTRY:g}, so its sum overflows.", None)
    return matrix_game(Matrix(table), domain_x, domain_y)


def _new_game(matrix: Matrix, domain_x: Points, domain_y: Points) -> Game:
    entries = matrix.entries

    def payoff(xs: Floats, ys: Floats) -> Floats:
        rows, columns = domain_x.index(np.asarray(xs)), domain_y.index(np.asarray(ys))
        # Cutting the thinner way first copies the least.
        if len(rows) * entries.shape[1] <= len(columns) * len(entries):
            return entries.take(rows, axis=0).take(columns, axis=1)
        return entries.take(columns, axis=1).take(rows, axis=0)

    return Game(
        domain_x,
        domain_y,
        payoff=payoff,
        gradient_x=lambda xs, ys: np.zeros((len(xs), len(ys), domain_x.coordinates)),
        gradient_y=lambda xs, ys: np.zeros((len(xs), len(ys), domain_y.coordinates)),
        low=float(entries.min()),
        high=float(entries.max()),
        can_jump=False,
        entry_cost=2.0,
        proved=True,
    )


# Tables and constants are remembered by the game's identity. A large matrix takes up to 32 MB.
_small_games = lru_cache(maxsize=128)(_new_game)
_large_games = lru_cache(maxsize=2)(_new_game)
