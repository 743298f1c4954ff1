"""Move a mesh's nodes off their rows and columns, for payoffs that compare coordinates.

On a lattice whole rows of nodes tie, and a reply between two rows beats them all at once.
"""

from functools import lru_cache

import numpy as np

from ..types import Floats, Mesh
from .base import Domain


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
    """Move each node within its own cell. A node on the boundary stays, so corners can be played."""
    if domain.freedom == 1 or domain.actions is not None:
        return mesh
    # Roberts' sequence spreads the nodes of each row evenly across it.
    root = (1.324717957244746, 1.220744084605760)[domain.freedom - 2]
    offsets = np.outer(np.arange(len(mesh)), root ** -np.arange(1.0, domain.freedom + 1)) % 1 - 0.5
    reach = node_reach(domain, mesh)
    steps = np.vstack([domain.basis, -domain.basis])[:, None] * reach / 4
    inside = domain.contains((mesh.points + steps).reshape(-1, domain.coordinates))
    inner = inside.reshape(len(steps), -1).all(axis=0)
    moved = domain.project(mesh.points + SCALE * (offsets @ domain.basis) * reach)
    points = np.where(inner[:, None], moved, mesh.points)
    points.setflags(write=False)
    return Mesh(points, mesh.weights, mesh.neighbours)


SCALE = 1.0
