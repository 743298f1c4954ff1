"""A player whose learner picks a point, which it plays exactly."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..learners.bounds import Bound
from ..learners.checks import check_points
from ..proof.search import node_reach
from ..types import Arrays, Floats, Integers, Mesh, Mixture
from .player import Player
from .snapshot import PlayerSnapshot


@lru_cache(maxsize=8)
def _node_finder(mesh: Mesh) -> Callable[[Floats], Integers]:
    """Return the function from points (m, d) to their nearest nodes."""
    if mesh.points.shape[1] == 1:
        order = mesh.points[:, 0].argsort()
        borders = (mesh.points[order[1:], 0] + mesh.points[order[:-1], 0]) / 2
        return lambda points: order[borders.searchsorted(points[:, 0])]
    from scipy.spatial import KDTree  # Slow to import, and most runs do without it.

    tree = KDTree(mesh.points)
    return lambda points: np.asarray(tree.query(points)[1])


class PointPlayer(Player):
    """Its average play merges the points that are nearest to one node into their mean.

    That keeps the atoms few, keeps the mean of play exact, and follows play that settles between
    nodes all the way there.
    """

    def __init__(self, *arguments: Any):
        super().__init__(*arguments)
        # For each node, the sum of the points' offsets from it: plain, then weighted.
        self._offsets = np.zeros((2, *self.mesh.points.shape))
        self._played = self.seat.position.copy()

    @property
    def mixture(self) -> Mixture:
        return self._merged(self.counts, self._offsets[0])

    @property
    def average(self) -> Mixture:
        return self._merged(self.weighted, self._offsets[1]) if self.power else self.mixture

    @property
    def strategy(self) -> Mixture:
        return Mixture(self.side.domain.project(self.seat.position[None].copy()), np.ones(1))

    def _merged(self, counts: Floats, offsets: Floats) -> Mixture:
        held = np.flatnonzero(counts)
        means = self.mesh.points[held] + offsets[held] / counts[held, None]
        return Mixture(self.side.domain.project(means), counts[held] / counts[held].sum())

    def _nearest(self, points: Floats) -> Integers:
        return _node_finder(self.mesh)(points)

    def bound(self) -> Bound | None:
        """A learner that reads rewards on the mesh competes with nodes, which lose up to G·h."""
        bound = super().bound()
        if bound is None or not self.learner.needs_rewards:
            return bound
        reach = float(np.linalg.norm(node_reach(self.side.domain, self.mesh), axis=1).max()) / 2
        terms = replace(bound.terms, constants=bound.terms.constants | {"h": reach})
        return Bound(terms, lambda t: bound.curve(t) + (self.setting.lipschitz or 0.0) * reach)

    def check(self) -> None:
        check_points(self.learner, self.side.domain, self.seat.position[None])

    def record(self, points: Floats, first: int) -> None:
        check_points(self.learner, self.side.domain, np.vstack([points, self.seat.position]))
        self._played, nodes, size = points[-1].copy(), self._nearest(points), len(self.mesh)
        offsets = points - self.mesh.points[nodes]
        rounds = np.arange(first + 1.0, first + len(points) + 1)
        tallies = [(self.counts, 0), (self.weighted, self.power)][: 2 if self.power else 1]
        for (counts, power), sums in zip(tallies, self._offsets, strict=False):
            weights = rounds**power
            counts[:size] += np.bincount(nodes, weights, size)
            for axis, along in enumerate(offsets.T):
                sums[:, axis] += np.bincount(nodes, weights * along, size)

    def snapshot(self, t: int, best: Floats, opponent: Mixture) -> PlayerSnapshot:
        point = self.strategy.points
        return replace(
            super().snapshot(t, best, opponent),
            masses=np.eye(1, len(self.counts), self._nearest(point)[0])[0],
            played=self._played,
            drawn=point[0],
            average=self.average,
            picks_point=True,
        )

    def checkpoint(self) -> Arrays:
        return super().checkpoint() | {"offsets": self._offsets.copy()}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self._offsets = state["offsets"].copy()
