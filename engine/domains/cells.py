"""What a rectangular grid cuts a shape into."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from ..types import Floats, Integers

SLIVER = 1e-9


@dataclass(frozen=True, slots=True, eq=False)
class Cells:
    """`whole` (n, 2) holds the column and row of each cell that the shape fills.

    `pieces` are the connected parts of the other cells, as polygons, and `cut` (k, 2) their cells.
    """

    whole: Integers
    cut: Integers
    pieces: NDArray[np.object_]


def cut_into_cells(shape: shapely.Geometry, xs: Floats, ys: Floats) -> Cells:
    """Cut a shape along grid lines, at a cost that grows with the cells it meets, not the grid."""
    strips = shapely.intersection(shape, shapely.box(xs[0] - 1, ys[:-1], xs[-1] + 1, ys[1:]))
    runs, rows = shapely.get_parts(strips, return_index=True)
    solid = shapely.area(runs) > 0
    runs, rows = runs[solid], rows[solid]
    left, _, right, _ = shapely.bounds(runs).T
    first = np.maximum(np.searchsorted(xs, left, side="right") - 1, 0)
    counts = np.minimum(np.searchsorted(xs, right), len(xs) - 1) - first
    run = np.repeat(np.arange(len(runs)), counts)
    columns = first[run] + np.arange(len(run)) - (counts.cumsum() - counts)[run]
    cells = np.column_stack([columns, rows[run]])
    low, high = (np.column_stack([xs[at[:, 0]], ys[at[:, 1]]]) for at in (cells, cells + 1))

    # Shrunk a little, a cell that only touches a wall is seen to be whole without being cut.
    shapely.prepare(runs)
    margin = SLIVER * (high - low)
    whole = shapely.contains_properly(runs[run], shapely.box(*(low + margin).T, *(high - margin).T))
    boxes = shapely.box(*low[~whole].T, *high[~whole].T)
    clipped = shapely.intersection(runs[run[~whole]], boxes)
    pieces, owners = shapely.get_parts(clipped, return_index=True)
    solid = shapely.area(pieces) > SLIVER**2 * shapely.area(boxes)[owners]
    solid &= shapely.area(pieces) > 1e-13 * shapely.length(pieces)
    return Cells(cells[whole], cells[~whole][owners[solid]], pieces[solid])
