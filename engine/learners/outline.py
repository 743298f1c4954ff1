"""A convex domain and the state of a projecting learner, as the flat array that a step keeps."""

from itertools import combinations

import numpy as np

from ..domains.base import Domain
from ..types import Floats
from .base import Setting

# Where things are. A vector takes three places, and a point of the domain up to four.
DIAMETER, RADIUS, FREEDOM, WALLS, EDGES, STEEPEST = range(6)
POINT, PULL, CURVATURE, CENTER, BASIS, BASE, BASE_RATE, HEADER = 6, 9, 12, 21, 25, 37, 40, 41
# The header is followed by the walls (normal, offset, two tangents), then edges (start, span).
WALL, EDGE = 10, 6


def _edges(normals: Floats, offsets: Floats, freedom: int) -> Floats:
    """Clip each line in which k − 1 walls meet by the other walls."""
    edges = []
    for meeting in map(list, combinations(range(len(normals)), freedom - 1)):
        planes = np.vstack([normals[meeting], np.eye(3)[freedom:]])
        along = np.cross(*planes)
        if along @ along < 1e-18:
            continue
        heights = np.append(offsets[meeting], np.zeros(4 - freedom))
        start = np.linalg.solve(np.vstack([planes, along]), heights)
        speed, room = normals @ along, offsets - normals @ start
        ahead, behind = speed > 1e-12, speed < -1e-12
        low, high = (room[behind] / speed[behind]).max(), (room[ahead] / speed[ahead]).min()
        if high - low > 1e-14 and (room[~ahead & ~behind] > -1e-9).all():
            edges.append([*(start + low * along), *((high - low) * along)])
    return np.array(edges).reshape(-1, EDGE)


def outline(domain: Domain, steepest: float = np.inf) -> Floats:
    """Lay out a convex domain, with the point at its centre. Gradients are cut at `steepest`."""
    constraints, diameter, freedom = domain.constraints, domain.diameter, domain.freedom
    if constraints is None:
        raise ValueError("Only a convex domain has a projection.")
    basis = np.zeros((domain.coordinates, 3))
    basis[:, :freedom] = domain.basis.T
    normals = constraints.normals @ basis
    offsets = (constraints.offsets - constraints.normals @ constraints.center) / diameter
    tangents = np.linalg.svd(normals[:, None, :]).Vh[:, 1:].reshape(-1, 6)
    edges = _edges(normals, offsets, freedom) if len(normals) else np.zeros((0, EDGE))

    header = np.zeros(HEADER)
    radius = constraints.radius / diameter
    header[:POINT] = diameter, radius, freedom, len(normals), len(edges), steepest
    header[CENTER : CENTER + len(basis)] = constraints.center
    header[BASIS : BASIS + basis.size] = basis.ravel()
    return np.concatenate([header, np.column_stack([normals, offsets, tangents]), edges], axis=None)


def steepness(setting: Setting) -> float:
    """Return G or, where rewards jump or are flat, the slope that crosses their range once."""
    return setting.lipschitz or setting.spread / setting.domain.diameter


def outline_memory(setting: Setting) -> Floats:
    # Far above any gradient that the setting allows, so only a cusp is ever cut.
    return outline(setting.domain, steepest=100 * steepness(setting))
