"""Move a mesh's nodes off their rows and columns, for payoffs that compare coordinates.

On a lattice whole rows of nodes tie, and a reply between two rows beats them all at once.
"""

from functools import lru_cache

import numpy as np

from ..types import Floats, Mesh
from .base import Domain

# A domain that fills less of its bounding box than one part in this many keeps its mesh.
MOST_BATCHES = 40


@lru_cache(maxsize=16)
def node_reach(domain: Domain, mesh: Mesh) -> Floats:
    """Return how far each node's neighbours lie along each coordinate, shaped (n, d)."""
    reach = np.zeros_like(mesh.points)
    for column in mesh.neighbours.T:
        np.maximum(reach, np.abs(mesh.points[column] - mesh.points), out=reach)
    if domain.freedom < domain.coordinates:
        # Shares must move by the same measure in every coordinate to keep their sum.
        reach[:] = reach.max(axis=1, keepdims=True)
    return np.maximum(reach, 0.5 * np.median(reach, axis=0))


@lru_cache(maxsize=16)
def staggered(domain: Domain, mesh: Mesh) -> Mesh:
    """Replace the inner nodes by as many whose coordinates are each evenly spread.

    Nodes on the boundary stay, so that corners can be played.
    """
    if domain.freedom == 1 or domain.actions is not None:
        return mesh
    steps = np.vstack([domain.basis, -domain.basis])[:, None] * node_reach(domain, mesh) / 4
    inside = domain.contains((mesh.points + steps).reshape(-1, domain.coordinates))
    inner = np.flatnonzero(inside.reshape(len(steps), -1).all(axis=0))
    spread = evenly_spread(domain, len(inner))
    if len(spread) < len(inner) or not len(inner):
        return mesh
    from scipy.spatial import KDTree  # Slow to import, and few games need it.

    points, weights = mesh.points.copy(), mesh.weights.copy()
    points[inner], weights[inner] = spread, weights[inner].mean()
    scaled = points / np.ptp(domain.extent, axis=0)
    nearest = KDTree(scaled).query(scaled, min(mesh.neighbours.shape[1] + 1, len(mesh)))[1]
    points.setflags(write=False)
    return Mesh(points, weights, nearest[:, 1:])


def evenly_spread(domain: Domain, count: int) -> Floats:
    """Return the first points of Roberts' additive sequence that fall in the domain.

    They are fewer than `count` if the domain is very thin.
    """
    freedom, (low, high) = domain.freedom, domain.extent
    root = (1.618033988749895, 1.324717957244746, 1.220744084605760)[freedom - 1]
    found = np.empty((0, domain.coordinates))
    for batch in range(MOST_BATCHES):
        ranks = np.arange(batch * count, (batch + 1) * count)
        shares = (0.5 + np.outer(ranks, root ** -np.arange(1.0, freedom + 1))) % 1
        if freedom < domain.coordinates:
            shares = np.column_stack([shares, 1 - shares.sum(axis=1)])
        points = low + shares * (high - low)
        found = np.vstack([found, domain.project(points[domain.contains(points)])])
        if len(found) >= count:
            break
    return found[:count]
