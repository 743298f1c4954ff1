"""Measured constants against those worked out by hand."""

import pytest

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.regret.constants import estimate_setting

UNIT = {"kind": "box", "bounds": [[0, 1]]}


def settings(payoff, domain=UNIT):
    game = build_game(GameFile(title="Test", payoff=payoff, domain_x=domain, domain_y=domain))
    return [estimate_setting(side) for side in game.sides]


def test_g2_is_4_lipschitz_and_not_concave():
    x, y = (estimate_setting(side) for side in build_game(find_game("g2")).sides)
    assert x.lipschitz * x.unit == pytest.approx(4, rel=0.01)
    assert (x.concavity, y.concavity, x.exp_concavity) == (None, None, None)
    assert x.estimated


@pytest.mark.parametrize("payoff", ["(x-y)^2", "1e6(x-y)^2", "1000 + (x-y)^2", "1e-9(x-y)^2"])
def test_squared_distance_is_strongly_concave_for_the_minimiser_at_any_scale(payoff):
    x, y = settings(payoff)
    assert x.concavity is None
    assert (y.lipschitz, y.concavity, y.exp_concavity) == pytest.approx((2, 2, 0.5), rel=1e-3)


@pytest.mark.parametrize("payoff", ["xy - x/3", "1"])
def test_affine_rewards_are_just_concave(payoff):
    assert [(each.concavity, each.exp_concavity) for each in settings(payoff)] == [(0, None)] * 2


def test_a_kink_is_lipschitz():
    x, y = settings("|x-y|")
    assert (x.lipschitz, x.concavity, y.concavity) == (pytest.approx(1), None, 0)


@pytest.mark.parametrize(
    "payoff", ["(x>y) - x", "sqrt(|x-y|)", "sqrt(|x-0.3337|) + y", "sqrt(x)+y"]
)
def test_jumps_and_cusps_have_no_lipschitz_constant(payoff):
    assert settings(payoff)[0].lipschitz is None


def test_a_peak_between_the_samples_is_found():
    x, _ = settings("exp(-((x-0.4173)/0.002)^2) + 0y")
    assert x.lipschitz == pytest.approx((2 / 2.718282) ** 0.5 / 0.002, rel=0.02)


def test_shares_feel_only_the_gradient_within_their_plane():
    x, _ = settings("x1 + 100(x1+x2+x3) + 0y1", {"kind": "simplex", "dimension": 3})
    assert x.lipschitz * x.unit == pytest.approx((2 / 3) ** 0.5)


def test_nothing_is_concave_on_a_domain_that_is_not_convex():
    x, y = (estimate_setting(side) for side in build_game(find_game("g3")).sides)
    assert (x.lipschitz * x.unit, y.lipschitz * y.unit) == pytest.approx((1.1, 1), rel=0.02)
    assert (x.concavity, y.concavity) == (None, None)


def test_a_needle_on_a_concave_reward_is_noticed():
    x, _ = settings("max(0.5 - |x-0.2|, 1 - 500|x-0.8137|) + 0y")
    assert (x.lipschitz * x.unit, x.concavity) == (pytest.approx(500), None)
