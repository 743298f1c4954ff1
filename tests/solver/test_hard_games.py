"""The solver on games that defeat a search: hidden peaks, ties, penalties and wide ranges."""

import pytest

from engine.solver.solver import solve
from tests.support.hard_games import HARD_GAMES


@pytest.mark.parametrize("reference", HARD_GAMES, ids=lambda reference: reference.name)
def test_the_bracket_holds_the_value_and_closes_where_it_can(reference):
    solution = solve(reference.game)
    assert reference.lies_in(solution.lower, solution.upper)
    assert solution.proved == reference.game.proved
    if reference.simple:
        assert solution.gap <= 1e-6 * max(1, abs(reference.value))
        assert solution.converged == solution.proved
