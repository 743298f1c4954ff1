"""The reference solver: a double oracle (McMahan, Gordon and Blum 2003) over continuous domains.

Each step solves the finite game among the actions found so far, then adds every local best response
to its answer. Budgets count steps and payoff evaluations, so a result never depends on the clock.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..games.game import Game, Side
from ..types import Floats, Integers, Mixture
from .matrix import UNPLAYED, solve_matrix
from .objective import Objective
from .search import Effort, Peaks, best_responses

# Gaps, as shares of the payoff's range.
GOAL = 2e-8  # as close as the linear programme's tolerances allow
CONVERGED = 1e-6
FAIR = 3e-4  # enough where the equilibrium has a density, which atoms approach slowly

MOST_STEPS = 200
# In payoff evaluations, or what the linear programme does in the same time.
WORK = 3e8
WORK_ONCE_FAIR = 1e8
PIVOT_WORK = 0.5  # for each entry of the table
SEEDS = 24
MOST_IDLE_STEPS = 6
MOST_ADDED = 64
# Of the domain's width. Actions packed closer against a jump would hide the gap from any search.
SEPARATION_AT_JUMPS = 1e-5
CHECKING_MESH = 4  # times the usual number of nodes


@dataclass(frozen=True, slots=True, eq=False)
class Player:
    """One player's actions in the finite game, and the safest mixture found so far."""

    actions: Floats
    basis: Integers
    idle: Integers  # steps since each action was last played
    mixture: Mixture
    conceded: float  # the opponent's best reward against `mixture`


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    """The solver's state after `step` steps. x secures `lower`, and y concedes `upper`."""

    players: tuple[Player, Player]
    step: int = 0
    work: float = 0.0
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
        return 1.0 if self.finished else max(self.step / MOST_STEPS, self.work / WORK)


def solve(game: Game) -> Solution:
    """Return the narrowest bracket on the game's value that the budget buys, with its mixtures."""
    solution = begin(game)
    while not solution.finished:
        solution = improve(game, solution)
    return solution


def begin(game: Game) -> Solution:
    """Return the state before the first step: a coarse mesh for each player."""
    players = []
    for side in game.sides:
        actions = side.domain.mesh(SEEDS).points
        # A polygon's coarsest mesh still holds every corner.
        actions = actions[:: 1 + len(actions) // (8 * SEEDS)]
        count = len(actions)
        basis, mixture = np.full(count, UNPLAYED[side.player]), Mixture.of(actions, np.ones(count))
        players.append(Player(actions, basis, np.zeros(count, np.int64), mixture, np.inf))
    return Solution((players[0], players[1]))


def improve(game: Game, solution: Solution) -> Solution:
    """Take one step. The last one measures the bracket again, with a denser search."""
    x, y = solution.players
    table = np.nan_to_num((game.payoff(x.actions, y.actions) - game.middle) / game.spread)
    finite = solve_matrix(table, (x.basis, y.basis))
    work = solution.work + table.size * (1 + PIVOT_WORK * finite.pivots)
    value = game.middle + game.spread * (finite.weights[0] @ table @ finite.weights[1])

    players, replies = [], []
    for side, player in zip(game.sides, solution.players, strict=True):
        weights = finite.weights[side.player]
        mixture = Mixture.of(player.actions, np.where(weights > 1e-12, weights, 0))
        rival = side.opponent
        mesh, known = rival.domain.mesh(), solution.players[rival.player].actions
        peaks = best_responses(rival, mixture, mesh, known, None, Effort.ORACLE)
        work += peaks.evaluations
        replies.append(peaks)
        player = _keep_safest(side, player, mixture, peaks)
        players.append(_retire_idle(side, player, finite.basis[side.player]))
    x, y = (
        _recruit(side, players[side.player], replies[1 - side.player], side.sign * value)
        for side in game.sides
    )
    stuck = all(len(new.idle) == len(old.idle) for new, old in zip((x, y), players, strict=True))
    solution = Solution((x, y), solution.step + 1, work)

    gap = solution.gap / game.spread
    fair = gap <= FAIR or game.can_jump
    spent = solution.step >= MOST_STEPS or work >= (WORK_ONCE_FAIR if fair else WORK)
    if not (spent or stuck or gap <= GOAL):
        return solution
    return _check(game, solution, spent)


def _keep_safest(side: Side, player: Player, mixture: Mixture, peaks: Peaks) -> Player:
    """Keep whichever of the old and the new mixture concedes less to every reply now known."""
    held = Objective(side.opponent, player.mixture)
    conceded = max(player.conceded, held(peaks.points).max() + held.rounding)
    # Rounding outwards keeps an exact answer, such as 1/3, inside the bracket.
    offered = peaks.values[0] + held.rounding
    if offered < conceded:
        return replace(player, mixture=mixture, conceded=float(offered))
    return replace(player, conceded=float(conceded))


def _retire_idle(side: Side, player: Player, basis: Integers) -> Player:
    """Drop actions long unplayed, which would only slow the linear programme."""
    idle = np.where(basis == UNPLAYED[side.player], player.idle + 1, 0)
    kept = (idle <= MOST_IDLE_STEPS) | (len(idle) < 4 * SEEDS)
    return replace(player, actions=player.actions[kept], basis=basis[kept], idle=idle[kept])


def _recruit(side: Side, player: Player, peaks: Peaks, reward: float) -> Player:
    """Add the replies that earn more than `reward` and are not actions already."""
    points = peaks.points[peaks.values > reward + 0.1 * GOAL * side.game.spread]
    least, most = side.domain.extent
    apart = np.abs((points[:, None] - player.actions) / (most - least)).max(axis=2).min(axis=1)
    points = points[apart > (SEPARATION_AT_JUMPS if side.game.can_jump else 1e-13)][:MOST_ADDED]
    return replace(
        player,
        actions=np.vstack([player.actions, points]),
        basis=np.append(player.basis, np.full(len(points), UNPLAYED[side.player])),
        idle=np.append(player.idle, np.zeros(len(points), np.int64)),
    )


def _check(game: Game, solution: Solution, spent: bool) -> Solution:
    """Search a finer mesh for replies that the steps missed, and go on if there are any."""
    players, work = list(solution.players), solution.work
    missed = False
    for side in game.sides:
        own, other = side.player, 1 - side.player
        mesh = side.domain.mesh(CHECKING_MESH * len(side.domain.mesh()))
        mixture, conceded = players[other].mixture, players[other].conceded
        peaks = best_responses(side, mixture, mesh, players[own].actions, None, Effort.FINAL)
        work += peaks.evaluations
        found = float(peaks.values[0] + Objective(side, mixture).rounding)
        players[other] = replace(players[other], conceded=max(conceded, found))
        if found > conceded + 0.25 * CONVERGED * game.spread:
            missed = True
            players[own] = _recruit(side, players[own], peaks, conceded)
    finished = spent or game.can_jump or not missed
    solution = Solution((players[0], players[1]), solution.step, work, finished)
    closed = solution.gap <= CONVERGED * game.spread
    return replace(solution, converged=finished and closed and not game.can_jump)
