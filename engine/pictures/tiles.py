"""A panel's grid cut to its outline, and diffusion on what is left."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from scipy import sparse

from ..domains.cells import cut_into_cells
from ..types import Flags, Floats, Integers

# The share of a tile's content that goes to each side in a step. Below 1/4 nothing oscillates.
FLOW = 0.2
TOUCHING = 1e-7


class Tiles:
    """The connected parts of the cells. A cell that a thin wall divides is two tiles.

    `sites` (t, 2) has a point inside each tile, `cells` (t,) the flat index of its cell in a
    picture, and `areas` (t,) its area. Sites and areas are in the units of the plot.
    """

    def __init__(self, outline: Sequence[Floats], edges: Sequence[Floats]):
        xs, ys = edges
        self.shape = len(ys) - 1, len(xs) - 1
        low = np.array([xs[0], ys[0]])
        step = (np.array([xs[-1], ys[-1]]) - low) / self.shape[::-1]
        # Geometry is done with cells as the unit. Holes are taken away one by one, as rounding
        # may have pushed one that touches the outline across it.
        shell, *holes = (shapely.Polygon((ring - low) / step) for ring in outline)
        region = shell.difference(shapely.union_all(holes)) if holes else shell
        cut = cut_into_cells(
            region, np.arange(len(xs), dtype=float), np.arange(len(ys), dtype=float)
        )
        self._pieces = cut.pieces
        self._corners = np.concatenate([cut.cut, cut.whole])
        self._shares = np.append(shapely.area(cut.pieces), np.ones(len(cut.whole)))
        inner = shapely.get_coordinates(shapely.point_on_surface(cut.pieces))
        self.sites = low + step * np.concatenate([inner, cut.whole + 0.5])
        self.cells = self._corners @ [1, self.shape[1]]
        self.areas = self._shares * step.prod()
        self.cell_areas = self._by_cell(self.areas)
        self._per_area = 1 / np.where(self.cell_areas > 0, self.cell_areas, np.nan)

    def density(self, masses: Floats) -> Floats:
        """Turn a mass on each tile into a picture."""
        return self._by_cell(masses) * self._per_area

    def diffuse(self, masses: Floats, deviation: float) -> Floats:
        """Let mass spread by a standard deviation given in cells. None is lost or passes a wall."""
        for _ in range(round(deviation**2 / (2 * FLOW))):
            masses = self._step @ masses
        return masses

    def _by_cell(self, amounts: Floats) -> Floats:
        sums = np.bincount(self.cells, amounts, np.prod(self.shape))
        return np.asarray(sums, dtype=float).reshape(self.shape)

    @cached_property
    def _step(self) -> sparse.csr_array:
        """Return one step of the heat equation with no flux at walls: flat densities stay flat."""
        count = len(self.cells)
        # A spare column and row keep the ends of one row from meeting those of the next.
        width = self.shape[1] + 1
        size = width * (self.shape[0] + 1)
        at = self._corners @ [1, width]

        def occupancy(shift: int) -> sparse.csr_array:
            return sparse.csr_array((np.ones(count), (np.arange(count), at + shift)), (count, size))

        one, other = ((occupancy(1) + occupancy(width)) @ occupancy(0).T).nonzero()
        joined = self._joined(one, other)
        one, other = np.append(one[joined], other[joined]), np.append(other[joined], one[joined])
        room = 4 * FLOW * self._shares / np.maximum(np.bincount(one, minlength=count), 4)
        flows = np.minimum(room[one], room[other]) / self._shares[other]
        staying = sparse.diags_array(1 - np.bincount(other, flows, count))
        return sparse.csr_array((flows, (one, other)), (count, count)) + staying

    def _joined(self, one: Integers, other: Integers) -> Flags:
        """Say which pairs of tiles, in cells that share a side, really touch."""
        # A whole tile counts as a square only where it has to be compared with a piece.
        doubtful = np.minimum(one, other) < len(self._pieces)
        pairs = np.stack([one[doubtful], other[doubtful]])
        is_piece = pairs < len(self._pieces)
        shapes = np.empty(pairs.shape, dtype=object)
        shapes[is_piece] = self._pieces[pairs[is_piece]]
        corners = self._corners[pairs[~is_piece]].T
        shapes[~is_piece] = shapely.box(*corners, *(corners + 1))
        joined = ~doubtful
        joined[doubtful] = shapely.dwithin(*shapes, TOUCHING)
        return joined
