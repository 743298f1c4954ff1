"""Remember cells' enclosures against a mesh's nodes, from one mixture of them to the next.

Each frame of a run cuts much the same cells, and only the weights change. A remembered term is the
very one that would be computed, so no result depends on what is remembered.
"""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..types import Floats, Integers, Mesh
from .rounding import inline, kernel

MOST_BYTES, MOST_CELLS, FINE_MESH = 80 * 2**20, 2048, 4096
# Late play may sit on a few nodes. Those get a store of their own, with room for far more cells.
FEWEST_ATOMS, FEW_ATOMS = 24, 128
RECALL_COST = 7.0  # in nanoseconds
_BUCKET_BITS, _TRIES = 14, 8
# Turns a point into one number to sort by.
_MIXING = np.array([1.0, 2**0.5, 3**0.5, 5**0.5])


class Memo(NamedTuple):
    places: Integers  # (atoms,) each atom's place among the nodes, or −1
    terms: Floats  # (cells, nodes, columns) with 0 first where there is none yet
    cells: Floats  # (cells, 3, coordinates) their sides
    uses: Integers  # (cells,) the last proof to use each, from 1 up
    buckets: Integers  # the cell last seen with each digest, and then the next cell to replace
    proof: int


class _Store:
    """Holds terms against some `nodes`, and against up to FEW_ATOMS other points as they come."""

    def __init__(self, nodes: Floats, columns: int, axes: int):
        self.nodes, self.proofs, self.room = nodes, 0, len(nodes) + FEW_ATOMS
        # On a fine mesh the payoff's table needs the memory more.
        most = MOST_BYTES // (3 if len(nodes) > FINE_MESH else 1)
        cells = max(min(most // (8 * columns * self.room), MOST_CELLS), 1)
        self.terms, self.cells = np.empty((cells, self.room, columns)), np.empty((cells, 3, axes))
        self.uses, self.buckets = np.zeros(cells, np.int64), np.zeros(2**_BUCKET_BITS + 1, np.int64)
        self._hold(nodes)

    def _hold(self, points: Floats) -> None:
        keys = points @ _MIXING[: points.shape[1]]
        self.points, self.order = points, keys.argsort()
        self.keys = keys[self.order]

    def _places(self, atoms: Floats) -> Integers:
        if not len(self.points):
            return np.full(len(atoms), -1)
        keys = atoms @ _MIXING[: atoms.shape[1]]
        places = self.order[self.keys[:-1].searchsorted(keys - 1e-15 * np.abs(keys))]
        for own, other in zip(self.points.T, atoms.T, strict=True):
            places[own[places] != other] = -1
        return places

    def memo(self, atoms: Floats) -> Memo | None:
        """Return None if too many atoms are not nodes."""
        places = self._places(atoms)
        strangers = (places < 0) | (places >= len(self.nodes))
        if np.count_nonzero(strangers) > FEW_ATOMS:
            return None
        new = (places < 0).nonzero()[0]
        if len(self.points) + len(new) > self.room:
            self.points, self.uses[:], new = self.nodes, 0, strangers.nonzero()[0]
        if len(new):
            places[new] = len(self.points) + np.arange(len(new))
            self._hold(np.vstack([self.points, atoms[new]]))
        self.proofs += 1
        return Memo(places, self.terms, self.cells, self.uses, self.buckets, self.proofs)


_NO_PLACES, _NO_TERMS = np.empty(0, np.int64), np.empty((1, 0, 1))
_NONE = Memo(_NO_PLACES, _NO_TERMS, _NO_TERMS, _NO_PLACES, _NO_PLACES, 0)


def _new_store(
    owner: object, nodes: Mesh, few: bool, columns: int, axes: int, thread: int
) -> _Store:
    return _Store(nodes.points[:0] if few else nodes.points, columns, axes)


# For both players of the run at hand. A store changes as it is used, so threads do not share one.
_stores = {few: lru_cache(maxsize=2)(_new_store) for few in (False, True)}


def memo_for(owner: object, nodes: Mesh | None, atoms: Floats, columns: int, axes: int) -> Memo:
    """Return the memo of whoever `owner` is, or one that holds nothing if none would pay."""
    few = len(atoms) <= FEW_ATOMS
    if nodes is None or not (
        len(atoms) >= FEWEST_ATOMS if few else _numerous(len(atoms), len(nodes))
    ):
        return _NONE
    store = _stores[few](owner, nodes, few, columns, axes, threading.get_ident())
    return store.memo(atoms) or _NONE


def _numerous(atoms: int, nodes: int) -> bool:
    return 20 * atoms >= nodes > 0


_numerous_in_kernel = inline(_numerous)


@inline
def worth_keeping(memo: Memo, atoms: int) -> bool:
    return _numerous_in_kernel(atoms, memo.terms.shape[1])


@kernel
def recall(memo: Memo, sides: Floats, atoms: int) -> int:
    """Return the place in `memo.terms` of a cell with so many active atoms, or −1 for none."""
    if not worth_keeping(memo, atoms):
        return -1
    mixed, axes = 0.0, sides.shape[1]
    for axis in range(axes):
        mixed = 0.7548776662 * mixed + sides[0, axis] + 0.5698402910 * sides[1, axis]
    digest = np.float64(mixed).view(np.int64) * 0x1E3779B97F4A7C15
    bucket = (digest >> (64 - _BUCKET_BITS)) & (2**_BUCKET_BITS - 1)
    slot = memo.buckets[bucket]
    same = memo.uses[slot] > 0
    for row in range(3):
        for axis in range(axes):
            same &= memo.cells[slot, row, axis] == sides[row, axis]
    slot = slot if same else _claim(memo, sides)
    if slot >= 0:
        memo.buckets[bucket], memo.uses[slot] = slot, memo.proof
    return slot


@kernel
def _claim(memo: Memo, sides: Floats) -> int:
    """Give a cell the place of one that the last two proofs did not use, or return −1.

    So a proof with more cells than fit keeps its first, which are the largest.
    """
    for _ in range(_TRIES):
        slot = memo.buckets[-1]
        memo.buckets[-1] = (slot + 1) % len(memo.uses)
        if memo.uses[slot] < max(memo.proof - 1, 1):
            memo.terms[slot, :, 0] = 0.0
            for row in range(3):
                for axis in range(sides.shape[1]):
                    memo.cells[slot, row, axis] = sides[row, axis]
            return slot
    return -1
