"""Remember cells' enclosures against atoms, from one mixture of them to the next.

Each frame of a run cuts much the same cells, and only the weights change. A remembered term is the
very one that would be computed, so no result depends on what is remembered.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types import Floats
from .rounding import inline, kernel
from .vectors import aligned, prefetch

Places = NDArray[np.uint32]

MOST_CELLS = 2**15
# All is forgotten once recent proofs use little of it, unless it is only about so many terms.
SPARE_TERMS = 2**17
# After its sides, a cell has the start of its `entries`, their number, and the room for them.
_START, _LENGTH, _ROOM = range(-3, 0)
# How much is taken of `points`, `cells`, `entries` and `terms`; how many terms the proof at hand
# has used, and how many recent proofs did; and whether something found no room.
_USAGE = np.dtype(
    [(name, int) for name in ("points", "cells", "entries", "terms", "used", "useful", "full")]
)


class Memo(NamedTuple):
    """An atom is known by its place in `points`, from 1 up. Everywhere 0 stands for none."""

    points: Floats  # (places, coordinates)
    places: Places  # a hash table of the points; empty if nothing is to be remembered
    cells: Floats  # (cells, 3·coordinates + 3)
    slots: Places  # a hash table of the cells
    entries: Places  # (k, 2) a place, and the row of its term
    row_of: Places  # (places,) on the cell at hand
    terms: Floats  # (rows, columns) of which the first `len(points)` hold any cell's for a moment
    usage: NDArray[Any]  # (1,) of _USAGE


def new_memo(
    atoms: int, sizes: tuple[int, int], columns: int, terms: int, allocate: Callable[[int], Floats]
) -> Memo:
    """Make room for so many atoms and terms. `sizes` counts a cell's and an atom's coordinates."""
    cells, width = MOST_CELLS if terms else 0, 3 * sizes[0] + 3
    of_terms, of_cells = (atoms + 1 + terms) * columns, cells * width
    block = aligned(allocate, (of_terms + of_cells + 3 * terms,))
    return Memo(
        points=np.empty((atoms + 1, sizes[1])),
        places=np.zeros(2 << atoms.bit_length() if terms else 0, np.uint32),
        cells=block[of_terms : of_terms + of_cells].reshape(cells, width),
        slots=np.zeros(2 * cells, np.uint32),
        entries=block[of_terms + of_cells :].view(np.uint32).reshape(-1, 2),
        row_of=np.empty(atoms + 1, np.uint32),
        terms=block[:of_terms].reshape(-1, columns),
        usage=np.zeros(1, _USAGE),
    )


@inline
def _find(table: Places, held: Floats, key: Floats) -> int:
    """Return the entry of a hash table that names the row starting with a key, or a free one."""
    digest = np.uint64(0)
    for index in range(len(key)):
        digest ^= np.float64(key[index]).view(np.uint64)
        digest = (digest ^ (digest >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    entry = np.int64(digest >> np.uint64(33)) & (len(table) - 1)
    while table[entry]:
        same = True
        for index in range(len(key)):
            # Bits are compared, since the two zeros are equal but their reciprocals are not.
            bits = np.float64(held[table[entry], index]).view(np.int64)
            same &= bits == np.float64(key[index]).view(np.int64)
        if same:
            break
        entry = (entry + 1) & (len(table) - 1)
    return int(entry)


@inline
def _forget_cells(memo: Memo) -> None:
    usage = memo.usage[0]
    memo.slots[:] = 0
    usage["cells"], usage["entries"], usage["terms"], usage["full"] = 1, 0, len(memo.points), 0


@kernel
def place_atoms(memo: Memo, atoms: Floats, places: Places) -> tuple[int, int]:
    """Begin a proof: write each atom's place, and return the range of those that are new."""
    usage, remembering = memo.usage[0], len(memo.places) > 0
    usage["useful"], usage["used"] = max(usage["used"], 7 * usage["useful"] // 8), 0
    # A proof that is too large for the memo keeps its first cells, which have the most atoms.
    allowed = 2 * usage["useful"] if usage["full"] else 4 * usage["useful"] + SPARE_TERMS
    if usage["terms"] - len(memo.points) > allowed:
        _forget_cells(memo)
    first, atom = usage["points"], 0
    while atom < len(atoms):
        entry = _find(memo.places, memo.points, atoms[atom]) if remembering else -1
        if not (remembering and memo.places[entry]):
            if not 0 < usage["points"] < len(memo.points):
                _forget_cells(memo)
                memo.places[:] = 0
                usage["points"], first, atom = 1, 1, 0
                continue
            for axis in range(atoms.shape[1]):
                memo.points[usage["points"], axis] = atoms[atom, axis]
            if remembering:
                memo.places[entry] = usage["points"]
            usage["points"] += 1
        places[atom] = memo.places[entry] if remembering else usage["points"] - 1
        atom += 1
    return first, usage["points"]


@inline
def recall(memo: Memo, sides: Floats) -> int:
    """Return a cell's row of `memo.cells`, or 0 if there is no room for it."""
    usage, key = memo.usage[0], memo.cells[0, :_START]
    for row in range(3):
        for axis in range(sides.shape[1]):
            key[row * sides.shape[1] + axis] = sides[row, axis]
    entry = _find(memo.slots, memo.cells, key)
    if not memo.slots[entry] and not usage["full"]:
        memo.slots[entry] = usage["cells"]
        for index in range(memo.cells.shape[1]):
            memo.cells[usage["cells"], index] = key[index] if index < len(key) else 0.0
        usage["cells"] += 1
        usage["full"] = usage["cells"] == len(memo.cells)
    return int(np.int64(memo.slots[entry]))


@inline
def find_terms(memo: Memo, slot: int, atoms: Places, rows: Places, missing: Places) -> int:
    """Write the row of each atom's term on a recalled cell, or on any other for the slot 0.

    Return how many are yet to be computed. Their positions among the atoms go in `missing`.
    """
    if not slot:
        for index in range(len(atoms)):
            rows[index] = missing[index] = index
        return len(atoms)
    cell, row_of, count = memo.cells[slot], memo.row_of, np.uint64(0)
    entries = memo.entries[int(cell[_START]) : int(cell[_START] + cell[_LENGTH])]
    for index in range(len(atoms)):
        row_of[atoms[index]] = 0
    for index in range(len(entries)):
        row_of[entries[index, 0]] = entries[index, 1]
    for index in range(len(atoms)):
        row = row_of[atoms[index]]
        prefetch(memo.terms[row])
        rows[index], missing[count] = row, index
        count += np.uint64(row == 0)
    memo.usage[0]["used"] += len(atoms) - np.int64(count)
    if count:
        _add_terms(memo, cell, atoms, rows, missing[: np.int64(count)])
    return int(np.int64(count))


@inline
def _add_terms(memo: Memo, cell: Floats, atoms: Places, rows: Places, missing: Places) -> None:
    """Give the missing terms rows that the cell keeps, or failing that rows for the moment."""
    usage, start, length = memo.usage[0], int(cell[_START]), int(cell[_LENGTH])
    moving = length + len(missing) > cell[_ROOM]
    room = 3 * (length + len(missing)) // 2 if moving else 0
    fits = usage["terms"] + len(missing) <= len(memo.terms)
    if not (fits and usage["entries"] + room <= len(memo.entries)):
        usage["full"] = 1
        for rank in range(len(missing)):
            rows[missing[rank]] = rank
        return
    entries = memo.entries[usage["entries"] if moving else start :]
    if moving:
        for index in range(length):
            entries[index, 0] = memo.entries[start + index, 0]
            entries[index, 1] = memo.entries[start + index, 1]
        cell[_START], cell[_ROOM] = usage["entries"], room
    for rank in range(len(missing)):
        entries[length + rank, 0] = atoms[missing[rank]]
        entries[length + rank, 1] = rows[missing[rank]] = usage["terms"] + rank
    cell[_LENGTH] += len(missing)
    usage["entries"] += room
    usage["terms"] += len(missing)
    usage["used"] += len(missing)
