"""The rewards that self-play reads, for a game on a mesh."""

import threading
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numba import types

from ..games.game import Game, Side
from ..inputs import InputError
from ..lanes import aligned
from ..types import Floats, Integers, Singles
from .factors import Factors, factorise, for_player
from .refinement import MOST_ADDED
from .rows import NO_NODES, RowCache, rows_held

# Up to this many entries, the whole table is cheaper than fetching rows as they are played.
EAGER_ENTRIES = 2**24
# Factors are checked against every entry, which past this many takes longer than it saves.
FACTORED_ENTRIES = 2**29
# Below this many, a row is no longer than its factors would be.
LEAST_FACTORED = 2**12
# In additions: some ten seconds. Nothing can interrupt the building of a whole table.
COSTLIEST_WHOLE = 1.6e10
# In additions: about a tenth of a second.
LEG_OF_EVICTED_ROWS = 1.5e8


class Rewards(NamedTuple):
    """One player's rewards against node j: `rows[slots[j]]`, times `loadings` if there are any.

    Every row is padded to a whole number of lanes.
    """

    rows: Singles
    slots: Integers
    loadings: Singles  # (r, n), or (0, 0)
    columns: Singles  # (n, r) the loadings, transposed
    least: Singles  # (r,) of each loading
    greatest: Singles


_TABLE, _ROW = types.float32[:, ::1], types.float32[::1]
REWARDS = types.NamedTuple([_TABLE, types.int64[::1], _TABLE, _TABLE, _ROW, _ROW], Rewards)
_NOTHING = np.zeros((0, 0), np.float32)
NO_REWARDS = Rewards(_NOTHING, np.zeros(0, np.int64), _NOTHING, _NOTHING, *[_NOTHING.ravel()] * 2)


def _of_factors(loadings: Singles, rows: Singles) -> Rewards:
    least, greatest = aligned(np.array([loadings.min(axis=1), loadings.max(axis=1)]))
    slots = np.arange(len(rows))
    return Rewards(aligned(rows), slots, aligned(loadings), aligned(loadings.T), least, greatest)


def scaled_rewards(side: Side, own: Floats, other: Floats) -> Floats:
    """Return rewards in [−½, ½]. Centring comes before any rounding to single precision."""
    game = side.game
    if not len(own) or not len(other):
        return np.zeros((len(own), len(other)))
    payoffs = game.payoff(other, own).T if side.player else game.payoff(own, other)
    rewards = payoffs - game.middle
    rewards *= side.sign / game.spread
    return rewards


@lru_cache(maxsize=4)
def exact_table(side: Side, own: bytes, other: bytes) -> Floats:
    """Return scaled rewards in double precision, with a row for each of the opposing points."""
    own_points = np.frombuffer(own).reshape(-1, side.domain.coordinates)
    other_points = np.frombuffer(other).reshape(-1, side.opponent.domain.coordinates)
    return np.ascontiguousarray(scaled_rewards(side, own_points, other_points).T)


def affordable(game: Game, entries: int) -> bool:
    """Say whether a table may be built at once. If not, rows are computed as they are played."""
    return entries * game.entry_cost <= COSTLIEST_WHOLE


def most_rows_at_once(game: Game, mesh_size: int | None) -> int | None:
    """Return how many rows a leg can compute for each player, if the table is too large to keep."""
    size_x, size_y = (len(side.mesh(mesh_size).points) for side in game.sides)
    if size_y <= rows_held(size_x) or tables_for(game, mesh_size).factors:
        return None
    return max(1, int(LEG_OF_EVICTED_ROWS / (max(game.entry_cost, 1) * (size_x + size_y))))


class Tables:
    """Shared by a thread's runs of one game and mesh. `hold` switches to one run's added nodes."""

    def __init__(self, game: Game, mesh_size: int | None):
        self._sides = game.sides
        self._mesh = tuple(side.mesh(mesh_size).points for side in self._sides)
        entries = len(self._mesh[0]) * len(self._mesh[1])
        self._affordable = affordable(game, entries)
        self._eager = self._affordable and entries <= EAGER_ENTRIES
        self._nodes: tuple[Floats, ...] = ()
        self._may_factorise = self._affordable and LEAST_FACTORED <= entries <= FACTORED_ENTRIES

    @cached_property
    def factors(self) -> Factors | None:
        return factorise(self._table, *self._mesh) if self._may_factorise else None

    def hold(self, xs: Floats, ys: Floats) -> None:
        if not (self._nodes and xs is self._nodes[0] and ys is self._nodes[1]):
            self._nodes = (xs, ys)
            vars(self).pop("_factored", None)

    @cached_property
    def _factored(self) -> list[Rewards]:
        """Return each player's rewards on the nodes held, if they fit the factors."""
        if not (factors := self.factors and self.factors.extended(self._table, *self._nodes)):
            return []
        pairs = (factors.left, factors.right), (-factors.right, factors.left)
        return [_of_factors(*for_player(own, other)) for own, other in pairs]

    def rewards(
        self, player: int, wanted: Integers, whole: bool = False, kept: Integers = NO_NODES
    ) -> Rewards:
        """Return a player's rewards, with at least the rows against the wanted and kept nodes.

        A loop that reads a `whole` row in every round is faster without factors.
        """
        if not (whole and self._eager) and self._factored:
            return self._factored[player]
        cache = self._fetch(player, wanted, kept)
        return NO_REWARDS._replace(rows=cache.rows, slots=cache.slots)

    def _table(self, xs: Floats, ys: Floats) -> Floats:
        return scaled_rewards(self._sides[0], xs, ys)

    def _fetch(self, player: int, wanted: Integers, kept: Integers) -> RowCache:
        cache = self._reward_caches[player]
        if len(wanted) > 1 and not (cache.complete and self._affordable):
            raise InputError(
                "Expected feedback needs this game's whole table, which is too large or too "
                "costly on this mesh. Use a coarser mesh, or sampled feedback.",
                "mesh",
            )
        cache.hold(self._nodes[player], self._nodes[1 - player])
        cache.fetch(wanted, kept)
        return cache

    @cached_property
    def _reward_caches(self) -> tuple[RowCache, RowCache]:
        side_x, side_y = self._sides
        xs, ys = self._mesh
        of_x = RowCache(lambda *nodes: scaled_rewards(side_x, *nodes).T, xs, ys, MOST_ADDED)
        of_y = RowCache(lambda *nodes: scaled_rewards(side_y, *nodes).T, ys, xs, MOST_ADDED)
        if self._eager:
            of_y.fetch(np.arange(len(xs)))
            of_x.mirror(of_y)
        return of_x, of_y


class _RecentTables(threading.local):
    """Tables change as they are used, so a thread must neither use another's nor evict them."""

    def __init__(self) -> None:
        self.default, self.resized = lru_cache(maxsize=4)(Tables), lru_cache(maxsize=1)(Tables)


_recent = _RecentTables()


def tables_for(game: Game, mesh_size: int | None) -> Tables:
    return (_recent.resized if mesh_size else _recent.default)(game, mesh_size)


def forget_tables() -> None:
    _recent.default.cache_clear()
    _recent.resized.cache_clear()
    exact_table.cache_clear()
