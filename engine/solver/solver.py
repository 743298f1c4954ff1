"""The reference solver: a double oracle (McMahan, Gordon and Blum 2003) over continuous domains.

Each step solves the finite game among the actions found so far, then adds every local best response
to its answer. If that leaves a wide gap, a last step spreads both players over fine meshes. Budgets
count steps, payoff evaluations and pivots, so a result never depends on the clock.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..games.game import Game, Side
from ..proof.objective import Objective
from ..proof.response import BestResponse, best_response
from ..proof.search import local_peaks
from ..types import Floats, Integers, Mixture
from .matrix import UNPLAYED, mirror_prox, solve_matrix

# Gaps, as shares of the payoff's range.
GOAL = 4e-7
CONVERGED = 1e-6
FAIR = 3e-4  # enough where the equilibrium has a density, which atoms approach slowly

MOST_STEPS = 200
# Work is counted in additions, of which a processor does about a billion a second.
WORK = 9e9
WORK_ON_DENSITIES = 4e9
WORK_ONCE_FAIR = 1e9  # on a density, and wherever the payoff can jump
DENSITY_ATOMS = 300  # a mixture with more is taken to be approaching a density
PIVOT_COST = 6  # for each entry of the table
SPREAD_NODES, SPREAD_STEPS, SPREAD_WORK = 2500, 1200, 5e8
SEEDS = 48
MOST_IDLE_STEPS = 6
MOST_ADDED = 64
# Of the domain's width. Actions packed closer against a jump would hide the gap from any search.
SEPARATION_AT_JUMPS = 1e-5


@dataclass(frozen=True, slots=True, eq=False)
class Roster:
    """One player's actions in the finite game, and the safest mixture found so far."""

    actions: Floats
    basis: Integers
    idle: Integers  # steps since each action was last played
    mixture: Mixture
    conceded: float  # the opponent's best reward against `mixture`


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    """The solver's state after `step` steps. x secures `lower`, and y concedes `upper`."""

    players: tuple[Roster, Roster]
    step: int = 0
    work: float = 0.0
    exhausted: bool = False  # adding best responses has done what it can
    finished: bool = False
    converged: bool = False

    @property
    def x(self) -> Mixture:
        return self.players[0].mixture

    @property
    def y(self) -> Mixture:
        return self.players[1].mixture

    @property
    def lower(self) -> float:
        return -self.players[0].conceded

    @property
    def upper(self) -> float:
        return self.players[1].conceded

    @property
    def gap(self) -> float:
        return self.upper - self.lower

    @property
    def progress(self) -> float:
        return 1.0 if self.finished else min(max(self.step / MOST_STEPS, self.work / WORK), 0.99)


def solve(game: Game) -> Solution:
    """Return the narrowest bracket on the game's value that the budget buys, with its mixtures.

    A costly payoff gets fewer evaluations.
    """
    solution = begin(game)
    while not solution.finished:
        solution = improve(game, solution)
    return solution


def begin(game: Game) -> Solution:
    """Return the state before the first step: a coarse mesh for each player."""
    players = []
    for side in game.sides:
        actions = _seeds(side)
        count = len(actions)
        basis, mixture = np.full(count, UNPLAYED[side.player]), Mixture.of(actions, np.ones(count))
        players.append(Roster(actions, basis, np.zeros(count, np.int64), mixture, np.inf))
    return Solution((players[0], players[1]))


def improve(game: Game, solution: Solution) -> Solution:
    """Take one step. The last one measures the bracket again, with a denser search."""
    price = 2 + 0.7 * game.entry_cost
    if solution.exhausted:
        return _spread(game, solution, price)
    x, y = solution.players
    table = _table(game, x.actions, y.actions)
    finite = solve_matrix(table, (x.basis, y.basis))
    work = solution.work + table.size * (price + PIVOT_COST * finite.pivots)
    value = game.middle + game.spread * float(np.sum(finite.weights[0] @ table * finite.weights[1]))

    players, replies = [], []
    for side, player in zip(game.sides, solution.players, strict=True):
        weights = finite.weights[side.player]
        mixture = Mixture.of(player.actions, np.where(weights > 1e-12, weights, 0))
        rival = side.opponent
        known = solution.players[rival.player].actions
        peaks = local_peaks(rival, mixture, known)
        work += peaks.work
        replies.append(peaks)
        player = _keep_safest(side, player, mixture, peaks)
        players.append(_retire_idle(side, player, finite.basis[side.player]))
    x, y = (
        _recruit(side, players[side.player], replies[1 - side.player], side.sign * value)
        for side in game.sides
    )
    stuck = all(len(new.idle) == len(old.idle) for new, old in zip((x, y), players, strict=True))
    solution = Solution((x, y), solution.step + 1, work)

    allowed = WORK
    if game.can_jump or max(map(np.count_nonzero, finite.weights)) > DENSITY_ATOMS:
        fair = game.can_jump or solution.gap <= FAIR * game.spread
        allowed = WORK_ONCE_FAIR if fair else WORK_ON_DENSITIES
    spent = solution.step >= MOST_STEPS or work >= allowed
    if not (spent or stuck or solution.gap <= GOAL * game.spread):
        return solution
    solution, missed = _check(game, solution, price)
    if missed and not spent and not game.can_jump:
        return solution
    return (
        _finish(game, solution)
        if solution.gap <= FAIR * game.spread
        else replace(solution, exhausted=True)
    )


def _table(game: Game, xs: Floats, ys: Floats) -> Floats:
    return np.nan_to_num((game.payoff(xs, ys) - game.middle) / game.spread, copy=False)


def _finish(game: Game, solution: Solution) -> Solution:
    # Where the payoff jumps there may be no value, and no search can rule that out.
    converged = solution.gap <= CONVERGED * game.spread and not game.can_jump
    return replace(solution, finished=True, converged=converged)


def _spread(game: Game, solution: Solution, price: float) -> Solution:
    """Try mixtures on meshes, with more atoms than a linear programme can afford."""
    size = min(SPREAD_NODES, int((SPREAD_WORK / price) ** 0.5))
    meshes = [side.domain.mesh(size) for side in game.sides]
    xs, ys = (mesh.points for mesh in meshes)
    parts = [_table(game, rows, ys).astype(np.float32) for rows in np.array_split(xs, 16)]
    steps = int(SPREAD_STEPS * np.clip(2 * (1 - solution.work / WORK), 0.25, 1))
    # At jumps the ties between nodes cost more than a closer answer on the mesh would gain.
    weights = mirror_prox(np.vstack(parts), steps, 3 * FAIR if game.can_jump else FAIR / 2)
    players = list(solution.players)
    for side in game.sides:
        own, other = side.player, 1 - side.player
        offers = [Mixture.of(meshes[own].points, np.where(weights[own] > 1e-8, weights[own], 0))]
        if game.can_jump:
            offers.append(_cautious(side, meshes[other].points))
        for mixture in offers:
            peaks = best_response(side.opponent, mixture, tolerance=1e-8 * game.spread)
            players[own] = _keep_safest(side, players[own], mixture, peaks)
    return _finish(game, Solution((players[0], players[1]), solution.step + 1, solution.work))


def _cautious(side: Side, replies: Floats) -> Mixture:
    """Return the best mixture of a few actions far apart, which no tie with a reply can flatter."""
    actions = _seeds(side)
    pair = (replies, actions) if side.player else (actions, replies)
    return Mixture.of(actions, solve_matrix(_table(side.game, *pair)).weights[side.player])


def _seeds(side: Side) -> Floats:
    actions = side.domain.mesh(SEEDS).points
    # A polygon's coarsest mesh still holds every corner.
    return actions[:: 1 + len(actions) // (4 * SEEDS)]


def _keep_safest(side: Side, player: Roster, mixture: Mixture, peaks: BestResponse) -> Roster:
    """Keep whichever of the old and the new mixture concedes less to every reply now known."""
    held = Objective(side.opponent, player.mixture)
    conceded = max(player.conceded, held(peaks.points).max() + _margin(held))
    offered = peaks.bound + _margin(held)
    if offered < conceded:
        return replace(player, mixture=mixture, conceded=float(offered))
    return replace(player, conceded=float(conceded))


def _margin(objective: Objective) -> float:
    """Return what a search may stop short of a peak. Adding it keeps an exact value bracketed."""
    game = objective.side.game
    return objective.rounding + 5e-9 * (game.high - game.low)


def _retire_idle(side: Side, player: Roster, basis: Integers) -> Roster:
    """Drop actions long unplayed, which would only slow the linear programme."""
    idle = np.where(basis == UNPLAYED[side.player], player.idle + 1, 0)
    kept = (idle <= MOST_IDLE_STEPS) | (len(idle) < 2 * SEEDS)
    return replace(player, actions=player.actions[kept], basis=basis[kept], idle=idle[kept])


def _recruit(side: Side, player: Roster, peaks: BestResponse, reward: float) -> Roster:
    """Add the replies that earn more than `reward` and are not actions already."""
    points = peaks.points[peaks.values > reward + 0.02 * GOAL * side.game.spread]
    least, most = side.domain.extent
    apart = np.abs((points[:, None] - player.actions) / (most - least)).max(axis=2)
    new = np.flatnonzero(apart.min(axis=1) > (SEPARATION_AT_JUMPS if side.game.can_jump else 1e-13))
    points, nearest = points[new][:MOST_ADDED], apart.argmin(axis=1)[new][:MOST_ADDED]
    if side.domain.freedom == 1 and len(points) <= MOST_ADDED // 4 and not side.game.can_jump:
        # A reply alone halves the distance to an equilibrium's atom. Its flanks halve it again.
        strides = np.multiply.outer([-0.5, 0, 0.5], points - player.actions[nearest])
        points = np.unique(side.domain.project((points + strides).reshape(-1, len(least))), axis=0)
    return replace(
        player,
        actions=np.vstack([player.actions, points]),
        basis=np.append(player.basis, np.full(len(points), UNPLAYED[side.player])),
        idle=np.append(player.idle, np.zeros(len(points), np.int64)),
    )


def _check(game: Game, solution: Solution, price: float) -> tuple[Solution, bool]:
    """Search a finer mesh for replies that the steps missed, and say if there were any."""
    players, work = list(solution.players), solution.work
    missed = False
    for side in game.sides:
        own, other = side.player, 1 - side.player
        mixture, conceded = players[other].mixture, players[other].conceded
        peaks = best_response(side, mixture, tolerance=1e-8 * game.spread)
        work += peaks.work
        found = float(peaks.bound + _margin(Objective(side, mixture)))
        players[other] = replace(players[other], conceded=max(conceded, found))
        if found > conceded + 0.25 * CONVERGED * game.spread:
            missed = True
            players[own] = _recruit(side, players[own], peaks, conceded)
    return Solution((players[0], players[1]), solution.step, work), missed
