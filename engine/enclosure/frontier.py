"""The cells that a search has yet to cut, with the most promising first."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types import Floats
from .memo import Places
from .rounding import inline

MOST_PARTS = 4
# The first sizes of the arrays below, which grow as a search needs.
_CELLS, _LISTED = 2**11, 2**19
# A cell is cut across `axis` at `at`, into `parts`: three at a threshold, and else two or four.
# Its active atoms are `atoms` entries of `Frontier.listed` from `first` on.
_CELL = np.dtype(
    [(name, float) for name in ("bound", "rank", "width", "at")]
    + [(name, np.int32) for name in ("axis", "parts", "first", "atoms")]
)
# How much is taken of `cells`, `waiting`, `spare` and `listed`.
_SIZES = np.dtype([(name, int) for name in ("cells", "waiting", "spare", "listed")])


class Frontier(NamedTuple):
    """The first four arrays have a slot for each cell."""

    cells: NDArray[Any]  # of _CELL
    sides: Floats  # (slots, 3, coordinates)
    settled: Floats  # (slots, columns) the sum of the settled atoms' terms
    points: Floats  # (slots, coordinates) a good point of each
    waiting: Places  # a binary heap of slots
    spare: Places  # slots that are free again
    listed: Places  # atoms
    sizes: NDArray[Any]  # (1,) of _SIZES


def new_frontier(atoms: int, axes: int, columns: int) -> Frontier:
    return Frontier(
        cells=np.empty(_CELLS, _CELL),
        sides=np.empty((_CELLS, 3, axes)),
        settled=np.empty((_CELLS, columns)),
        points=np.empty((_CELLS, axes)),
        waiting=np.empty(_CELLS, np.uint32),
        spare=np.empty(_CELLS, np.uint32),
        listed=np.empty(_LISTED + 8 * atoms, np.uint32),
        sizes=np.zeros(1, _SIZES),
    )


def enlarged(frontier: Frontier) -> Frontier:
    """Return a copy with more room where it is short."""
    if frontier.sizes["cells"][0] + MOST_PARTS <= len(frontier.cells):
        return frontier._replace(listed=_longer(frontier.listed))
    names = ("cells", "sides", "settled", "points", "waiting", "spare")
    return frontier._replace(**{name: _longer(getattr(frontier, name)) for name in names})


def _longer(array: NDArray[Any]) -> NDArray[Any]:
    longer = np.empty((4 * len(array), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@inline
def has_room(frontier: Frontier, atoms: int) -> bool:
    """Say whether the parts of a cell with so many active atoms are sure to fit."""
    sizes = frontier.sizes[0]
    listable = sizes["listed"] + MOST_PARTS * atoms <= len(frontier.listed)
    return bool(listable and sizes["cells"] + MOST_PARTS <= len(frontier.cells))


@inline
def claim(frontier: Frontier) -> int:
    sizes = frontier.sizes[0]
    if sizes["spare"]:
        sizes["spare"] -= 1
        return int(np.int64(frontier.spare[sizes["spare"]]))
    sizes["cells"] += 1
    return int(sizes["cells"] - 1)


@inline
def release(frontier: Frontier, slot: int) -> None:
    sizes = frontier.sizes[0]
    frontier.spare[sizes["spare"]] = slot
    sizes["spare"] += 1


@inline
def _before(one: Any, other: Any) -> bool:
    tied = (one["rank"] == other["rank"]) & (one["width"] > other["width"])
    return bool((one["rank"] > other["rank"]) | tied)


@inline
def push(frontier: Frontier, slot: int, tolerance: float) -> None:
    """Of bounds that hardly differ the widest cell goes first, lest one point draw all work."""
    cells, heap, sizes = frontier.cells, frontier.waiting, frontier.sizes[0]
    cell, at = cells[slot], sizes["waiting"]
    steps = 16 * cell["bound"] / tolerance
    cell["rank"] = np.floor(steps) * tolerance / 16 if abs(steps) < np.inf else cell["bound"]
    while at and _before(cell, cells[heap[(at - 1) >> 1]]):
        heap[at], at = heap[(at - 1) >> 1], (at - 1) >> 1
    heap[at] = slot
    sizes["waiting"] += 1


@inline
def pop(frontier: Frontier) -> int:
    cells, heap, sizes = frontier.cells, frontier.waiting, frontier.sizes[0]
    sizes["waiting"] -= 1
    count = sizes["waiting"]
    first, last, at = np.int64(heap[0]), heap[count], 0
    while 2 * at + 1 < count:
        child = 2 * at + 1
        child += child + 1 < count and _before(cells[heap[child + 1]], cells[heap[child]])
        if not _before(cells[heap[child]], cells[last]):
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return int(first)
