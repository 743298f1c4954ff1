"""The learner's side of a match, against plain NumPy and closed forms."""

import numpy as np
import pytest

from engine.challenge.match import Match
from engine.domains.box import Box
from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.game import Game
from engine.inputs import InputError


def side_of(name, player=0):
    return build_game(find_game(name)).sides[player]


def played(side, moves, seed=0, rounds=None):
    match = Match.begin(side, rounds or len(moves), seed)
    for move in moves:
        match = match.play(np.atleast_1d(np.asarray(move, dtype=float)))
    return match


def test_always_picking_a_half_in_g2_averages_under_one():
    side = side_of("g2")
    averages = [played(side, [0.5] * 30, seed).history.payoffs.mean() for seed in range(100)]
    # The learner's best reply, y = 1, would hold it to 2/3.
    assert 2 / 3 < min(averages) < max(averages) < 1.0


@pytest.mark.parametrize(("name", "player"), [("g2", 0), ("g3", 1), ("blotto", 0)])
def test_a_move_never_changes_the_reply_of_its_own_round(name, player):
    side, rng = side_of(name, player), np.random.default_rng(1)
    match, later_replies_differed = Match.begin(side, 20, seed=5), False
    for _ in range(12):
        promised = match.committed()
        branches = [match.play(move) for move in side.domain.sample(rng, 4)]
        assert all((each.history.replies[-1] == promised).all() for each in branches)
        later_replies_differed |= len({tuple(each.committed()) for each in branches}) > 1
        match = branches[0]
    assert later_replies_differed


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("t", [1, 8, 9, 27])
def test_the_strategy_is_exponential_weights_at_the_default_rate(player, t):
    side, moves = side_of("g2", player), np.random.default_rng(t).random(t)
    mesh = side.opponent.domain.mesh()
    s = mesh.points
    total = ((1 + s) * (1 + moves) * (1 - s * moves) / (1 + s * moves) ** 2).sum(axis=1)
    rate = 6 * np.sqrt(np.log(t + 1) / t) / 2
    masses = mesh.weights * np.exp(rate * total * (1 if player else -1))
    strategy = played(side, moves, rounds=30).strategy()
    assert strategy == pytest.approx(masses / masses.sum(), rel=1e-4, abs=1e-12)


@pytest.mark.parametrize("player", [0, 1])
def test_both_regrets_match_the_closed_form_in_every_round(player):
    side = side_of("squared-distance", player)
    history = played(side, np.random.default_rng(2).random(25)).history
    xs, ys = (history.moves[:, 0], history.replies[:, 0])[:: -1 if player else 1]
    assert history.payoffs == pytest.approx((xs - ys) ** 2)
    for t in range(1, 26):
        average = history.payoffs[:t].mean()
        best_x = max(np.mean(ys[:t] ** 2), np.mean((1 - ys[:t]) ** 2))
        regrets = [best_x - average, average - xs[:t].var()][:: -1 if player else 1]
        assert history.regrets[t - 1] == pytest.approx(regrets, abs=1e-8 if t == 25 else 1e-6)


def test_the_seed_decides_the_replies():
    first, again, other = (played(side_of("g2"), [0.2] * 5, seed) for seed in (1, 1, 2))
    assert (first.history.replies == again.history.replies).all()
    assert (first.history.replies != other.history.replies).any()


def test_a_finished_match_takes_no_more_moves():
    with pytest.raises(InputError, match="over"):
        played(side_of("g2"), [0.5] * 3, rounds=2)


def test_a_point_where_the_payoff_is_undefined_is_refused():
    def payoff(xs, ys):
        return np.where(xs == 0.123, np.nan, xs) * ys.T

    line = Box(bounds=[[0, 1]])
    side = Game(line, line, payoff, payoff, payoff, low=0, high=1, can_jump=True).sides[0]
    with pytest.raises(InputError, match="not defined"):
        played(side, [0.123])
