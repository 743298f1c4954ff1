"""A bounded cache of table rows, one for each node of the opponent."""

from collections.abc import Callable

import numpy as np

from ..kernels import njit
from ..lanes import LANES, aligned_empty
from ..types import Floats, Integers, Singles

# Two players' caches and the interpreter together stay under 1 GB.
MOST_BYTES = 320 * 2**20
ENTRIES_AT_ONCE = 2**16
FEWEST_ROWS = 512
NO_NODES = np.zeros(0, np.int64)

# (own points (n, d), opposing points (m, e)) -> (m, n).
RowFunction = Callable[[Floats, Floats], Floats]


def rows_held(width: int) -> int:
    return max(FEWEST_ROWS, MOST_BYTES // (4 * width))


def miss_chance(counts: Floats, width: int) -> float:
    """Estimate how often a round needs a new row, from the plays of each opposing node so far."""
    played = np.sort(counts[counts > 0])
    misses = len(played) + played[: -rows_held(width)].sum()
    return min(1.0, float((1 + misses) / (1 + played.sum())))


def shared_start(old: Floats, new: Floats) -> int:
    """Return how many leading points two lists have in common."""
    length = min(len(old), len(new))
    differing = np.flatnonzero((old[:length] != new[:length]).any(axis=1))
    return int(differing[0]) if len(differing) else length


@njit(cache=True, nogil=True)
def _negate_transposed(source: Singles, target: Singles, height: int, width: int) -> None:
    """Go by strips a cache line wide. NumPy would read a new line for every entry."""
    for first in range(0, height, LANES):
        strip = source[first : min(first + LANES, height)]
        for column in range(width):
            for row in range(len(strip)):
                target[column, np.uint64(first + row)] = -strip[row, column]


class RowCache:
    """`rows[slots[j]]` is the row against node j, or `slots[j]` is −1. The oldest row goes first.

    Each player's nodes may grow by `spare`, so that runs of one game can share the mesh's entries.
    """

    def __init__(self, function: RowFunction, own: Floats, other: Floats, spare: int):
        self._function, self._own, self._other = function, own, other
        width, height = len(own) + spare, len(other) + spare
        capacity = min(height, rows_held(width))
        self.complete = capacity == height
        self.rows = aligned_empty(capacity, width)
        self.slots: Integers = np.full(height, -1)
        self._turn = 0

    def hold(self, own: Floats, other: Floats) -> None:
        """Switch to these nodes, and compute only the entries that differ."""
        if other is not self._other:
            self.slots[shared_start(self._other, other) :] = -1
        kept = len(own) if own is self._own else shared_start(self._own, own)
        self._own, self._other = own, other
        if kept < len(own):
            self._compute(np.flatnonzero(self.slots >= 0), kept)

    def fetch(self, nodes: Integers, kept: Integers = NO_NODES) -> None:
        """Make sure of the rows against some nodes: one node, unless the cache is `complete`.

        The rows against fewer than `FEWEST_ROWS` other nodes can be `kept` from eviction.
        """
        missing = nodes[self.slots[nodes] < 0]
        if not len(missing):
            return
        if self.complete:
            self.slots[missing] = missing
        else:
            self._turn = (self._turn + 1) % len(self.rows)
            while self._turn in self.slots[kept]:
                self._turn = (self._turn + 1) % len(self.rows)
            self.slots[self.slots == self._turn] = -1
            self.slots[missing] = self._turn
        self._compute(missing, 0)

    def mirror(self, opponents: "RowCache") -> None:
        """Take every row from the opponent's cache, which has all of its own in order."""
        _negate_transposed(opponents.rows, self.rows, len(self._own), len(self._other))
        self.slots[: len(self._other)] = np.arange(len(self._other))
        self._pad(self.slots[: len(self._other)])

    def _compute(self, nodes: Integers, first_column: int) -> None:
        own = self._own[first_column:]
        columns = slice(first_column, len(self._own))
        step = max(1, ENTRIES_AT_ONCE // len(own))
        try:
            for start in range(0, len(nodes), step):
                some = nodes[start : start + step]
                self.rows[self.slots[some], columns] = self._function(own, self._other[some])
            self._pad(self.slots[nodes])
        except BaseException:
            # The cache outlives a failed or interrupted run, and must not keep half-written rows.
            self.slots[nodes] = -1
            raise

    def _pad(self, slots: Integers) -> None:
        """The lanes past the last node are read with it, so they must hold numbers."""
        self.rows[slots, len(self._own) : len(self._own) + LANES] = 0
