"""Games from Python functions, against the same games as formulas."""

import itertools
import math

import numpy as np
import pytest

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.functions import game_from_function
from engine.inputs import InputError

LINE = {"kind": "box", "bounds": [[0, 1]]}
TICKS = itertools.count()


@pytest.mark.parametrize(
    ("name", "payoff", "f"),
    [
        ("g2", "(1+x)y^2", lambda x, y: (1 + x) * y**2),
        ("g2", "exp(xy)", lambda x, y: math.exp(x * y)),
        ("g2", "2", lambda x, y: 2),
        ("cube", "x1y2 + x3^2", lambda x, y: x[0] * y[1] + x[2] ** 2),
        ("disc", "distance(x, y+(3, 0))", lambda x, y: np.linalg.norm(x - y - [3, 0])),
        ("blotto", "dot(x, y)", lambda x, y: np.sum(x * y)),
    ],
)
def test_a_function_gives_the_same_game_as_its_formula(name, payoff, f):
    typed = build_game(find_game(name).edited(payoff=payoff))
    game = game_from_function(f, typed.domain_x, typed.domain_y)
    xs, ys = typed.domain_x.mesh(9).points, typed.domain_y.mesh(20).points
    np.testing.assert_allclose(game.payoff(xs, ys), typed.payoff(xs, ys), atol=1e-14)
    assert (game.low, game.high) == pytest.approx((typed.low, typed.high), abs=0.01 * typed.spread)
    along = typed.domain_x.basis.T
    for gradient in ("gradient_x", "gradient_y"):
        found, exact = (getattr(each, gradient)(xs[1:], ys) @ along for each in (game, typed))
        # At the corners of a simplex and on a rim, a difference sees only some directions.
        assert np.median(np.abs(found - exact)) < 1e-5
        inner = typed.domain_x.sample(np.random.default_rng(0), 5)
        found, exact = (getattr(each, gradient)(inner, inner) @ along for each in (game, typed))
        np.testing.assert_allclose(found, exact, atol=1e-7)


def test_a_complex_payoff_is_refused_and_not_cut_to_its_real_part():
    with pytest.raises(InputError, match="is complex"):
        game_from_function(lambda x, y: np.sqrt(x - y + 0j), LINE, LINE)


def test_a_function_may_jump_unless_declared_continuous():
    assert game_from_function(np.subtract, LINE, LINE).can_jump
    assert not game_from_function(np.subtract, LINE, LINE, continuous=True).can_jump


@pytest.mark.parametrize(
    ("f", "says"),
    [
        (lambda x, y: np.log(x), "returns -inf at x = 0"),
        (lambda x, y: math.log(x), "one number, but at x = 0"),
        (lambda x, y: x - y + 1e-9 * next(TICKS), "returns .* and then .* one value at each point"),
        (lambda x, y: None, "must return one number"),
        (lambda x, y: x[1], "must return one number"),
    ],
)
def test_a_faulty_function_gets_a_message(f, says):
    with pytest.raises(InputError, match=says):
        game_from_function(f, LINE, LINE)
