"""All the room that a search works in. A run's proofs share theirs, and with it a memo."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types import Floats, Mesh
from .assembly import Assembly
from .cells import Shape
from .frontier import Frontier, new_frontier
from .interpreter import Machine
from .memo import Memo, new_memo
from .shapes import Layout
from .sums import Sum, new_sum
from .verdicts import Room, new_room

# For one player's remembered terms. On a fine mesh the payoff's table needs the memory more.
MOST_BYTES, FINE_MESH = 64 * 2**20, 4096
# A mixture may have this many atoms besides the nodes, and still be remembered.
STRANGERS = 512

# The best value found and the tolerance that follows from it; the work done; the best middle of a
# cell, and its value when the kinks were last guided by it.
_MEASURES = ("best", "tolerance", "work", "leading", "guide")
# The mixture's atoms; the terms counted as remembered; the cells taken from the heap; the slot of
# the cell to cut next; and whether one line of cells is being followed to its end.
_COUNTS = ("atoms", "recalled", "taken", "chosen", "diving")
_PROGRESS = np.dtype([(name, float) for name in _MEASURES] + [(name, int) for name in _COUNTS])


class Workspace(NamedTuple):
    machine: Machine
    shape: Shape
    total: Sum
    memo: Memo
    room: Room
    frontier: Frontier
    progress: NDArray[Any]  # (1,) of _PROGRESS
    leader: Floats  # (coordinates,) the best middle of a cell, which is clear of every kink


class Task(NamedTuple):
    """What a workspace is for. `Sum` explains the sign and the offset."""

    assembly: Assembly
    layout: Layout
    sign: float
    offset: float

    def workspace(self, atoms: int, terms: int, allocate: Callable[[int], Floats]) -> Workspace:
        assembly, layout, columns = self.assembly, self.layout, self.assembly.columns
        axes, variables = len(layout.shares), layout.variables
        return Workspace(
            assembly.machine(atoms),
            layout.shape(),
            new_sum(self.sign, self.offset, atoms, variables, columns),
            new_memo(atoms, (axes, assembly.coordinates - axes), columns, terms, allocate),
            new_room(variables, axes, columns),
            new_frontier(atoms, axes, assembly.summed),
            np.zeros(1, _PROGRESS),
            np.zeros(axes),
        )


class _Keeper:
    """Keeps one workspace. The next takes over its memo's memory, since fresh pages are slow."""

    def __init__(self) -> None:
        self._memory = np.empty(0)
        self._kept: dict[tuple[Task, Mesh], Workspace] = {}

    def workspace(self, task: Task, nodes: Mesh) -> Workspace:
        if (kept := self._kept.get((task, nodes))) is None:
            most = MOST_BYTES // (3 if len(nodes) > FINE_MESH else 1)
            terms = most // (8 * task.assembly.columns)
            kept = task.workspace(len(nodes) + STRANGERS, terms, self._allocate)
            self._kept = {(task, nodes): kept}
        return kept

    def _allocate(self, size: int) -> Floats:
        if not size <= len(self._memory) < 2 * size:
            # What is never written takes no memory, and lets a slightly larger memo fit.
            self._memory = np.empty(5 * size // 4)
        return self._memory


# For both players of the run at hand. A workspace changes as it is used, so threads share none.
@lru_cache(maxsize=2)
def _keeper(sign: float, thread: int) -> _Keeper:
    return _Keeper()


def workspace_for(task: Task, atoms: int, nodes: Mesh | None) -> Workspace:
    """Return room for a search against so many atoms: the same each time, for the same `nodes`."""
    if nodes is None or atoms > len(nodes) + STRANGERS:
        return task.workspace(atoms, 0, np.empty)
    return _keeper(task.sign, threading.get_ident()).workspace(task, nodes)
