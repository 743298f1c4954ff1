"""The reference solver: methods propose strategies, and the proof decides which to keep.

Of equally safe strategies it keeps a pure one, then a few atoms, then a density. Budgets count
steps and work, so a result never depends on the clock.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..digits import scale
from ..games.game import Game, Side
from ..proof.response import BestResponse, best_response
from ..types import Mixture
from .density import density
from .double_oracle import MOST_ADDED, double_oracle, joined, seeds
from .matrix import matrix
from .maximin import cautious, pure_maximin
from .mirror_prox import spread
from .solution import (
    AIM,
    MOST_STEPS,
    SLACK,
    WORK,
    Candidate,
    Player,
    Solution,
    aim,
    is_closed,
    is_rounding,
)
from .strategy import Strategy, is_finite, is_line

METHODS: dict[str, Callable[[Game, Solution], Candidate]] = {
    "matrix": matrix,
    "double oracle": double_oracle,
    "pure maximin": pure_maximin,
    "density": density,
    "cautious": cautious,
    "spread": spread,
}
PREFERENCE = ("pure", "atoms", "density", "spread")
ORACLE_WORK = 0.6 * WORK
PROOF_WORK = 5e8, 3e9  # for one strategy: the least and the most
# Of the payoff's range: enough where play is spread, which atoms approach slowly.
FAIR = 3e-4


def solve(game: Game, on_progress: Callable[[float], None] = lambda share: None) -> Solution:
    """Return the narrowest bracket on the game's value that the budget buys, and strategies."""
    solution = begin(game)
    while not solution.finished:
        solution = improve(game, solution)
        on_progress(solution.progress)
    return solution


def begin(game: Game) -> Solution:
    """Return the state before the first step: a coarse mesh for each player."""
    x, y = (
        Player(actions, Strategy.of(Mixture(actions[:1], np.ones(1))), -np.inf, np.inf)
        for actions in map(seeds, game.sides)
    )
    lines = [is_line(side.domain) for side in game.sides]
    methods = ["double oracle"]
    methods += ["pure maximin"] * (game.can_jump and any(lines)) + ["density"] * any(lines)
    methods += ["cautious"] * game.can_jump + ["spread"] * (not all(lines))
    if all(is_finite(side.domain) for side in game.sides):
        methods = ["matrix"]
    return Solution((x, y), game.proved, methods=tuple(methods))


def improve(game: Game, solution: Solution) -> Solution:
    """Take one step: run the next method, and prove what it proposes."""
    candidate = METHODS[solution.methods[0]](game, solution)
    players, work = list(solution.players), solution.work + candidate.work
    for player, actions in enumerate(candidate.actions or ()):
        players[player] = replace(players[player], actions=actions)
    for side in game.sides:
        if (strategy := candidate.strategies[side.player]) is None:
            continue
        own, other = side.player, 1 - side.player
        reply = _prove(side, strategy, players[other], candidate.value, WORK - work)
        work += reply.work
        proposed = Player(players[own].actions, strategy, float(reply.values[0]), reply.bound)
        players[own] = _better(side, players[own], proposed, candidate.value)
        actions = joined(players[other].actions, reply.points[:MOST_ADDED])
        players[other] = replace(players[other], actions=actions)
    after = replace(solution, players=(players[0], players[1]), step=solution.step + 1, work=work)
    methods = _next_methods(game, solution, after, candidate)
    # A search cannot rule out a better reply beside a jump.
    trusted = after.proved or not game.can_jump
    converged = not methods and trusted and is_closed(game, after.lower, after.upper)
    return replace(after, methods=methods, converged=converged)


def _prove(
    side: Side, strategy: Strategy, rival: Player, value: float, left: float
) -> BestResponse:
    """Bound what a strategy concedes: closely if it seems optimal, and else beside its gap."""
    game = side.game
    goal = aim(game, value, value)
    if strategy.shape in ("density", "spread"):
        # Against many atoms the reward is flat, and every further digit is dear.
        goal = max(goal, AIM * scale(value, game.spread))
    return best_response(
        side.opponent,
        strategy.mixture,
        tolerance=goal / 4,
        work=float(np.clip(left / 2, *PROOF_WORK)),
        starts=rival.actions,
        share=SLACK,
        base=-side.sign * value,
    )


def _better(side: Side, held: Player, proposed: Player, value: float) -> Player:
    """Keep the safer strategy, or the simpler if it is nearly as safe."""
    if held.conceded == np.inf:
        return proposed
    simpler, other = sorted((held, proposed), key=_complexity)
    shortfall = other.conceded + side.sign * value
    allowance = max(aim(side.game, value, value) / 2, SLACK * shortfall)
    if (simpler.strategy.shape, other.strategy.shape) == ("density", "spread"):
        allowance = max(allowance, FAIR * side.game.spread / 10)
    return simpler if simpler.conceded <= other.conceded + allowance else other


def _complexity(player: Player) -> tuple[int, int, float]:
    strategy = player.strategy
    atoms = len(strategy.weights) if strategy.shape == "atoms" else 0
    return PREFERENCE.index(strategy.shape), atoms, player.conceded


def _next_methods(
    game: Game, before: Solution, after: Solution, candidate: Candidate
) -> tuple[str, ...]:
    method, *rest = before.methods
    shapes = {player.strategy.shape for player in after.players}
    if candidate.spread_out:
        return tuple(rest)
    if after.step >= MOST_STEPS or after.work >= WORK:
        return ()
    # Where only the proof keeps the gap open, no other strategy would close it.
    attained = sum(player.attained for player in after.players)
    reached = min(after.gap, 2 * abs(attained)) <= aim(game, after.lower, after.upper)
    reached = reached or is_rounding(game, after.lower, after.upper)
    gaining = after.gap < 0.9 * before.gap
    if game.can_jump:
        # Players who step past each other gain a little in every step, without end.
        gaining = after.gap < 0.5 * before.gap and "spread" not in shapes
    if method == "double oracle" and gaining and not reached and after.work < ORACLE_WORK:
        return before.methods
    if method == "density" and "density" not in shapes and not game.can_jump:
        return ("double oracle", *rest)
    if reached or is_closed(game, after.lower, after.upper):
        # At jumps a few atoms may do as well as play that is spread.
        return ("cautious",) * ("cautious" in rest and not shapes <= {"pure", "atoms"})
    fair = after.gap <= FAIR * game.spread
    return tuple(name for name in rest if not (fair and name == "spread"))
