"""The reward sequences that learners are compared on, all on the cube [−½, ½]ⁿ.

Nodes that earn the same reward in every round are merged into one, which changes no learner and
makes two of the scenarios one-dimensional.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import isqrt

import numpy as np

from ..domains.box import Box
from ..domains.lattice import odd_counts
from ..learners.base import Setting
from ..types import Floats, Integers, Mesh
from . import quadratics

DEFAULT_NODES = {1: 1025, 2: 65**2, 3: 25**3}
LIPSCHITZ = MAGNITUDE = 5.0  # of Example S.2, and of the random signs


@dataclass(frozen=True, slots=True, eq=False)
class Forms:
    """One sequence for all repetitions: u_t(s) = ½·zᵀ·F_t·z with z = (s, 1).

    `draw(seed, start, stop)` returns F_t for start < t ≤ stop, shaped (rounds, d + 1, d + 1).
    """

    draw: Callable[[int, int, int], Floats]


@dataclass(frozen=True, slots=True, eq=False)
class Cone:
    """u_t(s) = ±slope·|s − apex|, with signs of its own in each repetition.

    `heights` is the reward of each node when the sign is +.
    """

    apex: Floats
    slope: float
    heights: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Someone's own sequence: `rewards` is (rounds, n), from round 1.

    `slopes` (n, d, k) turns the rises from a node to its neighbours into a gradient.
    """

    rewards: Floats
    slopes: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Problem:
    """A scenario in one dimension. Learners act on `mesh`; node i of `grid` is its `cells[i]`."""

    setting: Setting
    grid: Mesh
    mesh: Mesh
    cells: Integers
    rewards: Forms | Cone | Table


@dataclass(frozen=True, slots=True)
class Scenario:
    title: str
    story: str
    learners: tuple[str, ...]  # compared unless others are chosen
    build: Callable[[Box, Mesh], Problem]

    def problem(self, dimension: int, nodes: int | None = None) -> Problem:
        cube = Box(bounds=((-0.5, 0.5),) * dimension)
        # With equal sides, one axis describes the whole grid.
        side = max(odd_counts(nodes or DEFAULT_NODES[dimension], dimension))
        return self.build(cube, cube.mesh(side**dimension))


def _means(grid: Mesh, cells: Integers, values: Floats) -> Floats:
    return np.bincount(cells, grid.weights * values) / np.bincount(cells, grid.weights)


def _merged(grid: Mesh, labels: Floats) -> tuple[Mesh, Integers]:
    """Merge the nodes that share a label into one at their centre of mass."""
    cells = np.unique_inverse(labels).inverse_indices
    points = np.column_stack([_means(grid, cells, axis) for axis in grid.points.T])
    weights = np.bincount(cells, grid.weights).astype(float)
    return Mesh(points, weights, np.arange(len(points))[:, None]), cells


def _quadratics(cube: Box, grid: Mesh) -> Problem:
    setting = Setting(
        domain=cube,
        spread=quadratics.MAGNITUDE,
        magnitude=quadratics.MAGNITUDE,
        lipschitz=quadratics.LIPSCHITZ,
        concavity=quadratics.CONCAVITY,
        exp_concavity=quadratics.exp_concavity(cube.coordinates),
        dual_norm=quadratics.dual_norm,
    )
    forms = Forms(partial(quadratics.random_forms, cube.coordinates))
    return Problem(setting, grid, grid, np.arange(len(grid)), forms)


def _alternating_forms(dimension: int, seed: int, start: int, stop: int) -> Floats:
    """u_t(s) = −a_t·s₁ − c_t. The paper's half-sized a_0 is played, as round 1."""
    t = np.arange(start, stop)
    slopes = LIPSCHITZ * np.where(t == 0, 0.5, 1 - 2 * (t % 2))
    forms = np.zeros((len(t), dimension + 1, dimension + 1))
    forms[:, 0, -1] = forms[:, -1, 0] = -slopes
    forms[:, -1, -1] = -np.abs(slopes)
    return forms


def _alternating(cube: Box, grid: Mesh) -> Problem:
    setting = Setting(cube, LIPSCHITZ, MAGNITUDE, LIPSCHITZ, concavity=0.0)
    forms = Forms(partial(_alternating_forms, cube.coordinates))
    return Problem(setting, grid, *_merged(grid, grid.points[:, 0]), forms)


def _random_signs(cube: Box, grid: Mesh) -> Problem:
    slope, apex = min(LIPSCHITZ, MAGNITUDE / cube.diameter), cube.extent[0].copy()
    distances = np.linalg.norm(grid.points - apex, axis=1)
    # Thin shells around the apex. The two best actions, at the ends, have a shell each.
    share = distances / distances.max()
    mesh, cells = _merged(grid, np.ceil(share * isqrt(len(grid))) + (share == 1))
    # On an interval the cone is a straight line, so either sign is concave.
    concavity = 0.0 if cube.coordinates == 1 else None
    setting = Setting(cube, slope * cube.diameter, MAGNITUDE, LIPSCHITZ, concavity)
    return Problem(
        setting, grid, mesh, cells, Cone(apex, slope, slope * _means(grid, cells, distances))
    )


SCENARIOS = {
    "quadratics": Scenario(
        "Random quadratics (Example S.1)",
        "Each round's reward is a hill with a random summit and shape. Learners that count on its "
        "curvature can do better than those that assume nothing.",
        ("gp", "ogd", "ftal", "ewoo", "entropy", "norm:1.5"),
        _quadratics,
    ),
    "alternating": Scenario(
        "Alternating affine rewards (Example S.2)",
        "The reward tilts left and right in turn, so the best action so far is always the worst "
        "one next. Greedy never learns, and dual averaging does.",
        ("entropy", "norm:1.01", "norm:1.05", "norm:1.5", "norm:1.75", "greedy"),
        _alternating,
    ),
    "random-signs": Scenario(
        "Random signs (Theorem 4)",
        "A coin decides each round whether it pays to be near one corner or far from it. Nothing "
        "can be learned, so on average no learner beats the worst-case lower bound.",
        ("entropy", "norm:1.5", "greedy", "gp"),
        _random_signs,
    ),
}
