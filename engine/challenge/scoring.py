"""Payoffs, and the regrets and guarantees that are proved from them."""

from dataclasses import dataclass

import numpy as np

from ..digits import scale
from ..games.game import Game, Side
from ..proof.bracket import FINEST
from ..proof.response import BestResponse, best_response
from ..types import Floats
from .plays import Plays, actions, evenly

# A room is waiting, so proofs have budgets: one for each bound on a whole side's play, and one
# that everyone's own regrets share. A spent budget makes a bound looser, and never untrue.
SIDE_WORK, PEOPLE_WORK, PERSON_WORK = 1e8, 4e8, 3e7
_PAIRS_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Tally:
    """All the moves so far of the people on one side, each counted once.

    Their mixture `secures` a payoff whatever the other side does, and `best_reply` holds it to
    that. No fixed action does better than `hindsight` against the moves that they met, and
    `best_move` comes nearest. `learner_regret` is that of the learner opposite, whose sealed
    action is scored against every one of their moves.
    """

    moves: int
    average: float
    secures: float
    hindsight: float
    regret: float
    learner_regret: float
    best_move: list[float]
    best_reply: list[float]


def payoffs(game: Game, xs: Floats, ys: Floats) -> Floats:
    """Return u(xᵢ, yᵢ) for each i."""
    parts = [slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(xs), _PAIRS_AT_ONCE)]
    return np.concatenate([np.empty(0), *(game.payoff(xs[at], ys[at]).diagonal() for at in parts)])


def _hindsight(side: Side, opposing: Floats, typical: float, work: float) -> BestResponse:
    tolerance = FINEST * scale(typical, side.game.spread)
    return best_response(side, evenly(opposing), tolerance=tolerance, work=work, replies=1)


def tally(side: Side, plays: Plays, sealed: Floats) -> Tally | None:
    """Measure one side, unless nobody has moved for it. `sealed` (t, e) are its learner's moves."""
    own = plays[plays["player"] == side.player]
    if not len(own):
        return None
    moves, average = actions(own, side.player), float(own["payoff"].mean())
    work = SIDE_WORK if len(own) > len(sealed) else PERSON_WORK
    best = _hindsight(side, actions(own, 1 - side.player), average, work)
    reply = _hindsight(side.opponent, moves, average, work)
    conceded = side.sign * float(own["payoff"].sum())
    # Those who met a person did not meet the learner's action, so it is scored against them here.
    for number in np.unique(own["round"][own["partner"] > 0]):
        paired = (own["round"] == number) & (own["partner"] > 0)
        conceded += side.rewards(moves[paired], sealed[[number - 1]]).sum()
        conceded -= side.sign * own["payoff"][paired].sum()
    return Tally(
        moves=len(own),
        average=average,
        secures=0.0 - side.sign * reply.bound,
        hindsight=side.sign * best.bound + 0.0,
        regret=best.bound - side.sign * average,
        learner_regret=reply.bound + float(conceded) / len(own),
        best_move=best.points[0].tolist(),
        best_reply=reply.points[0].tolist(),
    )


def own_regrets(game: Game, plays: Plays, people: list[int]) -> Floats:
    """Return each person's regret per round (n, 2): a proved bound, and what is attained.

    People who have met the same moves share one proof.
    """
    ordered = plays[np.argsort(plays["person"], kind="stable")]
    spans = np.searchsorted(ordered["person"], np.add.outer([0, 1], people)).T
    records = [ordered[start:end] for start, end in spans]
    players = [int(own["player"][0]) for own in records]
    met = [actions(own, 1 - player) for own, player in zip(records, players, strict=True)]
    keys = [(player, moves.tobytes()) for player, moves in zip(players, met, strict=True)]
    work = min(PERSON_WORK, PEOPLE_WORK / len(set(keys)))
    proofs: dict[tuple[int, bytes], BestResponse] = {}
    regrets = np.empty((len(people), 2))
    for row, (own, moves, key) in enumerate(zip(records, met, keys, strict=True)):
        side, average = game.sides[key[0]], float(own["payoff"].mean())
        if key not in proofs:
            proofs[key] = _hindsight(side, moves, average, work)
        regrets[row] = np.array([proofs[key].bound, proofs[key].values[0]]) - side.sign * average
    return regrets
