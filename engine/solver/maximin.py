"""Where the payoff jumps, play that a tie cannot flatter: one action, or a few far apart.

The double oracle does badly there, since each player steps just past the other without end.
"""

from math import sqrt

import numpy as np

from ..games.game import Game, Side
from ..proof.response import best_response
from ..types import Floats, Mixture
from .atoms import LIGHTEST
from .double_oracle import joined, seeds, simplest
from .interior import solve_matrix
from .solution import SLACK, Candidate, Solution, aim
from .strategy import Strategy, along, is_line
from .tables import entry_work, rewards

NODES = 257
GOLDEN = (sqrt(5) - 1) / 2
MOST_SECTIONS = 60
MOST_CUTS, CUTS_WORK = 12, 3e8
REPLY_WORK = 3e7
# Of the payoff's range. A node that secures this much less than the value is not near a saddle.
HOPELESS = 0.03


def pure_maximin(game: Game, solution: Solution) -> Candidate:
    """Propose the safest single action of each player on a line, by golden-section search."""
    goal, work = aim(game, solution.lower, solution.upper), 0.0
    strategies: list[Strategy | None] = [None, None]
    for side in (side for side in game.sides if is_line(side.domain)):
        shares = np.linspace(0, 1, NODES)
        table = rewards(side, along(side.domain, shares), side.opponent.domain.mesh().points)
        best, secured = int(table.min(axis=1).argmax()), table.min(axis=1).max()
        work += table.size * entry_work(game)
        if secured > -solution.players[side.player].conceded - HOPELESS * game.spread:
            left, right = shares[[max(best - 2, 0), min(best + 2, NODES - 1)]]
            point, spent = _section(side, left, right, goal)
            strategies[side.player] = Strategy.of(Mixture(point, np.ones(1)))
            work += spent
    return Candidate((strategies[0], strategies[1]), solution.lower / 2 + solution.upper / 2, work)


def _section(side: Side, left: float, right: float, goal: float) -> tuple[Floats, float]:
    work = 0.0

    def conceded(share: float) -> float:
        nonlocal work
        point = Mixture(along(side.domain, np.array([share])), np.ones(1))
        reply = best_response(side.opponent, point, tolerance=goal / 20, work=REPLY_WORK)
        work += reply.work
        return float(reply.values[0])

    best = left + GOLDEN * (right - left)
    least = conceded(best)
    for _ in range(MOST_SECTIONS):
        # The ends swap, so that the best point so far is always nearer to the second.
        trial = right - GOLDEN * (right - left)
        found = conceded(trial)
        if found < least:
            right, best, least = best, trial, found
        else:
            left, right = right, trial
        if abs(right - left) * side.game.spread < goal / 200:
            break
    return along(side.domain, np.array([best])), work


def cautious(game: Game, solution: Solution) -> Candidate:
    """Propose each player's safest mixture of a coarse mesh, against replies from anywhere."""
    goal, work = aim(game, solution.lower, solution.upper), 0.0
    strategies: list[Strategy | None] = []
    for side in game.sides:
        actions, replies = seeds(side), side.opponent.domain.mesh().points
        for _ in range(
            int(np.clip(CUTS_WORK / (len(actions) * len(replies) * entry_work(game)), 2, MOST_CUTS))
        ):
            table = rewards(side, actions, replies)
            finite = solve_matrix(table, goal / 100)
            weights = finite.weights[0]
            mixture = Mixture.of(actions, weights * (weights > LIGHTEST))
            work += finite.work + table.size * entry_work(game)
            if -finite.upper > solution.players[side.player].conceded + SLACK * solution.gap + goal:
                strategies.append(None)
                break
            reply = best_response(side.opponent, mixture, tolerance=goal / 20, work=REPLY_WORK)
            work += reply.work
            if reply.values[0] <= goal / 4 - finite.lower:
                limit = reply.values[0] + goal / 4
                mixture, spent = simplest(side, mixture, replies, limit, goal)
                strategies.append(Strategy.of(mixture))
                work += spent
                break
            replies = joined(replies, reply.points)
        else:
            strategies.append(Strategy.of(mixture))
    return Candidate((strategies[0], strategies[1]), solution.lower / 2 + solution.upper / 2, work)
