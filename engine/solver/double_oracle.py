"""The double oracle (McMahan, Gordon and Blum 2003), for equilibria of finitely many atoms.

It solves the finite game among the actions found so far, adds every local best response to that
answer, and repeats.
"""

import numpy as np

from ..games.game import Game, Side
from ..proof.response import BestResponse, best_response
from ..proof.search import local_peaks
from ..types import Floats, Mixture
from .atoms import LIGHTEST, MOST_MERGED, joined_peaks, merged, pure, simpler, thinner
from .interior import MatrixSolution, solve_matrix
from .matrix import without_traces
from .newton import polish
from .solution import SLACK, Candidate, Solution, aim, is_rounding
from .strategy import FEW_ATOMS, Strategy, is_finite, is_line, share_along
from .tables import conceded, entry_work, rewards

SEEDS = 65
MOST_ITERATIONS, MOST_ITERATIONS_AT_JUMPS = 30, 8
STEP_WORK = 7e8
MOST_IDLE_ITERATIONS = 4
MOST_ADDED = 64
FLAT_STRETCH = 0.12  # of a line
# Of the gap aimed for. Merging atoms gives some of the lead back.
LEAD = 0.05


def seeds(side: Side) -> Floats:
    """Return a coarse mesh to start from."""
    actions = side.domain.mesh(SEEDS).points
    # A polygon's coarsest mesh still holds every corner.
    return actions[:: 1 + len(actions) // (4 * SEEDS)]


def double_oracle(game: Game, solution: Solution) -> Candidate:
    """Iterate until no local search finds a better reply, or for one step's work."""
    actions = [player.actions for player in solution.players]
    idle = [np.zeros(len(each), np.int64) for each in actions]
    goal, gap, work = aim(game, solution.lower, solution.upper), np.inf, 0.0
    for _ in range(MOST_ITERATIONS_AT_JUMPS if game.can_jump else MOST_ITERATIONS):
        table = rewards(game.sides[0], actions[0], actions[1])
        finite = solve_matrix(table, LEAD * goal / 200)
        work += finite.work + table.size * entry_work(game)
        goal, value = aim(game, finite.lower, finite.upper), finite.lower / 2 + finite.upper / 2
        mixtures = [
            without_traces(*each, LEAD * goal / 4)
            for each in zip(actions, (table, -table.T), finite.weights, strict=True)
        ]
        if any(is_line(side.domain) for side in game.sides):
            points = [_pure(side, mixtures, actions, value, goal) for side in game.sides]
            # A single action can leave the opponent's reward flat too, as x = 0 does in x·y.
            mixing = [not point for point in points] if game.can_jump else [not any(points)] * 2
            if "density" in solution.methods and any(
                mixing[side.player] and _is_spread_out(side, actions, table, finite, goal)
                for side in game.sides
            ):
                x, y = (Strategy.of(points[player] or mixtures[player]) for player in (0, 1))
                return Candidate((x, y), value, work, (actions[0], actions[1]), spread_out=True)
            if candidate := _polished(game, points, actions, finite, goal, work):
                return candidate
        replies = [
            _replies(side, mixtures[1 - side.player], actions[side.player], goal, value)
            for side in game.sides
        ]
        work += replies[0].work + replies[1].work
        lower, upper, before = -replies[1].values[0], replies[0].values[0], gap
        gap = upper - lower
        if gap > before / 2 and is_rounding(game, lower, upper):
            break
        if gap <= LEAD * goal and (
            gap <= LEAD * goal / 50 or _merge_well(game, mixtures, actions, value, goal)
        ):
            break
        added = 0
        for side in game.sides:
            own = side.player
            new = _new_actions(side, actions[own], mixtures[own], replies[own], value, goal)
            idle[own] = np.where(finite.weights[own] > LIGHTEST, 0, idle[own] + 1)
            kept = (idle[own] <= MOST_IDLE_ITERATIONS) | (len(idle[own]) < 2 * SEEDS)
            actions[own] = np.vstack([actions[own][kept], new])
            idle[own] = np.append(idle[own][kept], np.zeros(len(new), np.int64))
            added += len(new)
        if not added or work >= STEP_WORK:
            break
    strategies = []
    for side in game.sides:
        reply = replies[1 - side.player]
        known = np.vstack([actions[1 - side.player], reply.points])
        limit = reply.values[0] + max(goal / 3, 0.02 * gap)
        mixture, spent = simplest(side, mixtures[side.player], known, limit, goal)
        strategies.append(Strategy.of(mixture))
        work += spent
    return Candidate((strategies[0], strategies[1]), value, work, (actions[0], actions[1]))


def simplest(
    side: Side, mixture: Mixture, replies: Floats, limit: float, goal: float
) -> tuple[Mixture, float]:
    """Return the simplest form of a mixture that concedes at most `limit`, and the work done."""
    work = 0.0
    for candidates in (simpler, thinner):
        for candidate in candidates(side, mixture, replies):
            if conceded(side, candidate, replies) <= limit:
                found = _replies(side.opponent, candidate, replies, goal, -side.sign * limit)
                work += found.work
                if found.values[0] <= limit:
                    mixture = candidate
                    break
    return mixture, work


def _replies(
    side: Side, opponent: Mixture, starts: Floats, goal: float, value: float
) -> BestResponse:
    if not side.game.can_jump:
        return local_peaks(side, opponent, starts, tolerance=LEAD * goal / 50)
    # No slope leads to the edge of a jump, so only the proof finds it.
    return best_response(
        side,
        opponent,
        tolerance=LEAD * goal / 4,
        work=STEP_WORK / 8,
        starts=starts,
        share=SLACK,
        base=side.sign * value,
    )


def _merge_well(
    game: Game, mixtures: list[Mixture], actions: list[Floats], value: float, goal: float
) -> bool:
    """Say whether neighbouring atoms lie close enough together to be joined at little cost."""
    return game.can_jump or all(
        conceded(side, merged(side.domain, mixtures[side.player], 5e-3), actions[1 - side.player])
        <= goal / 5 - side.sign * value
        for side in game.sides
        if len(mixtures[side.player].weights) <= MOST_MERGED
    )


def _pure(
    side: Side, mixtures: list[Mixture], actions: list[Floats], value: float, goal: float
) -> Mixture | None:
    """Return a pure strategy that does as well in the finite game, if there is one."""
    mixture, replies = mixtures[side.player], actions[1 - side.player]
    point = next(pure(side, mixture, replies))
    return point if conceded(side, point, replies) <= goal - side.sign * value else None


def _is_spread_out(
    side: Side, actions: list[Floats], table: Floats, finite: MatrixSolution, goal: float
) -> bool:
    """Say whether a player's reward is flat along a stretch of its line, with no separate peaks."""
    if not is_line(side.domain):
        return False
    p, q = finite.weights
    if side.game.can_jump:
        return bool((finite.weights[side.player] > 1e-4).sum() > FEW_ATOMS)
    earned = -(p @ table) if side.player else table @ q
    shares = share_along(side.domain, actions[side.player])
    order = np.argsort(shares)
    best = earned[order] >= earned.max() - LEAD * goal
    starts, stops = np.flatnonzero(np.diff(best, prepend=False, append=False)).reshape(-1, 2).T
    return bool((shares[order][stops - 1] - shares[order][starts]).max() >= FLAT_STRETCH)


def _polished(
    game: Game,
    points: list[Mixture | None],
    actions: list[Floats],
    finite: MatrixSolution,
    goal: float,
    work: float,
) -> Candidate | None:
    """Propose what Newton's method makes of the finite answer, if no node of a mesh can beat it."""
    if game.can_jump or not all(is_line(side.domain) for side in game.sides):
        return None
    x, y = (
        point or joined_peaks(side.domain, own, weights)
        for side, point, own, weights in zip(
            game.sides, points, actions, finite.weights, strict=True
        )
    )
    exact = polish(game, x, y) if len(x.weights) + len(y.weights) <= SEEDS else None
    if exact is None:
        return None
    xs, ys = (np.vstack([actions[player], exact[player].points]) for player in (0, 1))
    lower = -conceded(game.sides[0], exact[0], np.vstack([ys, game.domain_y.mesh().points]))
    upper = conceded(game.sides[1], exact[1], np.vstack([xs, game.domain_x.mesh().points]))
    if upper - lower > LEAD * goal:
        return None
    return Candidate((Strategy.of(exact[0]), Strategy.of(exact[1])), lower, work, (xs, ys))


def _new_actions(
    side: Side, actions: Floats, mixture: Mixture, replies: BestResponse, value: float, goal: float
) -> Floats:
    """Return the replies that beat the value, and points that may be an equilibrium's atoms."""
    domain = side.domain
    points = replies.points[replies.values > side.sign * value + LEAD * goal / 100][:MOST_ADDED]
    if len(points) and not is_finite(domain):
        hopeful = [points, merged(domain, mixture, np.inf).points]
        if not side.game.can_jump and len(points) <= MOST_ADDED // 4:
            # A reply alone halves the distance to an equilibrium's atom. Flanks halve it again.
            apart = np.abs(points[:, None] - mixture.points).max(axis=2)
            strides = points - mixture.points[apart.argmin(axis=1)]
            flanks = (-0.5, 0.5) if is_line(domain) else (-0.5,)
            hopeful += [domain.project(points + flank * strides) for flank in flanks]
            hopeful.append(merged(domain, mixture, 0.03).points[: MOST_ADDED // 4])
        points = np.vstack(hopeful)
    return joined(actions, points)[len(actions) :]


def joined(actions: Floats, points: Floats) -> Floats:
    """Return `actions`, followed by those of `points` that are new."""
    known = set(map(tuple, actions.tolist()))
    new = [point for point in dict.fromkeys(map(tuple, points.tolist())) if point not in known]
    return np.vstack([actions, *new])
