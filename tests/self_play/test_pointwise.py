"""The compiled interpreter against NumPy's evaluation of the same formula."""

import numpy as np
import pytest

from engine.formula.operations import OPERATIONS
from engine.notebook import game_from_formula, interval, play, read_domain
from engine.self_play.pointwise import by_numpy, interpreter
from engine.self_play.tape import new_tape

SQUARE = read_domain({"kind": "box", "bounds": [[0.1, 0.9]] * 2})
FORMULAS = [
    "x1*y2 - x2/y1 + x1^y1 + y2^3 - (-x2)^2 + sqrt(x1 + y1) + cbrt(x2 - y2) + abs(x1 - y2)",
    "min(x1, y1) + max(x2, y2) + mod(3x1, y1) + atan2(x2, y2) + sign(x1 - y1)floor(4x2)ceil(4y2)",
    "exp(x1*y1) + expm1(x2) + log(x1 + y2) + log2(x2) + log10(y1) + log1p(x1*y2) + erf(x2 - y1)",
    "sin(x1*y1) + cos(x2) + asin(x1*y2) + acos(x2*y1) + atan(x1 - y1) + atanh(x2*y2)",
    "sinh(x1*y1) + cosh(x2 - y2) + tanh(x1 - y2) + asinh(x2) + acosh(1 + x1 + y1)",
    "where(x1 > y1 and x2 <= y2, sqrt(x1 - y1), x2*y1) + (x1 < y2 or x2 >= y1)x1",
    "(x1 == y1) + (x2 != y2)x2",
    "geodesic(x, y) - geodesic(x, (0.2, 0.3))/3",
    "y1",
    "3",
]


def test_the_formulas_use_every_operation():
    games = [game_from_formula(formula, SQUARE, SQUARE) for formula in FORMULAS]
    assert {step.name for game in games for step in game.program.steps} >= set(OPERATIONS)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(("own", "others"), [(1, 1), (1, 300), (300, 1)])
def test_rewards_and_gradients_agree(formula, player, own, others):
    side, rng = game_from_formula(formula, SQUARE, SQUARE).sides[player], np.random.default_rng(0)
    weights = rng.random(others) * (np.arange(others) % 3 == 0)
    inputs = new_tape(side), SQUARE.sample(rng, own), SQUARE.sample(rng, others), weights
    found = []
    for evaluate in (interpreter(True), by_numpy(side)):
        rewards, gradient = np.ones(own), np.ones(2 if own == 1 else 0)
        assert evaluate(*inputs, rewards, gradient)
        found.append(np.append(rewards, gradient))
    assert found[0] == pytest.approx(found[1], rel=1e-10, abs=1e-12)


def test_play_on_a_rim_is_forgiven_its_rounding():
    disc = read_domain({"kind": "ball", "center": [0, 0], "radius": 1})
    game = game_from_formula("x1*y + 3x2 - sqrt(1 - x1^2 - x2^2)", disc, interval(0.3, 1))
    end = play(game, 300, learner="gp", start="0.6,0.8", start_y=1)
    assert np.linalg.norm(end.x.drawn) == pytest.approx(1)
    assert game.low <= end.payoff <= game.high
