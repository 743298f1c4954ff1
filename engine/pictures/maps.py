"""Pictures of a domain with two or three degrees of freedom."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ..domains.base import Domain
from ..domains.lattice import lattice_sites
from ..types import Floats, Integers, Mixture
from .panels import MARGINAL_CELLS, Panel, lift
from .spreading import PointIndex, spreading
from .tiles import Tiles

# The kernel's standard deviation at round 1, before and after capping, as a share of the domain.
BANDWIDTH = 0.2
WIDEST = 0.07


@dataclass(frozen=True, slots=True, eq=False)
class _View:
    """How one panel sees the sites. A column is a set of sites that lie behind one another.

    `columns` has the column of each site and `sources` the column that each tile shows.
    `from_nodes` takes the masses of nodes to the masses of tiles.
    """

    tiles: Tiles
    columns: Integers
    sources: Integers
    from_nodes: sparse.csr_array


class MapPainter:
    """Spreads nodes over sites, which are tiles in a plane and small cubes in a solid."""

    def __init__(self, domain: Domain, panels: list[Panel], points: Floats, weights: Floats):
        self._domain = domain
        self._nodes = PointIndex(domain, points)
        self._order = np.argsort(self._keys(points))
        self._sorted_keys = self._keys(points)[self._order]
        if domain.freedom == 2:
            sizes = panels[0].tiles.areas
            sites = lift(domain, panels[0].projection, panels[0].tiles.sites)
        else:
            sites = _cubes(domain)
            sizes = np.ones(len(sites))
        spread = spreading(self._nodes, weights, PointIndex(domain, sites), sizes)
        self._views = [_view(panel, sites, spread, domain.freedom == 2) for panel in panels]
        self._average = (
            sparse.diags_array(1 / (spread @ weights)) @ spread.multiply(weights).tocsr()
        )

    def histogram(self, mixture: Mixture) -> list[Floats]:
        masses = self._node_masses(mixture)
        return [view.tiles.density(view.from_nodes @ masses) for view in self._views]

    def kde(self, mixture: Mixture, rounds: int) -> list[Floats]:
        masses = self._node_masses(mixture)
        cells = np.sqrt(np.prod(self._views[0].tiles.shape))
        deviation = max(min(BANDWIDTH * rounds ** (-1 / 6), WIDEST) * cells, 1.0)
        return [
            view.tiles.density(view.tiles.diffuse(view.from_nodes @ masses, deviation))
            for view in self._views
        ]

    def field(self, points: Floats, values: Floats) -> list[Floats]:
        # A point between nodes raises its nearest node, so that a narrow peak is seen.
        at_nodes = _greatest(self._locate(points), values, len(self._order))
        if (unknown := np.isneginf(at_nodes)).any():
            known = PointIndex(self._domain, points)
            at_nodes[unknown] = values[known.nearest(self._nodes.points[unknown])]
        at_sites = self._average @ at_nodes
        pictures = []
        for view in self._views:
            at_tiles = _greatest(view.columns, at_sites, view.sources.max() + 1)[view.sources]
            pictures.append(view.tiles.density(at_tiles * view.tiles.areas))
        return pictures

    def _node_masses(self, mixture: Mixture) -> Floats:
        masses = np.bincount(self._locate(mixture.points), mixture.weights, len(self._order))
        return np.asarray(masses, dtype=float)

    def _locate(self, points: Floats) -> Integers:
        """Return each point's node. Most points are nodes, and a look-up beats a search."""
        found = self._order[np.searchsorted(self._sorted_keys[:-1], self._keys(points))]
        strays = (self._nodes.points[found] != points).any(axis=1)
        if strays.any():
            found[strays] = self._nodes.nearest(self._domain.project(points[strays]))
        return found

    def _keys(self, points: Floats) -> Floats:
        low, high = self._domain.extent
        # Irrational factors keep the points of a lattice from sharing a key.
        return ((points - low) / (high - low)) @ np.pi ** np.arange(len(low))


def _greatest(groups: Integers, values: Floats, count: int) -> Floats:
    greatest = np.full(count, -np.inf)
    np.maximum.at(greatest, groups, np.asarray(values, dtype=float))
    return greatest


def _cubes(domain: Domain) -> Floats:
    """Return the centres, inside a solid, of a grid of cubes that lines up with every panel."""
    low, high = domain.extent[:, :3]
    centres = low + (high - low) * (lattice_sites([MARGINAL_CELLS] * 3) + 0.5) / MARGINAL_CELLS
    points = lift(domain, np.eye(domain.coordinates, 3), centres)
    return points[domain.contains(points)]


def _view(panel: Panel, sites: Floats, spread: sparse.csr_array, flat: bool) -> _View:
    tiles = panel.tiles
    if flat:
        return _View(tiles, np.arange(len(sites)), np.arange(len(sites)), spread)
    across, up = (
        np.searchsorted(*axis) - 1 for axis in zip(panel.edges, panel.place(sites).T, strict=True)
    )
    filled, columns = np.unique(up * tiles.shape[1] + across, return_inverse=True)
    # A tile at the rim may have no cube behind it. It then shares in the nearest column.
    behind = KDTree(np.column_stack(np.divmod(filled, tiles.shape[1])))
    sources = behind.query(np.column_stack(np.divmod(tiles.cells, tiles.shape[1])))[1]
    gather = sparse.csr_array((np.ones(len(sites)), (columns, np.arange(len(sites)))))
    shares = tiles.areas / np.bincount(sources, tiles.areas)[sources]
    return _View(tiles, columns, sources, sparse.diags_array(shares) @ (gather @ spread)[sources])
