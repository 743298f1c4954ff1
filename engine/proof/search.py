"""Local best responses, found by climbing from a mesh's peaks. A search proves nothing."""

import numpy as np

from ..domains.staggering import node_reach
from ..games.game import Side
from ..types import Floats, Integers, Mesh, Mixture
from .climbing import climb
from .objective import Objective
from .replies import BestResponse, by_enumeration

MOST_CLIMBS = 48
# Payoffs evaluated in one move of all the climbs, which buy more of them and more trials.
PAIRS_IN_A_MOVE = 400_000


def local_peaks(
    side: Side,
    opponent: Mixture,
    starts: Floats | None = None,
    *,
    tolerance: float | None = None,
    scanning: bool = True,
) -> BestResponse:
    """Climb from the best of some `starts`, and from the mesh's peaks if `scanning`.

    The `bound` is only the best value found.
    """
    objective, domain = Objective(side, opponent), side.domain
    if domain.actions is not None:
        return by_enumeration(side, opponent, domain.actions, MOST_CLIMBS)
    mesh, least_trials = domain.mesh(), 4 + 2 * domain.freedom
    count = int(np.clip(PAIRS_IN_A_MOVE // (objective.atoms * least_trials), 12, MOST_CLIMBS))
    loose = np.empty((0, domain.coordinates)) if starts is None else starts
    nodes = np.empty(0, np.int64)
    if scanning or not len(loose):
        nodes = _summits(mesh, objective(mesh.points), count)
        if opponent.points.shape[1] == domain.coordinates:
            # Kinks and jumps tend to lie on the opponent's atoms.
            heaviest = np.argsort(-opponent.weights)[:count]
            loose = np.vstack([loose, domain.project(opponent.points[heaviest])])
    values = objective(loose)
    chosen = np.argsort(-values)[: count // 4]
    points = np.vstack([mesh.points[nodes], loose[chosen]])
    values = np.append(objective(mesh.points[nodes]), values[chosen])
    reach = node_reach(domain, mesh)[np.append(nodes, np.full(len(chosen), len(mesh) // 2))]
    affordable = PAIRS_IN_A_MOVE // (objective.atoms * len(points)) if len(nodes) else 0
    tolerance = 2e-8 * side.game.spread if tolerance is None else tolerance
    points, values = climb(
        objective,
        points,
        values,
        reach,
        trials=int(np.clip(affordable, least_trials, 24)),
        tolerance=tolerance + objective.rounding,
        finest=1e-11 if len(nodes) else 1e-2,
    )
    kept = _distinct(points, values, reach)
    work = objective.evaluations * (2 + 0.7 * side.game.entry_cost)
    return BestResponse(points[kept], values[kept], float(values[kept[0]]), work)


def _summits(mesh: Mesh, values: Floats, count: int) -> Integers:
    """Return the local maxima that could rise highest between their neighbours."""
    around = values.take(mesh.neighbours.T)
    summits = np.flatnonzero(values >= around.max(axis=0))
    return summits[np.argsort((around.min(axis=0) - 2 * values)[summits])[:count]]


def _distinct(points: Floats, values: Floats, reach: Floats) -> Integers:
    """Return the points' indices, best first, without those very near a better one."""
    order = np.argsort(-values, kind="stable")
    scaled = points[order] / reach.max(axis=0)
    close = np.ones((len(order), len(order)), dtype=bool)
    for column in scaled.T:
        close &= np.abs(column[:, None] - column) < 0.1
    return order[close.argmax(axis=1) == np.arange(len(order))]
