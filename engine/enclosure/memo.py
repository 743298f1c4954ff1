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

MOST_BYTES, MOST_CELLS = 80 * 2**20, 2048
RECALL_COST = 7.0  # in nanoseconds
# Turns a point into one number to sort by.
_MIXING = np.array([1.0, 2**0.5, 3**0.5, 5**0.5])


class Memo(NamedTuple):
    places: Integers  # (atoms,) each atom's node, or −1
    terms: Floats  # (cells, nodes, columns) with 0 first where there is none yet
    cells: Floats  # (cells, 3, coordinates) their sides
    digests: Floats  # (cells,)
    uses: Integers  # (cells,) the last proof to use each, from 1 up
    proof: int


class _Store:
    def __init__(self, points: Floats, columns: int, axes: int):
        cells = min(MOST_BYTES // (8 * columns * len(points)), MOST_CELLS) if len(points) else 1
        self.points, self.proofs = points, 0
        keys = points @ _MIXING[: points.shape[1]]
        self.order = keys.argsort()
        self.keys = keys[self.order]
        self.arrays = (
            np.empty((cells, len(points), columns)),
            np.empty((cells, 3, axes)),
            np.empty(cells),
            np.zeros(cells, np.int64),
        )

    def memo(self, atoms: Floats) -> Memo:
        keys = atoms @ _MIXING[: atoms.shape[1]]
        places = self.order[self.keys[:-1].searchsorted(keys - 1e-15 * np.abs(keys))]
        for own, other in zip(self.points.T, atoms.T, strict=True):
            places[own[places] != other] = -1
        self.proofs += 1
        return Memo(places, *self.arrays, self.proofs)


_NONE = Memo(np.empty(0, np.int64), *_Store(np.empty((0, 1)), 1, 1).arrays, 0)


# Both players of the run at hand. A store changes as it is used, so threads do not share one.
@lru_cache(maxsize=2)
def _store(owner: object, nodes: Mesh, columns: int, axes: int, thread: int) -> _Store:
    return _Store(nodes.points, columns, axes)


def memo_for(owner: object, nodes: Mesh | None, atoms: Floats, columns: int, axes: int) -> Memo:
    """Return the memo of whoever `owner` is, or one that holds nothing if none would pay."""
    if nodes is None or not _numerous(len(atoms), len(nodes)) or len(atoms) > 2 * len(nodes):
        return _NONE
    memo = _store(owner, nodes, columns, axes, threading.get_ident()).memo(atoms)
    return memo if 2 * np.count_nonzero(memo.places < 0) < len(atoms) else _NONE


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
    digest, oldest, axes = 0.0, 0, sides.shape[1]
    for axis in range(axes):
        digest = 0.7548776662 * digest + sides[0, axis] + 0.5698402910 * sides[1, axis]
    for slot in range(len(memo.uses)):
        oldest = slot if memo.uses[slot] < memo.uses[oldest] else oldest
        if not memo.uses[slot]:
            break
        same = memo.digests[slot] == digest
        for entry in range(3 * axes if same else 0):
            same &= memo.cells[slot, entry % 3, entry // 3] == sides[entry % 3, entry // 3]
        if same:
            memo.uses[slot] = memo.proof
            return slot
    # A proof with more cells than fit keeps its first, which are the largest.
    if memo.uses[oldest] >= max(memo.proof - 1, 1):
        return -1
    memo.uses[oldest], memo.digests[oldest] = memo.proof, digest
    for entry in range(3 * axes):
        memo.cells[oldest, entry % 3, entry // 3] = sides[entry % 3, entry // 3]
    memo.terms[oldest, :, 0] = 0.0
    return oldest
