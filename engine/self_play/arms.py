"""The arms of a bandit learner: the few nodes that it plays, which grow in number with the round.

Each arm must be tried to be known, so K arms cost about √(K/t) in regret per round, while arms h
apart lose about L·h. In n dimensions the two balance when h falls like t^(−1/(n+2)). Nothing here
depends on the payoff, which a bandit learner may not see.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..domains.base import Domain
from ..timeline import next_frame
from ..types import Floats, Integers, Mesh

# Phase j has 2^j + 1 arms along each axis, and begins near round PATIENCE · 2^(j·(n+2)).
PATIENCE = 8
MOST_ARMS = 2000


@dataclass(frozen=True, slots=True, eq=False)
class Phase:
    """The arms that are played after round `begins`. Those of the phase before come first."""

    begins: int
    nodes: Integers  # (K,) their places in the mesh
    parents: Integers  # for each new arm, the nearest of the phase before
    reach: float  # no point of the domain is farther from an arm

    def inherited(self, weights: Floats) -> Floats:
        """Share the weight of each earlier arm equally between it and its children."""
        family = np.append(np.arange(len(weights)), self.parents)
        return (weights / np.bincount(family))[family]


def phase_at(domain: Domain, mesh: Mesh, t: float) -> int:
    """Return the number of the phase in which round t is played."""
    number = 0
    while _size(domain, mesh, number + 1) > _size(domain, mesh, number):
        if _begins(domain, number + 1) >= t:
            break
        number += 1
    return number


def _first_level(domain: Domain) -> int:
    return 2 if domain.freedom == 1 else 1


def _size(domain: Domain, mesh: Mesh, number: int) -> int:
    if domain.actions is not None:
        return len(mesh)
    return int(
        min((2 ** (number + _first_level(domain)) + 1) ** domain.freedom, len(mesh), MOST_ARMS)
    )


def _begins(domain: Domain, number: int) -> int:
    level = number + _first_level(domain)
    return next_frame(min(PATIENCE * 2 ** (level * (domain.freedom + 2)), 10**10)) if number else 0


@lru_cache(maxsize=64)
def phase(domain: Domain, mesh: Mesh, number: int) -> Phase:
    """Add arms one by one, each at the node that is farthest from all before it."""
    if domain.actions is not None:
        return Phase(0, np.arange(len(mesh)), np.zeros(0, np.int64), 0.0)
    points = mesh.points

    def distances(point: Floats) -> Floats:
        return np.asarray(np.linalg.norm(points - point, axis=1))

    earlier = phase(domain, mesh, number - 1).nodes if number else np.zeros(0, np.int64)
    nodes = earlier.tolist() or [int(distances(mesh.weights @ points).argmax())]
    away = np.full(len(points), np.inf)
    for count in range(_size(domain, mesh, number)):
        if count == len(nodes):
            nodes.append(int(away.argmax()))
        away = np.minimum(away, distances(points[nodes[count]]))
    new = nodes[len(earlier) :] if number else []
    parents = [np.linalg.norm(points[earlier] - points[node], axis=1).argmin() for node in new]
    cell = np.abs(points[mesh.neighbours] - points[:, None]).max(axis=1)
    reach = away.max() + np.linalg.norm(cell, axis=1).max() / 2
    return Phase(
        _begins(domain, number), np.array(nodes), np.array(parents, np.int64), float(reach)
    )
