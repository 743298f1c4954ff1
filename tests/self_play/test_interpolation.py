"""The rewards that a gradient learner's frame shows are those of the formula."""

import numpy as np
import pytest

from engine.notebook import game_from_formula, interval
from engine.self_play import interpolation
from engine.types import Mixture

UNIT = interval(0, 1)
GAMES = {
    "1000 + sin(5x + 3y) + x": (lambda x, y: 1000 + np.sin(5 * x + 3 * y) + x, True),
    "xy + y*exp(-(900(x - 0.437))^2)": (
        lambda x, y: x * y + y * np.exp(-((900 * (x - 0.437)) ** 2)),
        True,
    ),
    "2": (lambda x, y: 2 + 0 * x * y, True),
    "abs(x - y)": (lambda x, y: np.abs(x - y), False),
    "x + (y > 0.5)x^2": (lambda x, y: x + (y > 0.5) * x**2, False),
}


def atoms(count):
    rng = np.random.default_rng(0)
    return Mixture(rng.random((count, 1)), rng.dirichlet(np.ones(count)))


@pytest.mark.parametrize("formula", GAMES)
@pytest.mark.parametrize("player", [0, 1])
def test_rewards_match_the_formula_and_few_are_read_where_it_has_factors(
    formula, player, monkeypatch
):
    payoff, factored = GAMES[formula]
    side, opponent, read = game_from_formula(formula, UNIT, UNIT).sides[player], atoms(200), []
    exact = interpolation.Objective.__call__
    monkeypatch.setattr(
        interpolation.Objective, "__call__", lambda *given: read.append(given[1]) or exact(*given)
    )
    found, nodes = interpolation.average_rewards(side, None, opponent), side.mesh().points
    table = -payoff(opponent.points.T, nodes) if player else payoff(nodes, opponent.points.T)
    assert np.abs(found - table @ opponent.weights).max() <= 2e-7 * side.game.spread
    assert (sum(map(len, read)) < 100) == factored


def test_a_reward_that_no_opposing_node_gives_is_not_missed():
    side = game_from_formula("xy + sin(9x)sin(100pi*y)^2", UNIT, UNIT).sides[0]
    nodes, opponent = side.mesh(101).points, atoms(200)
    assert interpolation.tables_for(side.game, 101).factors.left.shape[1] == 2
    others = opponent.points.T
    table = nodes * others + np.sin(9 * nodes) * np.sin(100 * np.pi * others) ** 2
    found = interpolation.average_rewards(side, 101, opponent)
    assert found == pytest.approx(table @ opponent.weights, abs=1e-12)
