"""Points worth trying that are not mesh nodes: between nodes, on spikes and beside jumps."""

from functools import lru_cache

import numpy as np

from ..domains.base import Domain
from ..games.game import Side
from ..types import Floats, Integers, Mesh, Mixture
from .objective import Objective

MOST_SPIKES = 6
MOST_JUMPS = 4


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


def relief(mesh: Mesh, values: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and the highest value among each node and its neighbours."""
    around = values.take(mesh.neighbours.T)
    return np.minimum(values, around.min(axis=0)), np.maximum(values, around.max(axis=0))


def scatter(domain: Domain, mesh: Mesh, nodes: Integers, count: int) -> Floats:
    """Return `count` points spread over the cell of each of `nodes`, node after node.

    They follow Roberts' additive sequence, whose irrational steps avoid the lines that join nodes.
    Payoffs that compare coordinates tie on those lines.
    """
    freedom = domain.freedom
    root = (1.618033988749895, 1.324717957244746, 1.220744084605760)[freedom - 1]
    steps = np.array([root**-power for power in range(1, freedom + 1)])
    offsets: Floats
    if freedom == 1:
        offsets = (np.arange(count)[:, None] + steps) / count - 0.5
    else:
        offsets = (np.arange(1, count + 1)[:, None] * steps) % 1 - 0.5
    reach = node_reach(domain, mesh)[nodes, None]
    points = mesh.points[nodes, None] + (offsets @ domain.basis) * reach
    return domain.project(points.reshape(-1, domain.coordinates))


def beside(domain: Domain, points: Floats, distance: float) -> Floats:
    """Return points on every side of each of `points`, `distance` of the domain's width away."""
    freedom = domain.freedom
    if freedom == 1:
        directions = np.ones((1, 1))
    elif freedom == 2:
        angles = (np.arange(4) + 0.4) * np.pi / 4
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        directions = np.random.default_rng(0).standard_normal((freedom**2, freedom))
    least, most = domain.extent
    steps = np.vstack([directions, -directions]) @ domain.basis * (most - least) * distance
    return domain.project((points[:, None] + steps).reshape(-1, domain.coordinates))


@lru_cache(maxsize=16)
def spikes(side: Side) -> Floats:
    """Return points on peaks of the payoff that are too narrow for the mesh to show.

    The scan is many times finer than the mesh. It is affordable because it faces only two opposing
    points and is made once for a game.
    """
    domain, mesh = side.domain, side.domain.mesh()
    others = side.opponent.domain.sample(np.random.default_rng(0), 2)
    objective = Objective(side, Mixture(others, np.array([0.6, 0.4])))
    count = 128 if domain.freedom == 1 else 16
    points = scatter(domain, mesh, np.arange(len(mesh)), count)
    values = objective(points).reshape(-1, count)
    lowest, highest = relief(mesh, objective(mesh.points))
    excess = values.max(axis=1) - highest - (highest - lowest)
    nodes = np.argsort(-excess)[:MOST_SPIKES]
    nodes = nodes[excess[nodes] > 1e-4 * side.game.spread + objective.rounding]
    return points[nodes * count + values[nodes].argmax(axis=1)]


@lru_cache(maxsize=16)
def brinks(side: Side) -> Floats:
    """Return an interval's ends, and both sides of each jump against the opponent's extremes.

    Where a line of jumps leaves the opponent's domain, a player can get past all the opponent's
    atoms at once, however closely they crowd. That takes the last float before the jump.
    """
    domain, other = side.domain, side.opponent.domain
    if domain.coordinates > 1:
        return np.empty((0, domain.coordinates))
    line = np.sort(domain.mesh().points, axis=0)
    found = [line[[0, -1]]]
    for extreme in other.project(other.extent):
        objective = Objective(side, Mixture(extreme[None], np.ones(1)))
        steps = np.abs(np.diff(objective(line)))
        for cell in np.argsort(-steps)[:MOST_JUMPS]:
            found += _sides_of_jump(objective, line[cell : cell + 2])
    return np.unique(np.vstack(found), axis=0)


def _sides_of_jump(objective: Objective, ends: Floats) -> list[Floats]:
    """Close in on the first and on the last jump between two points, with ties in between."""
    least = 1e-3 * objective.side.game.spread
    found = []
    for near, far in (ends, ends[::-1]):
        for _ in range(10):
            points = np.linspace(near, far, 65)
            steps = np.abs(np.diff(objective(points)))
            if steps.max() < least:
                return []
            first = np.argmax(steps > 0.25 * steps.max())
            near, far = points[first], points[first + 1]
        found.append(np.array([near, far]))
    return found
