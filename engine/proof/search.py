"""Best responses over the whole continuous domain, which regret and gap are measured against.

Every value returned is the reward of a real point, so a search can only understate a gap.
"""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..games.game import Side
from ..types import Floats, Integers, Mesh, Mixture
from .climbing import climb
from .objective import Objective
from .probes import beside, brinks, node_reach, relief, scatter, spikes

MOST_RESTARTS = 3


@dataclass(frozen=True, slots=True)
class Budget:
    """What a search may spend. Pairs are payoff evaluations: own points times opposing atoms."""

    scouting: int  # pairs for a first look between the nodes
    sweeping: int  # pairs for the cells that may still hide the best point
    starts: int  # local searches, however many atoms there are
    move: int  # pairs for one move of all local searches, which buy more starts and trials
    tolerance: float  # as a share of the payoff's range
    limits: bool  # whether to go right up to jumps; such points make poor nodes


class Effort(Enum):
    FRAME = None  # once a frame: one small evaluation around the best node
    REFINE = Budget(20_000, 40_000, 3, 20_000, 1e-5, limits=False)  # nodes worth adding
    ORACLE = Budget(2_000, 1_000_000, 48, 400_000, 2e-8, limits=False)  # a step of the solver
    FINAL = Budget(200_000, 20_000_000, 12, 100_000, 1e-9, limits=True)  # a figure to report


@dataclass(frozen=True, slots=True, eq=False)
class Peaks:
    """Distinct local maxima (p, d), best first, and their average rewards in payoff units."""

    points: Floats
    values: Floats
    evaluations: int  # of the payoff, which the search took


def best_responses(
    side: Side,
    opponent: Mixture,
    mesh: Mesh,
    extra: Floats,
    values: Floats | None,
    effort: Effort,
) -> Peaks:
    """Return the best points of a player's domain against a mixture.

    `extra` (k, d) are nodes that follow the mesh's. `values` (n + k,) ranks all the nodes: their
    average rewards, divided by the payoff's range, up to a constant. With None they are computed.
    """
    objective, budget = Objective(side, opponent), effort.value
    if (actions := side.domain.actions) is not None:
        rewards = objective(actions)
        order = np.argsort(-rewards, kind="stable")
        return Peaks(actions[order], rewards[order], objective.evaluations)
    usual = side.domain.mesh()
    if len(mesh) * (1 if effort is Effort.FINAL else 8) < len(usual):
        # A coarse mesh may limit the players, but not the measurement.
        mesh, values = usual, None
    if values is None:
        ranking = objective(np.vstack([mesh.points, extra]))
    elif budget is None:
        ranking = values
    else:
        top = int(values[: len(mesh)].argmax())
        ranking = (values.astype(float) - values[top]) * side.game.spread
        ranking += objective(mesh.points[top : top + 1])
    if budget is None:
        return _glance(objective, mesh, extra, ranking)
    return _search(objective, mesh, extra, ranking, budget)


def _glance(objective: Objective, mesh: Mesh, extra: Floats, ranking: Floats) -> Peaks:
    """Try the best nodes, and the points half-way from the best one to its best neighbours."""
    side, domain = objective.side, objective.side.domain
    top = ranking[: len(mesh)].argmax()
    around = mesh.neighbours[top]
    around = around[around != top]
    around = around[np.argsort(-ranking[around])[: domain.freedom + 1]]
    node = mesh.points[top : top + 1]
    tried = [node, domain.project(0.5 * (node + mesh.points[around])), spikes(side)]
    if len(extra):
        tried.append(extra[ranking[len(mesh) :].argmax(), None])
    if side.game.can_jump:
        tried += [brinks(side), scatter(domain, mesh, np.append(around, top), 2)]
        tried.append(_near_atoms(objective, 2 if domain.freedom == 1 else 1, 1e-9))
    points = np.concatenate(tried)
    values = objective(points)
    best = values.argmax()
    return Peaks(points[best, None], values[best, None], objective.evaluations)


def _search(
    objective: Objective, mesh: Mesh, extra: Floats, ranking: Floats, budget: Budget
) -> Peaks:
    """Look between the nodes, then climb from the most promising points."""
    side, domain = objective.side, objective.side.domain
    least_trials = 4 + 2 * domain.freedom
    count = int(np.clip(budget.move // (objective.atoms * least_trials), budget.starts, 256))
    points, values = _survey(objective, mesh, ranking[: len(mesh)], budget)
    # Peaks that share a cell lie on or between atoms, so a few atoms need few such starts.
    spare = min(count // 2, objective.atoms * domain.freedom**2) + 1
    nodes = _promising(mesh, values, count, spare // 8 + 1)
    reach = node_reach(domain, mesh)

    loose = _loose_points(objective, budget)
    loose_values = np.append(ranking[len(mesh) :], objective(loose))
    loose = np.vstack([extra, loose])[np.argsort(-loose_values)[:spare]]
    # A spike's flank can be lower than any other start, and its tip higher.
    loose = np.vstack([loose, spikes(side)])
    starts = np.vstack([points[nodes], loose])
    reach = np.vstack([reach[nodes], np.broadcast_to(reach[len(mesh) // 2] / 4, loose.shape)])

    trials = int(np.clip(budget.move // (objective.atoms * len(starts)), least_trials, 24))
    tolerance = budget.tolerance * side.game.spread + objective.rounding
    finest = 1e-2 if side.game.can_jump and not budget.limits else 1e-11
    points, values = climb(objective, starts, objective(starts), reach, trials, tolerance, finest)
    if budget.limits:
        best = [int(values.argmax())]
        points[best], values[best] = _polish(objective, points[best], reach[best], tolerance)
        values = np.minimum(values, values[best])
    kept = _distinct(points, values, reach)
    return Peaks(points[kept], values[kept], objective.evaluations)


def _polish(
    objective: Objective, point: Floats, reach: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """Climb afresh from the best point (1, d), since a search can stall where kinks cross."""
    side, opponent = objective.side, objective.opponent
    if side.domain.freedom > 1 and not side.game.can_jump:
        value = objective(point)
        for _ in range(MOST_RESTARTS):
            reach, before = reach / 16, value[0]
            point, value = climb(objective, point, value, reach, 12, tolerance, 1e-9)
            if value[0] - before <= tolerance:
                break
    # Weights add up to 1 only roughly. Averaging differences keeps equal rewards exact.
    rewards = side.rewards(point, opponent.points)
    return point, rewards[:, 0] + (rewards - rewards[:, :1]) @ opponent.weights


def _survey(
    objective: Objective, mesh: Mesh, ranking: Floats, budget: Budget
) -> tuple[Floats, Floats]:
    """Return the best point found in each node's cell, and its value.

    A cell can hide about as much as its node stands above its lowest neighbour. Cusps and jumps at
    every node hide more, and leave no trace in the ranking, so scouts measure how much.
    """
    points, values = mesh.points.copy(), ranking.copy()

    def probe(nodes: Integers, count: int) -> Floats:
        tried = scatter(objective.side.domain, mesh, nodes, count)
        found = objective(tried).reshape(-1, count)
        best = found.max(axis=1)
        better = np.flatnonzero(best > values[nodes])
        points[nodes[better]] = tried[better * count + found[better].argmax(axis=1)]
        values[nodes[better]] = best[better]
        return best

    lowest, highest = relief(mesh, ranking)
    promise = 2 * ranking - lowest
    order = np.argsort(-promise)
    scouts = int(np.clip(budget.scouting // (2 * objective.atoms), 8, 128))
    nodes = order[np.unique((len(mesh) ** np.linspace(0, 1, scouts)).astype(int) - 1)]
    surprise = probe(nodes, 2) - np.maximum(promise, highest)[nodes]
    hidden = max(surprise.max(), 0.0)

    affordable = max(budget.sweeping // objective.atoms, 16)
    nodes = order[promise[order] + 3 * hidden >= values.max()][: affordable // 2]
    if len(nodes):
        # Sweep closely where scouts were surprised, or where that costs next to nothing.
        points_due = affordable if hidden else budget.scouting // objective.atoms
        most = 8 * objective.side.domain.freedom
        probe(nodes, int(np.clip(points_due // len(nodes), 2, most)))
    if budget.limits and objective.side.game.can_jump:
        # Crossing jumps leave slivers that no slope leads to.
        for count in (64, 8):
            probe(np.argsort(-values)[:count], min(affordable // 4, 4096) // count + 1)
    return points, values


def _promising(mesh: Mesh, values: Floats, count: int, others: int) -> Integers:
    """Return the local maxima that could rise highest, and the `others` highest nodes."""
    lowest, highest = relief(mesh, values)
    summits = np.flatnonzero(values >= highest)
    hopeful = summits[np.argsort((lowest - 2 * values)[summits])[:count]]
    # Two peaks can share a summit of the mesh, and a ridge can pass between its nodes.
    high = np.argpartition(-values, others)[:others]
    return np.union1d(hopeful, high)


def _loose_points(objective: Objective, budget: Budget) -> Floats:
    """Return the places that the opponent's atoms single out."""
    side = objective.side
    count = max(budget.sweeping // (20 * objective.atoms), 4)
    found = [_near_atoms(objective, count, 0.0)]
    if side.game.can_jump:
        count = max(budget.sweeping // (4 * side.domain.freedom**2 * objective.atoms), 4)
        found.append(_near_atoms(objective, count, 1e-9 if budget.limits else 1e-5))
        if side.domain.coordinates == 1:
            line = np.sort(_near_atoms(objective, count, 0.0), axis=0)
            found.append(0.5 * (line[1:] + line[:-1]))
        if budget.limits:
            found.append(brinks(side))
    return np.vstack(found)


def _near_atoms(objective: Objective, count: int, distance: float) -> Floats:
    """Return the opponent's heaviest atoms as own points, or points at a distance around them."""
    domain, opponent = objective.side.domain, objective.opponent
    if opponent.points.shape[1] != domain.coordinates:
        return np.empty((0, domain.coordinates))
    atoms = opponent.points
    if count < len(atoms):
        atoms = atoms[np.argpartition(-opponent.weights, count)[:count]]
    return beside(domain, atoms, distance) if distance else domain.project(atoms)


def _distinct(points: Floats, values: Floats, reach: Floats) -> Integers:
    """Return the points' indices, best first, without those very near a better one."""
    order = np.argsort(-values, kind="stable")
    scaled = points[order] / reach.max(axis=0)
    close = np.ones((len(order), len(order)), dtype=bool)
    for column in scaled.T:
        close &= np.abs(column[:, None] - column) < 0.1
    return order[close.argmax(axis=1) == np.arange(len(order))]
