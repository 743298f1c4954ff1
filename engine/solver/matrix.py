"""A game in which both players have finitely many actions: one linear programme."""

import numpy as np

from ..digits import scale
from ..games.game import Game
from ..types import Floats, Mixture
from .atoms import thinner
from .interior import solve_matrix
from .solution import Candidate, Solution
from .strategy import Strategy
from .tables import conceded, entry_work

LARGE_TABLE = 250_000


def matrix(game: Game, solution: Solution) -> Candidate:
    """Propose an answer that is exact but for rounding, and pure for a player who can be."""
    actions = [side.domain.mesh().points for side in game.sides]
    table = game.payoff(*actions)
    # The last digits take a third of the time, which matters only for a large table.
    large = table.size > LARGE_TABLE
    finite = solve_matrix(table, 1e-11 * scale(0.0, game.spread) * large)
    rounding = 4 * (finite.upper - finite.lower) + 1e-15 * abs(finite.lower)
    slack = 1e-12 * scale(finite.lower, game.spread) + abs(rounding)
    strategies = []
    for side, own, weights in zip(game.sides, (table, -table.T), finite.weights, strict=True):
        secured, replies = (weights @ own).min(), actions[1 - side.player]
        if own.min(axis=1).max() >= secured - slack:
            weights = (np.arange(len(own)) == own.min(axis=1).argmax()).astype(float)
        mixture = without_traces(actions[side.player], own, weights, slack)
        thin = thinner(side, mixture, replies)
        safe = (each for each in thin if conceded(side, each, replies) <= slack - secured)
        strategies.append(Strategy.of(next(safe, mixture)))
    work = finite.work + table.size * entry_work(game)
    return Candidate((strategies[0], strategies[1]), finite.lower, work)


def without_traces(actions: Floats, rewards: Floats, weights: Floats, slack: float) -> Mixture:
    """Drop an interior point's traces of weight, as far as that costs no more than `slack`."""
    secured = (weights @ rewards).min()
    for least in (1e-5, 1e-7, 1e-9, 1e-11, 1e-13, 0.0):
        kept = weights * (weights > least)
        if (kept @ rewards).min() / kept.sum() >= secured - slack:
            break
    return Mixture.of(actions, kept)
