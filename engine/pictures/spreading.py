"""Which parts of a domain belong to which node of its mesh."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ..domains.base import Domain
from ..domains.geodesic import geodesic_metric
from ..types import Floats, Integers

NEAREST = 4
# The blur at the border between two nodes' cells, as a share of the distance between the nodes.
SOFTNESS = 0.5
# Balancing stops after about this many visits to a tie. Where ties are many, each picture's cell
# averages over many of them, and is flat without it.
BALANCING_WORK = 1_500_000


class PointIndex:
    """Points of a domain, indexed to find the nearest ones that no wall hides."""

    def __init__(self, domain: Domain, points: Floats):
        self.points = points
        self._domain = domain
        # Distance is counted in steps of the mesh, which need not be the same along each axis.
        mesh = domain.mesh()
        self._unit = np.abs(mesh.points[mesh.neighbours] - mesh.points[:, None]).max(axis=(0, 1))
        self._tree = KDTree(self._scaled(points), balanced_tree=False, compact_nodes=False)

    def around(self, places: Floats, count: int) -> tuple[Integers, Floats]:
        """Return indices and distances (n, count), nearest first; a hidden one is infinitely far.

        The first is never infinitely far: it is sought further afield, and failing that is hidden.
        """
        indices, distances = self._in_sight(places, count)
        lost = np.flatnonzero(np.isinf(distances[:, 0]))
        if len(lost):
            indices[lost, 0] = self._in_sight(places[lost], 16 * NEAREST)[0][:, 0]
            steps = (self.points[indices[lost, 0]] - places[lost]) / self._unit
            distances[lost, 0] = np.linalg.norm(steps, axis=1)
        return indices, distances

    def nearest(self, places: Floats) -> Integers:
        return self.around(places, 1)[0][:, 0]

    def _in_sight(self, places: Floats, count: int) -> tuple[Integers, Floats]:
        ranks = np.arange(min(count, len(self.points))) + 1
        distances, indices = self._tree.query(self._scaled(places), ranks)
        if not self._domain.rings:
            return indices, distances
        metric = geodesic_metric(self._domain, self._domain)
        seen = metric.sees(np.repeat(places, len(ranks), axis=0), self.points[indices.ravel()])
        distances[~seen.reshape(indices.shape)] = np.inf
        order = np.argsort(distances, axis=1, kind="stable")
        return np.take_along_axis(indices, order, 1), np.take_along_axis(distances, order, 1)

    def _scaled(self, points: Floats) -> Floats:
        return (points - self._domain.extent[0]) / self._unit


def spreading(
    nodes: PointIndex, weights: Floats, sites: PointIndex, sizes: Floats
) -> sparse.csr_array:
    """Return the share of each node's mass (columns) that goes to each site (rows).

    Nodes are tied to the sites near them, and Sinkhorn's iteration scales the ties until the mesh's
    weights fill every site in proportion to its size. So uniform play looks flat, however the mesh
    falls on the grid.
    """
    near_nodes, to_nodes = nodes.around(sites.points, NEAREST)
    near_sites, to_sites = sites.around(nodes.points, NEAREST)
    spacing = max(np.median(found[np.isfinite(found)]) for found in (to_nodes, to_sites))

    def ties(indices: Integers, distances: Floats, columns: int) -> sparse.csr_array:
        excess = (distances**2 - distances[:, :1] ** 2) / (2 * (SOFTNESS * spacing) ** 2)
        strengths = np.where(excess < 12, np.exp(-excess), 0.0)
        starts = np.arange(len(indices) + 1) * indices.shape[1]
        return sparse.csr_array(
            (strengths.ravel(), indices.ravel(), starts), (len(indices), columns)
        )

    kernel = ties(near_nodes, to_nodes, len(weights)) + ties(near_sites, to_sites, len(sizes)).T
    transposed, shares = kernel.T, sizes / sizes.sum()
    per_node = weights
    for _ in range(np.clip(BALANCING_WORK // kernel.nnz, 5, 60)):
        per_site = shares / (kernel @ per_node)
        per_node = weights / (transposed @ per_site)
    return sparse.diags_array(per_site) @ kernel @ sparse.diags_array(per_node / weights)
