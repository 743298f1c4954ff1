"""All the room that a search works in. A run's proofs share theirs, and with it a memo."""

import threading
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


def _new(
    assembly: Assembly, layout: Layout, sign: float, offset: float, atoms: int, terms: int
) -> Workspace:
    axes, variables, columns = len(layout.shares), layout.variables, assembly.columns
    return Workspace(
        assembly.machine(atoms),
        layout.shape(),
        new_sum(sign, offset, atoms, variables, columns),
        new_memo(atoms, (axes, assembly.coordinates - axes), columns, terms),
        new_room(variables, axes, columns),
        new_frontier(atoms, axes, assembly.summed),
        np.zeros(1, _PROGRESS),
        np.zeros(axes),
    )


# For both players of the run at hand. A workspace changes as it is used, so threads share none.
@lru_cache(maxsize=2)
def _kept(
    assembly: Assembly, layout: Layout, sign: float, offset: float, nodes: Mesh, thread: int
) -> Workspace:
    terms = MOST_BYTES // (3 if len(nodes) > FINE_MESH else 1) // (8 * assembly.columns)
    return _new(assembly, layout, sign, offset, len(nodes) + STRANGERS, terms)


def workspace_for(
    assembly: Assembly, layout: Layout, sign: float, offset: float, atoms: int, nodes: Mesh | None
) -> Workspace:
    """Return room for a search against so many atoms: the same each time, for the same `nodes`."""
    if nodes is None or atoms > len(nodes) + STRANGERS:
        return _new(assembly, layout, sign, offset, atoms, 0)
    return _kept(assembly, layout, sign, offset, nodes, threading.get_ident())
