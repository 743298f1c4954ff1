"""The catalogue's matrices against their rules, and their values against SciPy's programme."""

import numpy as np
import pytest
from scipy.optimize import linprog

from engine.games.catalogue import find_game, groups
from engine.inputs import InputError
from tests.support import matrix_games as rules

GAMES = {
    "matching-pennies": ([[1, -1], [-1, 1]], 0),
    "rock-paper-scissors": (rules.rock_paper_scissors(), 0),
    "weighted-rock-paper-scissors": (rules.rock_paper_scissors(rock_wins=2), 0),
    "morra": (rules.morra(), 0),
    "discrete-blotto": (rules.blotto(), 14 / 9),
    "kuhn-poker": (rules.kuhn_poker(), -1 / 18),
}


def optimise(table, value, objective):
    """Return the range of a linear function over the row player's optimal strategies."""
    rows, columns = table.shape
    safe = {"A_ub": -table.T, "b_ub": np.full(columns, 1e-12 - value)}
    whole = {"A_eq": np.ones((1, rows)), "b_eq": [1]}
    ends = [linprog(sign * np.array(objective, float), **safe, **whole) for sign in (1, -1)]
    assert all(end.success for end in ends), "No strategy secures that value."
    return ends[0].fun, -ends[1].fun


def test_every_matrix_game_is_checked():
    assert list(groups()["Matrix games"]) == list(GAMES)


@pytest.mark.parametrize("name", GAMES)
def test_matrix_value_and_strategies(name):
    file, (derived, value) = find_game(name), GAMES[name]
    table, known = file.matrix.entries, file.known
    assert np.array_equal(table, np.array(derived, float))
    assert known.value == value
    for rewards, secured, strategy in (
        (table, value, known.strategy_x),
        (-table.T, -value, known.strategy_y),
    ):
        units = np.eye(len(rewards))
        ranges = [optimise(rewards, secured, unit) for unit in units[:5]]
        if strategy:
            assert (strategy @ rewards).min() == pytest.approx(secured, abs=1e-15)
        if "unique" in known.equilibrium:
            assert np.allclose(ranges, np.array(strategy)[:, None], atol=1e-7)


def test_what_is_said_of_morra_and_kuhn_poker():
    morra = find_game("morra").matrix.entries
    assert optimise(morra, 0, [0, 1, 0, 0]) == pytest.approx((4 / 7, 3 / 5))
    kuhn = find_game("kuhn-poker")
    assert (list(kuhn.actions_x), list(kuhn.actions_y)) == (rules.KUHN_X, rules.KUHN_Y)
    table = kuhn.matrix.entries
    bluffs = [plan[0] == "B" for plan in kuhn.actions_x]
    assert optimise(table, -1 / 18, bluffs) == pytest.approx((0, 1 / 3), abs=1e-7)
    for card, letters in ((0, "BL"), (1, "CB")):
        does = [plan[card] in letters for plan in kuhn.actions_y]
        assert optimise(-table.T, 1 / 18, does) == pytest.approx((1 / 3, 1 / 3), abs=1e-7)


@pytest.mark.parametrize("strategy", [[1], [0.7, 0.7], [2, -1]])
def test_a_known_strategy_must_be_one(strategy):
    with pytest.raises(InputError, match="a probability for each action"):
        find_game("matching-pennies").edited(known={"strategy_x": strategy})


def test_what_is_known_goes_when_the_matrix_grows():
    pennies = find_game("matching-pennies")
    assert pennies.edited(actions_x=["H", "T"]).known == pennies.known
    assert pennies.edited(matrix=np.eye(3), actions_x=[], actions_y=[]).known is None
