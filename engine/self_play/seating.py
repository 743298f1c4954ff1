"""The two players that follow from a game, its learners and the options."""

from dataclasses import replace

import numpy as np

from ..games.game import Game, Side
from ..learners.base import Learner
from ..learners.starts import start_of
from ..regret.constants import estimate_setting, estimate_smoothness
from ..types import Floats
from .bandit_player import BanditPlayer
from .options import AVERAGES, Options
from .player import Player
from .point_player import PointPlayer


def with_mesh(options: Options, game: Game, learners: tuple[Learner, Learner]) -> Options:
    """Unless a mesh was chosen, take one that both learners ask for on a continuous payoff."""
    asked = {learner.line_nodes for learner in learners}
    if options.mesh or options.feedback != "expected" or game.can_jump or len(asked) > 1:
        return options
    on_lines = all(side.domain.freedom == 1 and side.domain.actions is None for side in game.sides)
    return replace(options, mesh=asked.pop()) if on_lines else options


def seat_players(game: Game, chosen: tuple[Learner, Learner], options: Options) -> list[Player]:
    bandit, expected = options.feedback == "bandit", options.feedback == "expected"
    learners = [each.on(side.domain, bandit) for each, side in zip(chosen, game.sides, strict=True)]
    starts = list(map(start_of, "xy", options.starts, (game.domain_x, game.domain_y)))
    if options.starts == (None, None) and all(map(_rests, game.sides, learners)):
        # They would never move, and on a saddle would seem to have solved the game at once.
        starts = [_off_centre(side, 0.25 if side.player else 0.5) for side in game.sides]
    players = []
    for side, learner, start in zip(game.sides, learners, starts, strict=True):
        steady = expected or learners[1 - side.player].picks_point
        setting = replace(estimate_setting(side), steady=expected)
        if steady and learner.needs_smoothness:
            setting = replace(setting, smoothness=estimate_smoothness(side))
        kind = BanditPlayer if bandit else PointPlayer if learner.picks_point else Player
        rate, power = options.rates[side.player], AVERAGES.index(options.average)
        players.append(kind(side, learner, setting, rate, options.mesh, start, power))
    return players


def _rests(side: Side, learner: Learner) -> bool:
    """Say whether a gradient learner has a slope to follow, but none with both at the centres."""
    own, other = side.domain.constraints, side.opponent.domain.constraints
    slope = estimate_setting(side).lipschitz
    if not (learner.picks_point and learner.needs_gradient and own and other and slope):
        return False
    gradient = side.domain.basis @ side.gradients(own.center[None], other.center[None])[0, 0]
    return bool(np.linalg.norm(gradient) <= 1e-9 * slope * side.game.spread)


def _off_centre(side: Side, share: float) -> Floats:
    """Return the point that lies a share of the way from the centre to the rim."""
    convex, nodes = side.domain.constraints, side.domain.mesh().points
    assert convex is not None
    rim = nodes[(nodes @ 0.5 ** np.arange(nodes.shape[1])).argmax()]
    return convex.center + share * (rim - convex.center)
